import pytest

from kmono_verify import Exhaustive, InputError, Paper, at_most, claim
from kmono_verify.running.collection import ClaimRegistry
from kmono_verify.running.runner import verify
from kmono_verify.running.shards import Settings


def stated(id, *uses, true=True):
    def statement(n: int):
        return at_most(n, int(true))

    return claim(id, uses=uses)(statement).check(Exhaustive(n=[1]))


def erratum(id, repair, *, true=False):
    return stated(id, true=true).erratum("step", "Wrong.", survives="Some.", repair=repair)


def results(*claims):
    paper = Paper("p", authors="A", title="T", published="2000", items="unstated")
    registry = ClaimRegistry((), {each.id: each for each in claims}, [paper])
    return {each.id: each for each in verify(registry, list(registry.claims), Settings()).claims}


def test_standings_are_inherited_worst_first():
    expected = {
        stated("fix"): "sound",
        erratum("mended", "fix"): "repaired",
        erratum("unmended", None): "broken",
        erratum("badly-mended", "unmended"): "broken",
        stated("unsure").undecided("Too hard."): "open",
        stated("rechecked", "mended", "fix"): "repaired",
        stated("not-rechecked", "mended"): "broken",
        stated("waiting", "p/unstated", "rechecked"): "open",
        stated("far", "waiting", "not-rechecked"): "broken",
    }
    found = results(*expected)
    assert {each: found[each.id].standing for each in expected} == expected
    assert not any(each.surprises for each in found.values())


def test_an_erratum_must_reproduce():
    assert results(erratum("a", None, true=True))["a"].surprises == [
        "its erratum no longer reproduces"
    ]


def test_a_recorded_doubt_does_not_hide_a_refutation():
    found = results(stated("a", true=False).undecided("Too hard."))["a"]
    assert found.surprises == ["newly refuted at n = 1"]


def test_unknown_ids_are_errors():
    found = results(stated("a", "nothing"), stated("p/unlisted"), stated("b/c.d"), stated("b.c/d"))
    assert [each.verdict for each in found.values()] == ["error", "error", "verified", "verified"]


def test_circular_arguments_are_refused():
    with pytest.raises(InputError, match="rest on one another"):
        results(stated("a", "b"), stated("b", "a"))
