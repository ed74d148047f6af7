import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from kmono_verify import InputError, TooLargeError, families, is_k_monotone
from kmono_verify.reference.talagrand import Parameters, Shape, Term, YesFunction, runs_of


@st.composite
def parameters(draw):
    k, r, d = draw(st.integers(1, 2)), draw(st.integers(2, 3)), draw(st.integers(3, 6))
    edges = sorted(draw(st.permutations(range(d + 2)))[: k * (r - 1) + 1])
    counts = tuple(draw(st.integers(1, 6)) for _ in edges[1:])
    return Parameters.printed(d, k=k, r=r, shape=Shape(draw(st.integers(1, 4)), (*edges,), counts))


def literal(p, terms, labels):
    blocks = zip(terms, labels, strict=True)
    return YesFunction(
        p,
        tuple(
            tuple(map(Term, map(runs_of, t.tolist()), given.tolist(), strict=True))
            for t, given in blocks
        ),
    )


def table_of(f):
    return [f.value(runs_of(x)) for x in range(1 << f.parameters.d)]


@settings(max_examples=50)
@given(parameters(), st.integers(0, 1000))
def test_draws_agree_with_the_literal_function(p, seed):
    yes, no = families.talagrand_yes(p, seed=seed), families.talagrand_no(p, seed=seed)
    f = literal(p, yes.terms, yes.labels)
    assert f.in_support
    assert not yes.in_regime
    assert yes.table.tolist() == table_of(f) == families.talagrand_table(f).tolist()
    assert all(map(np.array_equal, yes.terms, no.terms, strict=True))
    low, high = (
        table_of(
            literal(p, no.terms, [0 * t + p.low_value(i) + up for i, t in enumerate(no.terms)])
        )
        for up in (0, 1)
    )
    assert ((low <= no.table) & (no.table <= high)).all()


def test_copies_count_in_a_table():
    terms = ((Term(((0, 2),), 0, 3), Term(((3, 4),), 0, None)), (Term(((2, 4),), 0, None),))
    f = YesFunction(Parameters.printed(4, k=2, r=2), terms)
    assert families.talagrand_table(f).tolist() == table_of(f)


def test_no_draws_toss_a_coin_for_each_point():
    p = Parameters.printed(12, k=1, r=2, shape=Shape(1, (0, 13), (1,)))
    assert binomtest(int(families.talagrand_no(p, seed=0).table.sum()), 2048).pvalue > 1e-6


def test_terms_are_sampled_with_replacement_and_labels_are_fair():
    p = Parameters.printed(4, k=1, r=2, shape=Shape(2, (2, 4), (4000,)))
    yes = families.talagrand_yes(p, seed=0)
    assert binomtest(int((np.bitwise_count(yes.terms[0]) == 1).sum()), 4000, 1 / 4).pvalue > 1e-6
    assert binomtest(int(yes.labels[0].sum()), 4000).pvalue > 1e-6


def test_only_the_repair_is_k_monotone_at_d_20():
    printed = Parameters.printed(20, k=2, r=2, shape=Shape(6, (8, 10, 12), (64, 24)))
    repaired = Parameters.repaired(20, k=2, r=2, shape=Shape(6, (8, 12), (64,)))
    assert not is_k_monotone(families.talagrand_yes(printed, seed=0).table, 2)
    assert is_k_monotone(families.talagrand_yes(repaired, seed=0).table, 2)
    assert not is_k_monotone(families.talagrand_no(repaired, seed=0).table, 2)


def test_impossible_draws_are_refused():
    with pytest.raises(TooLargeError):
        families.talagrand_yes(Parameters.printed(97200**2, k=2, r=2), seed=0)
    with pytest.raises(InputError, match="give a shape"):
        families.talagrand_no(Parameters.printed(10, k=2, r=2), seed=0)
    with pytest.raises(InputError, match="cannot draw"):
        families.talagrand_table(YesFunction(Parameters.printed(4, k=2, r=2), ()))
