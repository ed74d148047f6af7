"""A tester of k-monotonicity from uniform examples on the cube."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from kmono_verify import order
from kmono_verify.claims.claim import Claim, claim
from kmono_verify.claims.evidence.sequential import Sequential
from kmono_verify.conformance import hard_cases, trials
from kmono_verify.conformance.role import Options, Role
from kmono_verify.conformance.targets import Target
from kmono_verify.conformance.trials import Case, Runner, Setting
from kmono_verify.language.chance import Generator
from kmono_verify.language.relations import greater_than
from kmono_verify.language.statements import Statement, given

_QUARTER = Fraction(1, 4)
_ONE_BIT = [
    Setting("dictator", 1, _QUARTER, _QUARTER, (0, 1)),
    Setting("negated dictator", 1, _QUARTER, _QUARTER, (1, 0)),
]


def _checks(target: Target, options: Options) -> Iterator[Claim]:
    runner = Runner(target, options)
    members = partial(hard_cases.k_monotone, max_k=options.max_k)
    far = partial(hard_cases.far, max_k=options.max_k)

    def accepts(case: Setting, rng: Generator) -> bool:
        answer = runner.run(case, rng)[0]
        if not isinstance(answer, bool):
            raise trials.invalid(answer, "true or false")
        return answer

    def rejects_rarely(case: Setting, rate: Fraction | int) -> Statement:
        return given(k_monotone=order.is_k_monotone(case.values, case.k)).then(
            trials.rarely("it rejects", lambda rng: not accepts(case, rng), rate)
        )

    @claim("tester/completeness")
    def is_complete(case: Case) -> Statement:
        """A k-monotone function is rejected with chance at most delta."""
        return rejects_rarely(case, case.delta)

    @claim("tester/soundness")
    def is_sound(case: Case) -> Statement:
        """A function further than eps from k-monotone is accepted with chance at most delta."""
        distance = Fraction(order.distance(case.values, case.k).changes) / len(case.values)
        return given(far=greater_than(distance, case.eps)).then(
            trials.rarely("it accepts", partial(accepts, case), case.delta)
        )

    @claim("tester/one-bit")
    def tells_the_dictators_apart(case: Case) -> Statement:
        """The tester is complete and sound on the functions of one bit."""
        is_member = order.is_k_monotone(case.values, case.k)
        return (is_complete if is_member else is_sound).statement(case)

    @claim("tester/one-sided")
    def is_one_sided(case: Case) -> Statement:
        """A k-monotone function is never rejected."""
        return rejects_rarely(case, 0)

    on_members = trials.over_levels("k-monotone functions", members, options.max_d)
    yield tells_the_dictators_apart.check(Sequential(case=_ONE_BIT))
    yield is_complete.check(on_members)
    yield is_sound.check(trials.over_levels("functions just over eps away", far, options.max_d))
    yield trials.if_declared("one-sided", options, is_one_sided, on_members)
    yield trials.budget_check("tester", runner, options, lambda level: members(level) + far(level))


ROLE = Role(
    signature="(oracle, k, eps, delta, seed) -> bool",
    checks=_checks,
    call=trials.call_on_oracle,
    reproduction=trials.reproduction,
    conventions={
        **trials.ENCODINGS,
        "one-sided": "it never rejects a k-monotone function",
        **trials.BUDGET,
    },
    promises=frozenset({"one-sided", *trials.BUDGET}),
)
