import pytest

from kmono_verify.running.discovery import ClaimFileDetector

MODULES = {
    "api.py": "from kmono_verify import claim as state, alternation",
    "factory.py": "import api\ndef make(id):\n    return api.state(id)\ndef add(x):\n    return x",
    "statements.py": "from factory import make\nLIMIT = 3\nALL = []\nALL.append(make('t/a')(abs))",
    "insurance.py": "from . import cycle\ndef claim(function):\n    return function",
    "cycle.py": "from .insurance import *",
    "nested/__init__.py": "from ..factory import make",
}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import kmono_verify as kv\nclass Group:\n    @kv.claim('t/a')\n    def a(): ...", True),
        ("from kmono_verify import *\nPaper('p')", True),
        ("lazy from .api import (\n    alternation,\n    state,\n)\nstate('t/a')", True),
        ("from . import nested\nnested.make('t/a')", True),
        ("from statements import ALL\nfor each in ALL:\n    strengthen(each)", True),
        ("import factory\ngetattr(factory, 'make')('t/a')", True),
        ("import kmono_verify, sys\nsys.path.append('x')\nfrom absent import make\nmake()", True),
        ("from kmono_verify.properties.classical.analysis import a\na.variant('b', '')", True),
        ("import kmono_verify\ndef broken(:", True),
        ("from .insurance import claim\n@claim\ndef pay(): ...", False),
        ("import kmono_verify\nfrom .cycle import claim\n@claim\ndef pay(): ...", False),
        ("from .api import alternation\nimport z3\nz3.Solver().check(alternation)", False),
        ("from factory import add\nfrom statements import LIMIT\nprint(add(LIMIT))", False),
        ("from kmono_verify import check\nfrom statements import ALL\ncheck(ALL)", False),
        ("import kmono_verify\nTEXT = '''\n@claim('t/a')\n'''", False),
        ("def broken(:", False),
        ("import api, absent\nabsent.run(api.alternation)", False),
        ("import kmono_verify, numpy\nnumpy.random.default_rng()", False),
    ],
)
def test_a_claim_file_is_told_by_what_its_names_resolve_to(project, source, expected):
    for name, text in {**MODULES, "candidate.py": source}.items():
        project.write_file(name, text)
    detector = ClaimFileDetector(project.root)
    assert detector.is_claim_file(project.root / "candidate.py") is expected
