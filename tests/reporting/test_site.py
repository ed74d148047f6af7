import re
import shutil
import sys
import webbrowser
from pathlib import Path

import pytest

from kmono_verify.cli import main
from kmono_verify.running.collection import load_registry
from kmono_verify.running.verdicts import build_unchecked_result

CLAIMS = r'''
from kmono_verify import Exhaustive, FailsIfStrict, Natural, at_most, claim

@claim("t/small")
def small(n: Natural, *, most=100):
    r"""Numbers <u>are</u> at most $10^2 \text{<u>}$."""
    return at_most(n, most)

small.check(Exhaustive(n=range(10)))
sharp = small.variant("sharp", "Digits.", most=9)
sharp.check(Exhaustive(n=range(10)), FailsIfStrict())
slip = small.variant("slip", "A slip.", most=1).check(Exhaustive(n=range(10)))
slip.erratum("typo", "Two zeros fell off.", survives="All.", repair=small)
tiny = small.variant("tiny", "They are tiny.", most=4).check(Exhaustive(n=range(10)))
tiny.erratum("theorem", "Five is <u>not</u>.", survives="They are small.", repair=small)

@claim("t/double", uses=[small])
def double(n: Natural):
    """Doubling never shrinks."""
    return at_most(n, 2 * n)

double.check(Exhaustive(n=range(10)))
'''


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The report's directory, and the addresses that `--open` gave to the browser."""
    directory, opened = tmp_path_factory.mktemp("site"), []
    (directory / "mine.py").write_text(CLAIMS)
    options = [
        f"--claims={directory / 'mine.py'}",
        f"--out={directory / 'out'}",
        "--jobs=1",
        "--seed=7",
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["kmono", "verify", "--open", *options])
        patch.setattr(webbrowser, "open", opened.append)
        with pytest.raises(SystemExit, match="0"):
            main()
    return directory / "out", opened


@pytest.fixture
def site(run):
    return run[0]


def test_open_shows_the_first_page(run):
    assert run[1] == [(run[0] / "index.html").as_uri()]


def test_every_link_leads_to_a_file_of_the_report(site):
    pages = list(site.rglob("*.html"))
    assert len(pages) == 3 + 5
    for page in pages:
        for target in re.findall(r'(?:href|src)="(?!#|data:)([^"]*)"', page.read_text("utf-8")):
            assert (page.parent / target).is_file(), (page.name, target)


def test_pages_escape_text_and_name_no_path_of_the_machine(site):
    for page in [site / "index.html", *site.rglob("*.html")]:
        assert "<u>" not in page.read_text("utf-8")
        assert str(site.parent) not in page.read_text("utf-8")


def test_a_claims_page_has_its_constants_code_and_command(site):
    page = (site / "claims/t.small.html").read_text("utf-8")
    assert re.search("As stated.*<td>100</td>.*Sharp.*<td>9</td>", page, re.DOTALL)
    assert "10 valid cases" in page
    assert "return at_most(n, most)" in page
    assert "kmono verify t/small --effort quick --seed 7 --claims mine.py" in page


def test_errata_put_the_most_serious_first_with_witness_and_repair(site):
    page = (site / "errata.html").read_text("utf-8")
    parts = ["Five is", "n = 5", "are&lt;/u&gt; at most", "They are small.", "Two zeros fell off."]
    assert re.search(".*".join(parts), page, re.DOTALL)


def test_a_built_in_claim_is_located_within_the_package():
    claim = load_registry(()).claims["black/lemma-3.3"]
    module = Path(build_unchecked_result(claim, "undecided", "").module)
    assert module == Path("kmono_verify/properties/black", *claim.file.parts[-2:])


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(chromium, site):
    """The first page. Whatever a test does, the console stays quiet and only files are read."""
    page, errors, requests = chromium.new_page(offline=True), [], []
    page.set_default_timeout(10_000)
    page.on("console", lambda message: errors.append(message.text))
    page.on("pageerror", errors.append)
    page.on("requestfailed", errors.append)
    page.on("request", lambda request: requests.append(request.url))
    page.goto((site / "index.html").as_uri())
    yield page
    page.close()
    assert errors == []
    assert [url for url in requests if not url.startswith(site.as_uri())] == []


def get_visible_ids(page):
    return page.locator("tr[data-verdict]:visible th a").all_inner_texts()


@pytest.mark.browser
def test_steps_fold_under_their_item(page):
    assert get_visible_ids(page) == ["t/double", "t/small"]
    page.get_by_role("button", name="3 steps").click()
    assert get_visible_ids(page) == ["t/double", "t/small", "sharp", "slip", "tiny"]


@pytest.mark.browser
def test_search_and_filter_combine(page):
    page.locator(".controls label", has_text="refuted").click()
    assert get_visible_ids(page) == ["t/small / slip", "t/small / tiny"]
    page.fill("#search", "TINY they")
    assert get_visible_ids(page) == ["t/small / tiny"]
    page.fill("#search", "doubling")
    assert page.inner_text("#shown") == "0 of 5 shown"


@pytest.mark.browser
def test_the_graph_leads_to_a_typeset_claim(page):
    page.get_by_role("link", name="Graph").click()
    page.locator("svg a[href$='t.small.html']").click()
    page.wait_for_url("**/t.small.html")
    base, exponent = (each.bounding_box() for each in page.locator("blockquote msup > *").all())
    assert exponent["y"] + exponent["height"] < base["y"] + base["height"]


@pytest.mark.browser
def test_no_page_is_wider_than_a_phone(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    for file in site.rglob("*.html"):
        page.goto(file.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, file.name
