"""General laws that are derived from the axioms once per process, and instances of laws."""

from functools import cache, lru_cache

from kmono_verify.logic import rules
from kmono_verify.logic.axioms import AXIOMS, get_axiom_formula
from kmono_verify.logic.numbers import Exact, to_term
from kmono_verify.logic.parsing import VARIABLES, parse_term
from kmono_verify.logic.rules import Theorem
from kmono_verify.logic.terms import Term
from kmono_verify.tactics.instances import instantiate_axiom

# A law's statement, the solver method, and its premises: laws or axioms with their arguments.
_LAWS: dict[str, tuple[str, str, *tuple[tuple[str, dict[str, str]], ...]]] = {
    "multiply_positive": ("implies(a > 0 and b > 0, a * b > 0)", "nonlinear"),
    "multiply_nonnegative": ("implies(a >= 0 and b >= 0, a * b >= 0)", "nonlinear"),
    "multiply_zero": ("(a * b == 0) == (a == 0 or b == 0)", "nonlinear"),
    "square": ("a * a >= 0 and (a == 0 or a * a > 0)", "nonlinear"),
    "cancel_factor": (
        "implies(c > 0, (a * c > 0) == (a > 0) and (a * c < 0) == (a < 0))",
        "nonlinear",
    ),
    "scale_equation": (
        "implies(a == b, c * a == c * b)",
        "linear",
        ("congruence", {"x": "a", "y": "b", "h": "lambda k: c * k"}),
    ),
    "exponent_congruence": ("implies(p == q, a ** p == a ** q)", "linear"),
    "power_congruence": (
        "implies(a == b and p == q, a ** p == b ** q)",
        "linear",
    ),
    "integer_congruence": ("implies(a == b and is_integer(a), is_integer(b))", "linear"),
    "square_order": (
        "implies(a >= 0, implies(a * a >= b * b, a >= b) and implies(a * a > b * b, a > b))",
        "nonlinear",
    ),
    "root_lower_bound": (
        "implies(a > 0 and c > 0 and a * a == b, 2 * b * c / (b + c * c) <= a)",
        "nonlinear",
        ("inverse", {"a": "b + c * c"}),
    ),
    "root_upper_bound": (
        "implies(c > 0 and a * a == b, a <= (b / c + c) / 2)",
        "nonlinear",
        ("inverse", {"a": "c"}),
    ),
    "solve_product": (
        "implies(b != 0 and a * b == c, a == c / b)",
        "nonlinear",
        ("inverse", {"a": "b"}),
    ),
    **{
        f"{name}_shift": (
            f"implies(is_integer(n), {name}(a + n) == {name}(a) + n)",
            "linear",
            (name, {}),
            (name, {"a": "a + n"}),
            ("integer_closure", {"a": f"{name}(a)", "b": "n"}),
            ("integer_gap", {"a": f"{name}(a) + n", "b": f"{name}(a + n)"}),
            ("integer_gap", {"b": f"{name}(a) + n", "a": f"{name}(a + n)"}),
        )
        for name in ("floor", "ceil")
    },
    "inverse_unique": ("implies(a * b == 1, 1 / a == b)", "nonlinear", ("inverse", {})),
    "inverse_sign": (
        "implies(a != 0, (a > 0) == (1 / a > 0) and 1 / a != 0)",
        "nonlinear",
        ("inverse", {}),
    ),
    "inverse_antitone": (
        "implies(a > 0 and b > 0, (a < b) == (1 / b < 1 / a))",
        "nonlinear",
        ("inverse", {}),
        ("inverse", {"a": "b"}),
    ),
    "power_as_exp": (
        "implies(a > 0, a ** p == exp(p * log(a)))",
        "linear",
        ("log_power", {}),
        ("exp_log", {"a": "a ** p"}),
    ),
    "power_nonnegative": (
        "implies(a >= 0 and p >= 0, a ** p >= 0)",
        "linear",
        ("log_power", {}),
        ("power_of_zero", {}),
        ("exponent_congruence", {"q": "0"}),
    ),
    "exp_above_tangent": (
        "exp(a) >= 1 + a and (a == 0 or exp(a) > 1 + a)",
        "linear",
        ("exp_tangent", {}),
    ),
    "bernoulli_convex": (
        "implies(p >= 1 and a >= 0, a ** p >= 1 + p * (a - 1))",
        "linear",
        ("bernoulli", {}),
    ),
    "bernoulli_concave": (
        "implies(p <= 1 and p >= 0 and a >= 0, a ** p <= 1 + p * (a - 1))",
        "linear",
        ("bernoulli", {}),
        ("exponent_congruence", {"q": "1"}),
        ("scale_equation", {"a": "p", "b": "1", "c": "a"}),
    ),
    "log_divide": (
        "implies(a > 0 and b > 0, log(a / b) == log(a) - log(b))",
        "linear",
        ("inverse", {"a": "b"}),
        ("inverse_sign", {"a": "b"}),
        ("log_multiply", {"b": "1 / b"}),
        ("log_multiply", {"a": "b", "b": "1 / b"}),
        ("log_multiply", {"a": "1", "b": "1"}),
    ),
    "log_tangent": (
        "implies(a > 0, log(a) <= a - 1 and (a == 1 or log(a) < a - 1))",
        "linear",
        ("exp_log", {}),
        ("exp_tangent", {"a": "log(a)"}),
    ),
    "binomial_zero": (
        "implies(is_integer(n) and n >= 0, binomial(n, 0) == 1)",
        "nonlinear",
        ("binomial_factorials", {"k": "0"}),
        ("factorial_zero", {}),
        ("factorial_positive", {}),
    ),
}


@cache
def get_law_formula(name: str) -> Term:
    return get_axiom_formula(name) if name in AXIOMS else parse_term(_LAWS[name][0])


@cache
def _derive_law(name: str) -> Theorem:
    _, method, *sources = _LAWS[name]
    premises = (
        instantiate_law(source, **{key: parse_term(text) for key, text in arguments.items()})
        for source, arguments in sources
    )
    return rules.solve(get_law_formula(name), tuple(premises), method)


@lru_cache(maxsize=1 << 12)
def instantiate_law(name: str, /, **values: Exact) -> Theorem:
    """A derived law or an axiom at these values of its variables."""
    terms = {key: to_term(value) for key, value in values.items()}
    if name in AXIOMS:
        return instantiate_axiom(name, **terms)
    variables = tuple(VARIABLES[key] for key in terms)
    return rules.instantiate(_derive_law(name), variables, tuple(terms.values()))
