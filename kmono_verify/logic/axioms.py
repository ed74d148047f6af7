"""The axioms, by source. Each holds for all values of its free variables, at every sort.

`parsing.VARIABLES` gives each variable's sort. Every axiom is defined in the sense of
`definedness.py`, so none depends on a value such as 1/0, and the tests evaluate each on small,
empty and degenerate cases. The solver knows the ordered field, `abs`, `min`, `max` and `if`.
"""

from functools import cache

from kmono_verify.logic.errors import LogicError
from kmono_verify.logic.parsing import parse_term
from kmono_verify.logic.terms import Term

_LOGIC = {
    "congruence": "implies(x == y, h(x) == h(y))",
    "exists_as_forall": "exists(P) == (not forall(lambda x: not P(x)))",
    "all_as_forall": "all(S, P) == forall(lambda x: implies(x in S, P(x)))",
    "any_as_exists": "any(S, P) == exists(lambda x: x in S and P(x))",
    **{
        f"{binder}_congruence": f"implies(all(S, lambda x: {left}(x) == {right}(x)),"
        f" {binder}(S, {left}) == {binder}(S, {right}))"
        for binders, left, right in (
            (("all", "any", "filter"), "P", "Q"),
            (("sum", "product"), "f", "g"),
            (("image", "tabulate"), "h", "i"),
        )
        for binder in binders
    },
    **{
        f"{binder}_congruence": "implies(size(S) > 0 and all(S, lambda x: f(x) == g(x)),"
        f" {binder}(S, f) == {binder}(S, g))"
        for binder in ("maximum", "minimum")
    },
}

_SETS = {
    "set_extensionality": "implies(all(S, lambda x: x in T) and all(T, lambda x: x in S), S == T)",
    "member_empty": "not (x in empty)",
    "member_insert": "(x in insert(y, S)) == (x == y or x in S)",
    "member_union": "(x in union(S, T)) == (x in S or x in T)",
    "member_filter": "(x in filter(S, P)) == (x in S and P(x))",
    "member_image": "(u in image(S, h)) == any(S, lambda x: u == h(x))",
    "member_interval": "(k in interval(a, b)) == (is_integer(k) and a <= k and k <= b)",
    "member_power_set": "(T in power_set(S)) == all(T, lambda x: x in S)",
    "member_cartesian_product": "(z in cartesian_product(S, U))"
    " == (first(z) in S and second(z) in U)",
    "member_function_space": "(s in function_space(S, U))"
    " == (domain(s) == S and all(S, lambda x: s[x] in U))",
    "choose_member": "implies(size(S) > 0, choose(S) in S)",
    "pair_projections": "first(pair(x, u)) == x and second(pair(x, u)) == u",
    "pair_extensionality": "pair(first(z), second(z)) == z",
    "domain_tabulate": "domain(tabulate(S, h)) == S",
    "lookup_tabulate": "implies(x in S, tabulate(S, h)[x] == h(x))",
    "map_extensionality": "implies(domain(s)"
    " == domain(t) and all(domain(s), lambda x: s[x] == t[x]), s == t)",
    "size_natural": "is_integer(size(S)) and size(S) >= 0",
    "size_zero": "(size(S) == 0) == (S == empty)",
    "size_member": "implies(x in S, size(S) >= 1)",
    "size_insert": "size(insert(x, S)) == size(S) + (0 if x in S else 1)",
    "size_interval": "implies(is_integer(a) and is_integer(b), size(interval(a, b))"
    " == max(b - a + 1, 0))",
    "size_power_set": "size(power_set(S)) == 2 ** size(S)",
    "size_subsets": "implies(is_integer(k), size(filter(power_set(S), lambda T: size(T) == k))"
    " == binomial(size(S), k))",
    "size_cartesian_product": "size(cartesian_product(S, U)) == size(S) * size(U)",
    "size_function_space": "size(function_space(S, U)) == size(U) ** size(S)",
    "natural_induction": "implies(is_integer(m) and is_integer(n) and m <= n and N(m)"
    " and all(interval(m, n - 1), lambda k: implies(N(k), N(k + 1))), N(n))",
    "set_induction": "implies(R(empty) and all(power_set(S), lambda T: all(S, lambda x:"
    " implies(not (x in T) and R(T), R(insert(x, T))))), R(S))",
}

