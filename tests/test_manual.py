"""The manual's links lead somewhere, and its lists are complete."""

import importlib
import re
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
README = CHECKOUT / "README.md"
PAGES = sorted((CHECKOUT / "docs").glob("*.md"))


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def links(page):
    """The file and the anchor of each relative link."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for target in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", text):
        path, _, anchor = target.partition("#")
        yield (page.parent / path if path else page), anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_every_relative_link_resolves(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    assert set(PAGES) <= {file for file, _ in links(README)}


def test_the_api_page_lists_every_public_name():
    listed = set(re.findall(r"`(\w+)`", prose(CHECKOUT / "docs/api.md")))
    for file in (CHECKOUT / "kmono_verify").rglob("__init__.py"):
        package = importlib.import_module(".".join(file.parent.relative_to(CHECKOUT).parts))
        assert set(getattr(package, "__all__", ())) - listed == set()
