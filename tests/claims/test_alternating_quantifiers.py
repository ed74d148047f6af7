import kmono_verify as kv


def test_exists_for_all_is_not_searched():
    arguments = []

    @kv.measurement
    def record_argument(n: int) -> int:
        arguments.append(n)
        return n

    @kv.claim("draft/exists-for-all")
    def bound_exists():
        return kv.exists(
            kv.Positive, lambda c: kv.for_all(kv.PositiveInt, lambda n: record_argument(n) >= -c)
        )

    assert kv.check(bound_exists.check(kv.Exhaustive())).verdict == "undecided"
    assert arguments == []


def test_nested_for_all_is_still_refuted():
    @kv.claim("draft/nested-for-all")
    def sum_is_small():
        return kv.for_all(kv.PositiveInt, lambda m: kv.for_all(kv.PositiveInt, lambda n: m + n < 9))

    assert kv.check(sum_is_small.check(kv.Exhaustive())).verdict == "refuted"