_BIJECTION = (
    "all(S, lambda x: h(x) in U and j(h(x)) == x) and all(U, lambda u: j(u) in S and h(j(u)) == u)"
)
# The laws that sums and products share, with the binder, its operation and its neutral element.
_FOLD_LAWS = {
    "empty": "{fold}(empty, f) == {unit}",
    "insert": "implies(not (x in S), {fold}(insert(x, S), f) == f(x) {op} {fold}(S, f))",
    "combine": "{fold}(S, lambda x: f(x) {op} g(x)) == {fold}(S, f) {op} {fold}(S, g)",
    "filter": "{fold}(filter(S, P), f) == {fold}(S, lambda x: f(x) if P(x) else {unit})",
    "single": "{fold}(S, lambda x: f(x) if x == y else {unit}) == (f(y) if y in S else {unit})",
    "swap": "{fold}(S, lambda x: {fold}(U, lambda u: F(x, u)))"
    " == {fold}(U, lambda u: {fold}(S, lambda x: F(x, u)))",
    "cartesian_product": "{fold}(cartesian_product(S, U), G)"
    " == {fold}(S, lambda x: {fold}(U, lambda u: G(pair(x, u))))",
    "reindex": "implies(" + _BIJECTION + ", {fold}(S, lambda x: e(h(x))) == {fold}(U, e))",
    "successor": "implies(is_integer(m) and is_integer(n) and m <= n,"
    " {fold}(interval(m, n), w) == {fold}(interval(m, n - 1), w) {op} w(n))",
    "integer": "implies(all(S, lambda x: is_integer(f(x))), is_integer({fold}(S, f)))",
}
_SUMS = {
    **{
        f"{fold}_{name}": law.format(fold=fold, op=op, unit=unit)
        for fold, op, unit in (("sum", "+", 0), ("product", "*", 1))
        for name, law in _FOLD_LAWS.items()
    },
    "sum_constant": "sum(S, lambda x: c) == c * size(S)",
    "sum_scale": "sum(S, lambda x: c * f(x)) == c * sum(S, f)",
    "sum_monotone": "implies(all(S, lambda x: f(x) <= g(x)), sum(S, f) <= sum(S, g))",
    "sum_member": "implies(all(S, lambda x: f(x) >= 0) and y in S, f(y) <= sum(S, f))",
    "product_constant": "product(S, lambda x: c) == c ** size(S)",
    "product_positive": "implies(all(S, lambda x: f(x) > 0), product(S, f) > 0)",
    "product_monotone": "implies(all(S, lambda x: 0 <= f(x) <= g(x)),"
    " 0 <= product(S, f) <= product(S, g))",
    "product_of_sums": "product(S, lambda x: sum(U, lambda u: F(x, u)))"
    " == sum(function_space(S, U), lambda s: product(S, lambda x: F(x, s[x])))",
    "product_of_binomials": "product(S, lambda x: f(x) + g(x))"
    " == sum(power_set(S), lambda T: product(S, lambda x: f(x) if x in T else g(x)))",
    "exp_sum": "exp(sum(S, f)) == product(S, lambda x: exp(f(x)))",
    "maximum_bound": "implies(y in S, f(y) <= maximum(S, f))",
    "maximum_attained": "implies(size(S) > 0, any(S, lambda y: f(y) == maximum(S, f)))",
    "minimum_bound": "implies(y in S, minimum(S, f) <= f(y))",
    "minimum_attained": "implies(size(S) > 0, any(S, lambda y: f(y) == minimum(S, f)))",
}

