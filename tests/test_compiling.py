"""The disk cache of a kernel is invalidated by an edit to any source that it may contain."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kmono_verify

SOURCES = {
    "__init__.py": "",
    "constants.py": "OFFSET = 10\n",
    "callee.py": """
from kmono_verify.compiling import kernel

@kernel
def get_value():
    return 1
""",
    "caller.py": """
from kmono_verify.compiling import kernel
from kmono_verify.demo.callee import get_value
from kmono_verify.demo.constants import OFFSET

@kernel
def add_offset():
    return get_value() + OFFSET
""",
}
SCRIPT = """
from kmono_verify.demo.caller import add_offset
print(add_offset(), add_offset.stats.cache_hits.total())
"""


@pytest.mark.parametrize(
    ("edited_file", "old", "new", "expected"),
    [
        ("demo/callee.py", "return 1", "return 25", (35, 0)),
        ("demo/constants.py", "10", "200", (201, 0)),
        ("__init__.py", "unrelated", "unrelated, and edited", (11, 1)),
    ],
)
def test_an_edit_recompiles_only_if_it_may_change_a_kernel(
    edited_file, old, new, expected, tmp_path
):
    package = tmp_path / "kmono_verify"
    (package / "demo").mkdir(parents=True)
    (package / "__init__.py").write_text("# unrelated\n")
    shutil.copy(Path(kmono_verify.__file__).with_name("compiling.py"), package)
    for name, source in SOURCES.items():
        (package / "demo" / name).write_text(source)

    def run_kernel():
        """Return the kernel's result and its number of cache hits."""
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        output = subprocess.check_output(
            [sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, timeout=120
        )
        return tuple(map(int, output.split()))

    assert run_kernel() == (11, 0)
    (package / edited_file).write_text((package / edited_file).read_text().replace(old, new))
    assert run_kernel() == expected
