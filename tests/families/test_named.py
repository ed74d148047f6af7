import subprocess
import sys

import pytest

from kmono_verify import InputError, families
from kmono_verify.reference import order as reference


@pytest.mark.parametrize(
    ("name", "arguments", "formula"),
    [
        ("weight", (6,), sum),
        ("dictator", (6, 4), lambda x: x[4]),
        ("and_function", (6,), all),
        ("or_function", (6,), any),
        ("threshold", (6, 2), lambda x: sum(x) >= 2),
        ("majority", (6,), lambda x: sum(x) > 3),
        ("parity", (6,), lambda x: sum(x) % 2),
        ("weight_mod", (6, 3), lambda x: sum(x) % 3),
        ("tribes", (3, 2), lambda x: all(x[:3]) or all(x[3:])),
        ("address", (2,), lambda x: x[2 + x[0] + 2 * x[1]]),
        ("middle_zigzag", (6, 2, 3), lambda x: [0, 0, 1, 2, 1, 0, 0][sum(x)]),
    ],
)
def test_tables_follow_their_formulas(name, arguments, formula):
    points = [[index >> i & 1 for i in range(6)] for index in range(64)]
    assert getattr(families, name)(*arguments).tolist() == list(map(formula, points))


@pytest.mark.parametrize("d", range(7))
def test_middle_zigzag_has_alternation_k_where_it_fits(d):
    order = reference.cube_order(d)
    for k in range(1, 8):
        for r in (2, 3, 4):
            found = reference.alternation(families.middle_zigzag(d, k, r).tolist(), order)
            assert found == k if k * (r - 1) <= d else found <= k


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("dictator", (3, 3)), ("parity", (-1,)), ("majority", (50,)), ("address", (100,))],
)
def test_bad_input(name, arguments):
    with pytest.raises(InputError):
        getattr(families, name)(*arguments)


def test_named_functions_load_no_numba():
    code = (
        "import sys; from kmono_verify.families import middle_zigzag; middle_zigzag(3, 2); "
        "assert not {'numba', 'hypothesis'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, timeout=300)