_INTEGERS = {
    "integer_closure": "implies(is_integer(a) and is_integer(b),"
    " is_integer(a + b) and is_integer(a - b) and is_integer(a * b))",
    "integer_gap": "implies(is_integer(a) and is_integer(b) and a < b, a + 1 <= b)",
    "integer_power": "implies(is_integer(a) and is_integer(n) and n >= 0, is_integer(a ** n))",
    "floor": "is_integer(floor(a)) and floor(a) <= a and a < floor(a) + 1",
    "ceil": "is_integer(ceil(a)) and ceil(a) - 1 < a and a <= ceil(a)",
    "factorial_zero": "factorial(0) == 1",
    "factorial_successor": "implies(is_integer(n) and n >= 0, factorial(n + 1)"
    " == (n + 1) * factorial(n))",
    "factorial_positive": "implies(is_integer(n) and n >= 0,"
    " is_integer(factorial(n)) and factorial(n) >= 1 and factorial(n) >= n)",
    "factorial_monotone": "implies(is_integer(m) and is_integer(n) and 0 <= m <= n,"
    " factorial(m) <= factorial(n))",
    "binomial_factorials": "implies(is_integer(n) and is_integer(k) and 0 <= k <= n,"
    " binomial(n, k) * factorial(k) * factorial(n - k) == factorial(n))",
    "binomial_sign": "implies(is_integer(n) and is_integer(k) and n >= 0,"
    " is_integer(binomial(n, k))"
    " and (binomial(n, k) >= 1 if 0 <= k <= n else binomial(n, k) == 0))",
    "binomial_successor": "implies(is_integer(n) and is_integer(k) and n >= 0,"
    " binomial(n, k + 1) * (k + 1) == binomial(n, k) * (n - k))",
    "binomial_pascal": "implies(is_integer(n) and is_integer(k) and n >= 0,"
    " binomial(n + 1, k + 1) == binomial(n, k) + binomial(n, k + 1))",
}

_ANALYSIS = {
    "inverse": "implies(a != 0, a * (1 / a) == 1)",
    "exp_positive": "exp(a) > 0",
    "exp_add": "exp(a + b) == exp(a) * exp(b)",
    "exp_tangent": "exp(a) == 1 if a == 0 else exp(a) > 1 + a",
    "exp_monotone": "(a < b) == (exp(a) < exp(b))",
    "exp_log": "implies(a > 0, exp(log(a)) == a)",
    "log_exp": "log(exp(a)) == a",
    "log_multiply": "implies(a > 0 and b > 0, log(a * b) == log(a) + log(b))",
    "log_monotone": "implies(a > 0 and b > 0, (a < b) == (log(a) < log(b)))",
    "log_power": "implies(a > 0, a ** p > 0 and log(a ** p) == p * log(a))",
    "power_zero": "a ** 0 == 1",
    "power_of_zero": "implies(p > 0, 0 ** p == 0)",
    "power_successor": "implies(a > 0 or (a == 0 and p >= 0) or (a < 0 and is_integer(p)),"
    " a ** (p + 1) == a ** p * a)",
    "power_add": "implies(a > 0 or (a == 0 and p >= 0 and q >= 0)"
    " or (a < 0 and is_integer(p) and is_integer(q)),"
    " a ** (p + q) == a ** p * a ** q)",
    "power_of_product": "implies((a > 0 and b > 0)"
    " or (p >= 0 and ((a >= 0 and b >= 0) or is_integer(p))),"
    " (a * b) ** p == a ** p * b ** p)",
    "power_of_power": "implies(a > 0"
    " or (p >= 0 and q >= 0 and (a == 0 or (is_integer(p) and is_integer(q)))),"
    " (a ** p) ** q == a ** (p * q))",
    "power_monotone": "implies(p > 0 and a >= 0 and b >= 0, (a < b) == (a ** p < b ** p))",
    "bernoulli": "implies(a >= 0 and p >= 0, a ** p >= 1 + p * (a - 1) if p >= 1"
    " else a ** p <= 1 + p * (a - 1))",
}

SOURCES = {
    "Church, A formulation of the simple theory of types (1940)": _LOGIC,
    "Halmos, Naive Set Theory (1960)": _SETS,
    "Graham, Knuth and Patashnik, Concrete Mathematics, chapter 2": _SUMS,
    "Graham, Knuth and Patashnik, Concrete Mathematics, chapters 3 to 5": _INTEGERS,
    "Rudin, Principles of Mathematical Analysis, chapters 1 and 8": _ANALYSIS,
}
AXIOMS = frozendict({name: text for group in SOURCES.values() for name, text in group.items()})


@cache
def get_axiom_formula(name: str) -> Term:
    if name not in AXIOMS:
        raise LogicError(f"no axiom is named {name!r}")
    return parse_term(AXIOMS[name])
