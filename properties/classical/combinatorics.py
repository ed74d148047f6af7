"""The number of small subsets."""

import kmono_verify as kv


def small_sets(n: kv.Number, d: kv.Number) -> kv.Number:
    """The number of sets of at most d out of n coordinates."""
    return kv.total(lambda k: kv.binomial(n, k), 0, d)
