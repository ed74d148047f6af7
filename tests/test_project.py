import doctest
import importlib
import pkgutil
import subprocess
import sys
from pathlib import Path
from types import LazyImportType

import pytest

import kmono_verify

PACKAGE = Path(kmono_verify.__file__).parent
CHECKOUT = Path(__file__).parents[1]
MODULES = [
    ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts)
    for file in sorted(PACKAGE.rglob("*.py"))
    if ">>>" in file.read_text("utf-8")
]
LAZY_PACKAGE_FILES = [
    file for file in sorted(PACKAGE.rglob("__init__.py")) if "__all__" in file.read_text("utf-8")
]
PAGES = [
    page
    for page in [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
    if ">>>" in page.read_text("utf-8")
]


@pytest.mark.parametrize("name", MODULES)
def test_docstring_examples(name):
    assert doctest.testmod(importlib.import_module(name)).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_manual_examples(page):
    text = page.read_text("utf-8").replace("\n```", "\n\n```")  # a fence ends the expected output
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.parametrize("file", LAZY_PACKAGE_FILES, ids=lambda file: file.parent.name)
def test_public_names_are_not_shadowed_by_submodules(file):
    package = importlib.import_module(".".join(file.parent.relative_to(PACKAGE.parent).parts))
    submodule_names = {module.name for module in pkgutil.iter_modules(package.__path__)}
    assert set(package.__all__) & submodule_names <= {"strategies"}
    for name in package.__all__:
        assert name in dir(package)
        assert not isinstance(getattr(package, name), LazyImportType)


def test_importing_a_package_loads_none_of_its_modules():
    names = {".".join(file.parent.relative_to(PACKAGE.parent).parts) for file in LAZY_PACKAGE_FILES}
    script = f"import sys, {', '.join(names)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60).split()
    assert {name for name in loaded if name.startswith(("kmono_verify", "num"))} == names
