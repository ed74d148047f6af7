"""Theorem 1.6: one copy of Algorithm 1 for each threshold, run on the line."""

import kmono_verify as kv

from ..s4_learning.theorem_4_1_runs import MEASURES, MeasureKind, Small, bound_run_failure


@kv.claim("black/theorem-1.6/runs")
def thresholds_learn(measure: MeasureKind, k: Small, *, paired: bool = True) -> kv.Statement:
    r"""With one copy of Algorithm 1 for each threshold, $3N$ examples learn a
    $k$-monotone zigzag on the line with $r = 3$ values: with probability $9/10$ it errs on at most
    a quarter of 1,000 fresh points. This is far below the prescribed size."""
    return bound_run_failure(measure, 1, k, 3, paired)


thresholds_learn.check(
    kv.MonteCarlo(measure=MEASURES, k=kv.by_effort([2], [1, 2]), trials=20),
    kv.FailsWith(paired=False),
)
