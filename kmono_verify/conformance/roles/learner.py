"""A learner from uniform examples on the cube, held to its (eps, delta) promise."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from operator import ne
from typing import Any

import numpy as np

from kmono_verify import fourier, order
from kmono_verify.claims.claim import Claim, claim
from kmono_verify.claims.evidence.sequential import Sequential
from kmono_verify.conformance import hard_cases, trials
from kmono_verify.conformance.role import Callback, Message, Options, Role
from kmono_verify.conformance.sampling import cube_points, labels_under
from kmono_verify.conformance.targets import Target
from kmono_verify.conformance.trials import Case, Runner, Setting
from kmono_verify.language.chance import Generator
from kmono_verify.language.statements import Statement, given

_DICTATOR = Setting("dictator", 1, Fraction(1, 4), Fraction(1, 4), (0, 1))


def _error(runner: Runner, case: Setting, rng: Generator) -> Fraction:
    table, size = runner.run(case, rng)[0], len(case.values)
    if not isinstance(table, list) or len(table) != size or any(y not in (0, 1) for y in table):
        raise trials.invalid(table, f"a table of {size} labels")
    return Fraction(sum(map(ne, table, case.values, strict=True)), size)


def _checks(target: Target, options: Options) -> Iterator[Claim]:
    runner, by_degree = Runner(target, options), "low-degree" in options.conventions
    kind = "functions of degree at most k" if by_degree else "k-monotone functions"
    family = hard_cases.low_degree if by_degree else hard_cases.k_monotone
    cases = partial(family, max_k=options.max_k)

    def keeps_its_promise(case: Case) -> Statement:
        """On a function of its class, the learner's error exceeds eps with chance at most delta."""
        values, k = case.values, case.k
        in_class = fourier.degree(values) <= k if by_degree else order.is_k_monotone(values, k)
        return given(in_class=in_class).then(
            trials.rarely(
                "the error exceeds eps",
                lambda rng: _error(runner, case, rng) > case.eps,
                case.delta,
            )
        )

    yield claim("learner/dictator")(keeps_its_promise).check(Sequential(case=[_DICTATOR]))
    yield claim("learner/promise")(keeps_its_promise).check(
        trials.over_levels(kind, cases, options.max_d)
    )
    yield trials.budget_check("learner", runner, options, cases)


def _call(target: Any, request: Message, callback: Callback) -> Any:
    def tabulate(hypothesis: Any) -> Any:
        predict, conventions = getattr(hypothesis, "predict", hypothesis), request["conventions"]
        points = cube_points(request["d"], conventions)
        table = np.asarray(predict(points) if callable(predict) else predict)
        low, high = labels_under(conventions)
        if len(others := table[(table != low) & (table != high)]):
            raise ValueError(f"it predicted {others[0]}, and the labels are {low} and {high}")
        return (table == high).astype(int)

    return trials.call_on_oracle(target, request, callback, tabulate)


ROLE = Role(
    signature="(oracle, k, eps, delta, seed) -> a predictor, or a table",
    checks=_checks,
    call=_call,
    reproduction=trials.reproduction,
    conventions={
        **trials.ENCODINGS,
        "low-degree": "it learns the functions of degree at most k, not the k-monotone ones",
        **trials.BUDGET,
    },
    promises=frozenset(trials.BUDGET),
)
