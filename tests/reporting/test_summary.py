from dataclasses import replace

import pytest

from kmono_verify.claims.claim import Erratum
from kmono_verify.claims.verdicts import Effort, Standing, Verdict
from kmono_verify.reporting.model import ClaimResult, PaperSummary, Report
from kmono_verify.reporting.summary import group_by_fault, summarize_report

ITEMS = ["p/theorem-1", "p/theorem-2", "p/lemma-3"]
PAPER = PaperSummary("p", "A", "T", "2020", ITEMS[:2], dict.fromkeys(ITEMS, "assertion"), [])


def result(id, verdict="proved", standing="sound", severity=None, fault=None):
    repair = severity and f"{id}/repaired"
    return ClaimResult(
        id=id, text="", verdict=Verdict(verdict), standing=Standing(standing), reason=None,
        covers=[], uses=[], constants={}, source=None, repair=repair, surprises=[],
        erratum=severity and Erratum(severity, fault or id, "", repair),
    )  # fmt: skip


def summary(*claims, papers=(PAPER,)):
    report = Report(
        effort=Effort.QUICK, seed=0, false_alarm_bound=0, papers=list(papers),
        claims=list(claims), problems=[],
    )  # fmt: skip
    (only,) = summarize_report(report)
    return only


@pytest.mark.parametrize(
    ("state", "sentence", "survives"),
    [
        (("tested", "sound"), "hold as stated.", True),
        (("tested", "repaired"), "holds as stated, with repairs to its proof", True),
        (("tested", "open"), "rests on something unsettled", False),
        (("proved", "broken"), "rests on a false step", False),
        (("undecided", "open"), "is undecided", False),
        (("error", "open"), "has a check that broke", False),
        (("refuted", "broken"), "is false, with no repair that stands", False),
        (("refuted", "open", "boundary"), "is false, and its repair is not settled", False),
        (("refuted", "repaired", "boundary"), "fails only in a degenerate case", True),
        (("refuted", "repaired", "step"), "is false as stated, and holds once corrected", True),
        (("refuted", "repaired", "error"), "is false as stated, and holds once corrected", True),
    ],
)
def test_the_fate_of_a_main_result(state, sentence, survives):
    found = summary(result(ITEMS[0]), result(ITEMS[1], *state))
    assert f"Theorem 2 {sentence}" in found.findings["Main results"]
    opening = "Both main results survive" if survives else "1 of the 2 main results survives"
    assert found.headline.removeprefix("1 gap. ").removeprefix("1 error. ").startswith(opening)


def test_a_corrected_result_has_the_strength_of_its_repair_and_undecided_is_apart():
    found = summary(
        result(ITEMS[0], "refuted", "repaired", "theorem"),
        result(f"{ITEMS[0]}/repaired", "tested"),
        result(ITEMS[1]),
        result(ITEMS[2], "undecided", "open"),
    )
    assert found.headline == (
        "1 error. Both main results survive, 1 of them with a corrected statement."
    )
    assert found.findings["What fails"].startswith("1 error: Theorem 1.")
    assert found.findings["Evidence"] == (
        "Of the claims that hold: 1 proved for all parameters and 1 only tested. "
        "Of the main results that survive: 1 proved and 1 tested."
    )
    assert found.findings["Not settled"] == "Lemma 3 is undecided."


def test_a_partial_run_says_so():
    assert summary(result(ITEMS[0])).headline == "The one main result in this run holds as stated."
    found = summary(result(ITEMS[2]))
    assert found.headline == "The one claim holds. No main result is in this run."
    assert found.findings["Not settled"] == "This run leaves out 2 of the 3 numbered items."


def test_claims_of_no_paper():
    found = summary(result("mine/a"), result("mine/b", "refuted", "broken"), papers=())
    assert found.headline == "1 of the 2 claims holds."
    assert found.findings["What fails"].startswith("mine/b is newly refuted.")


def test_claims_that_share_a_fault_are_one_entry_led_by_the_item():
    step, item, other = (
        result(id, "refuted", "repaired", "step", fault)
        for id, fault in [("p/theorem-1/x", "same"), ("p/lemma-3", "same"), ("p/theorem-2", "own")]
    )
    assert group_by_fault([step, item, other]) == [[item, step], [other]]


def test_a_fault_counts_once_and_a_remark_stays_out_of_the_headline():
    main = result(ITEMS[0], "undecided", "open", "error")
    witness = result(f"{ITEMS[0]}/small-scale", "refuted", "repaired", "error")
    witness.erratum = replace(witness.erratum, same_fault_as=main.id)
    remark = result(f"{ITEMS[1]}/as-printed", "refuted", "repaired", "remark")
    assert group_by_fault([witness, main, remark]) == [[main, witness], [remark]]
    found = summary(main, witness, result(ITEMS[1]), remark)
    assert found.headline.startswith("1 error. ")
    assert "remark" not in found.headline
    assert "Theorem 1 is recorded, and not yet refuted by machine." in found.findings["What fails"]
