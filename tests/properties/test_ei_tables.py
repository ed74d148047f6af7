import pytest
from kmono_verify.properties.classical.cube import get_cube
from kmono_verify.properties.eskenazis_ivanisvili.tables import compute_table_index, encode_table


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_encoded_table_has_each_value_at_its_point(n):
    values = [10 + index for index in range(2**n)]
    f = encode_table(values)
    assert {int(compute_table_index(n, x)): f(x) for x in get_cube(n)} == dict(enumerate(values))
