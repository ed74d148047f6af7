"""Plans claims, runs their tasks on an executor, and computes their results."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

from kmono_verify.claims.claim import Claim
from kmono_verify.claims.tally import Tally
from kmono_verify.claims.verdicts import Verdict
from kmono_verify.language.chance import MAX_TESTS, TEST_FALSE_ALARM
from kmono_verify.reporting.model import ClaimResult, PaperSummary, Report
from kmono_verify.running.collection import ClaimRegistry, load_registry
from kmono_verify.running.executors import Executor, InProcessExecutor
from kmono_verify.running.importing import get_built_in_directory, import_built_in_modules
from kmono_verify.running.outcomes import Aborted, Finished, Outcome, apply_aborted_tasks
from kmono_verify.running.shards import Plan, PlanTask, Settings, Task, summarize_attachments
from kmono_verify.running.verdicts import build_unchecked_result, compute_verdict
lazy from kmono_verify.running.checkpoints import Checkpoint
lazy from kmono_verify.running.graph import DependencyGraph

type ProgressCallback = Callable[[int, int, str], None]  # finished count, task count, claim id

# A statement that loops does so in every shard, and each would take the whole timeout.
_MAX_TIMEOUTS_PER_CLAIM = 2
_SKIPPED = Aborted(Verdict.UNDECIDED, "skipped, as other shards of the claim timed out")


@dataclass
class Runner:
    """Checks each claim once, together with the claims that its verdict depends on."""

    executor: Executor
    registry: ClaimRegistry | None = None  # by default, the built-in claims
    checkpoint: Checkpoint | None = None
    on_progress: ProgressCallback | None = None
    results: dict[str, ClaimResult] = field(default_factory=dict)

    def check_claim(self, claim: Claim) -> ClaimResult:
        if claim.id not in self.results:
            self.check_claims([claim])
        return self.results[claim.id]

    def check_claims(self, claims: Sequence[Claim]) -> None:
        by_id = {claim.id: claim for claim in claims}
        plans = self._plan_claims(by_id)
        outcomes = self._run_tasks(by_id, [task for plan in plans.values() for task in plan.tasks])

        def get_result(id: str, dependant: Claim) -> ClaimResult:
            if id in self.results:
                return self.results[id]
            if id not in plans:
                return self._check_dependency(id, dependant)
            claim, own = by_id[id], {task: outcomes[task] for task in plans[id].tasks}
            tallies = {task: _get_tally(outcome) for task, outcome in own.items()}
            settings = self.executor.settings
            result = compute_verdict(
                claim, plans[id].formula, tallies, settings, partial(get_result, dependant=claim)
            )
            aborted = [(task, each) for task, each in own.items() if isinstance(each, Aborted)]
            apply_aborted_tasks(result, sorted(aborted, key=lambda pair: pair[1] is _SKIPPED))
            self.results[id] = result
            return result

        for id in plans:
            get_result(id, by_id[id])

    def _check_dependency(self, id: str, dependant: Claim) -> ClaimResult:
        claim = dependant.dependencies.get(id) or (self.registry or load_registry()).claims.get(id)
        if claim is None:  # an item of an inventory
            return build_unchecked_result(
                replace(dependant, id=id), Verdict.UNDECIDED, "it is not stated"
            )
        if isinstance(self.executor, InProcessExecutor):
            return _check_cited(claim, self.executor.settings, _build_version_key(claim))
        return self.check_claim(claim)

    def _plan_claims(self, claims: Mapping[str, Claim]) -> dict[str, Plan]:
        """The tasks of each claim. A claim that cannot be planned gets its result here."""
        requests = ((claim, PlanTask(id)) for id, claim in claims.items())
        outcomes: dict[PlanTask, Outcome[Plan]] = dict(self.executor.run_tasks(requests))
        if self.checkpoint is not None:
            for task, outcome in outcomes.items():
                self.checkpoint.record_outcome(task, outcome)
        plans = {}
        for id, claim in claims.items():
            match outcomes[PlanTask(id)]:
                case Aborted(verdict, reason):
                    self.results[id] = build_unchecked_result(claim, verdict, reason)
                case Finished(Plan(error=str(reason))):
                    self.results[id] = build_unchecked_result(claim, Verdict.ERROR, reason)
                case Finished(plan) if plan.attachments != summarize_attachments(claim):
                    reason = "its file attaches other evidence to it in a worker process"
                    self.results[id] = build_unchecked_result(claim, Verdict.ERROR, reason)
                case Finished(plan):
                    plans[id] = plan
        return plans

    def _run_tasks(
        self, claims: Mapping[str, Claim], tasks: Sequence[Task]
    ) -> dict[Task, Outcome[Tally]]:
        outcomes: dict[Task, Outcome[Tally]] = {}
        timeout_counts: Counter[str] = Counter()

        def generate_requests() -> Iterator[tuple[Claim, Task]]:
            for task in tasks:
                if self.checkpoint is not None and (tally := self.checkpoint.get_tally(task)):
                    outcomes[task] = Finished(tally)
                elif timeout_counts[task.claim] >= _MAX_TIMEOUTS_PER_CLAIM:
                    outcomes[task] = _SKIPPED
                else:
                    yield claims[task.claim], task

        for task, outcome in self.executor.run_tasks(generate_requests()):
            outcomes[task] = outcome
            if isinstance(outcome, Aborted) and outcome.verdict is Verdict.UNDECIDED:
                timeout_counts[task.claim] += 1
            if self.checkpoint is not None:
                self.checkpoint.record_outcome(task, outcome)
            if self.on_progress is not None:
                self.on_progress(len(outcomes), len(tasks), task.claim)
        return outcomes


def _get_tally(outcome: Outcome[Tally]) -> Tally:
    return outcome.to_tally() if isinstance(outcome, Aborted) else outcome.value


def check(claim: Claim, settings: Settings | None = None) -> ClaimResult:
    """Run one claim in this process, with no timeout. Its standing is left open."""
    if claim.file.is_relative_to(get_built_in_directory()):
        import_built_in_modules()
    return Runner(InProcessExecutor(settings or Settings())).check_claim(claim)


@lru_cache(1024)
def _check_cited(claim: Claim, settings: Settings, version_key: object) -> ClaimResult:
    """Many proofs cite the same few claims."""
    return check(claim, settings)


def _build_version_key(claim: Claim) -> object:
    """Between checks a claim may gain evidence, and a global that it reads may change."""
    return getattr(claim.trace(), "term", None), len(claim.evidence), claim.source


def verify(
    registry: ClaimRegistry,
    ids: Sequence[str],
    settings: Settings,
    *,
    executor: Executor | None = None,
    checkpoint: Checkpoint | None = None,
    on_progress: ProgressCallback | None = None,
) -> Report:
    """Run the claims `ids` and all that their standing depends on, by default in this process."""
    graph = DependencyGraph(registry)
    claims = [registry.claims[id] for id in graph.add_dependencies(ids)]
    runner = Runner(executor or InProcessExecutor(settings), registry, checkpoint, on_progress)
    results = runner.results
    for claim in claims:
        if error := graph.find_id_error(claim):
            results[claim.id] = build_unchecked_result(claim, Verdict.ERROR, error)
    runner.check_claims([claim for claim in claims if claim.id not in results])
    graph.assign_standings(results)
    graph.disambiguate_certificates(results)
    test_count = sum(each.tally.statistical_tests for r in results.values() for each in r.evidence)
    problems = list(registry.problems)
    if test_count > MAX_TESTS:
        problems.append(f"{test_count:,} statistical tests overspend the false-alarm budget")
    return Report(
        effort=settings.effort,
        seed=settings.seed,
        false_alarm_bound=float(test_count * TEST_FALSE_ALARM),
        papers=[
            PaperSummary(
                paper.prefix,
                paper.authors,
                paper.title,
                paper.published,
                paper.main_results,
                dict(paper.inventory),
                registry.find_missing_items(paper),
                paper.conventions,
            )
            for paper in registry.papers
            if paper in registry.user_papers
            or any(id.startswith(f"{paper.prefix}/") for id in results)
        ],
        claims=[results[claim.id] for claim in claims],
        problems=problems,
    )
