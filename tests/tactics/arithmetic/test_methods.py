"""An inequality for each method of the search. Its proof replays, and its mutant is refuted."""

import json

import pytest
import sympy as sp
from sympy import E, Eq, Rational, binomial, exp, factorial, log, sqrt

from kmono_verify.logic.proof_files import replay_proof, serialize_proof
from kmono_verify.proof.decision import decide
from kmono_verify.proof.prover import DEFAULT_BUDGET, translate_statement
from kmono_verify.proof.translation import Translator

a, b, c, p, q = sp.symbols("a b c p q", positive=True)
n = sp.Symbol("n", positive=True, integer=True)
x = sp.Symbol("x", real=True)
PINSKER = p * log(p / q) + (1 - p) * log((1 - p) / (1 - q))
# The method, the larger side, the smaller side, and the givens.
CASES = [
    ("monotonicity", PINSKER, 2 * (p - q) ** 2, [p < 1, q < 1]),
    ("subdivision", 1 + x + 3 * x**2 / 4, exp(x), [x >= 0, x <= 1]),
    ("tangent lines", b / 2 + a * log(2 * a), a * log(b) + a, []),
    ("induction", E * n * (n / E) ** n, factorial(n), []),
    ("induction", binomial(2 * n, n), 4**n / (2 * sqrt(n)), []),
    ("difference substitution", a**5 + b**5 + c**5, a * b * c * (a**2 + b**2 + c**2), []),
    (
        "homogenization",
        a / (1 + b**2) + b / (1 + c**2) + c / (1 + a**2),
        Rational(3, 2),
        [Eq(a + b + c, 3)],
    ),
    ("bounds on roots", sqrt(6 * (a + b + c)), sqrt(a + b) + sqrt(b + c) + sqrt(c + a), []),
    ("squaring", sqrt(a**2 + 1) + sqrt(b**2 + 1), sqrt((a + b) ** 2 + 4), []),
]


@pytest.mark.parametrize(("method", "larger", "smaller", "givens"), CASES, ids=str)
def test_a_proof_replays_and_a_mutant_is_refuted(method, larger, smaller, givens):
    statement, _ = translate_statement(Translator(), larger >= smaller, givens)
    decision, theorem = decide(statement, DEFAULT_BUDGET)
    assert decision.verdict == "proved", decision
    assert method in decision.method
    data = json.loads(json.dumps(serialize_proof(theorem, statement.formula)))
    assert not replay_proof(
        data, statement.formula, {}.__getitem__, with_cvc5=True
    ).unconfirmed_steps
    mutant, _ = translate_statement(Translator(), larger >= Rational(101, 100) * smaller, givens)
    assert decide(mutant, DEFAULT_BUDGET)[0].verdict == "refuted"
