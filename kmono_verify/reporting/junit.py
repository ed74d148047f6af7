"""The report as JUnit XML. A claim fails there exactly when it is not as recorded."""

from xml.etree import ElementTree

from kmono_verify.claims.verdicts import Verdict
from kmono_verify.reporting.model import Report
from kmono_verify.reporting.sanitizing import escape_control_characters


def to_junit(report: Report) -> str:
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="kmono-verify")
    for claim in report.claims:
        case = ElementTree.SubElement(
            suite, "testcase", classname=claim.id.partition("/")[0], name=claim.id
        )
        if claim.surprises:
            tag = "error" if claim.verdict is Verdict.ERROR else "failure"
            fault = ElementTree.SubElement(case, tag, message="; ".join(claim.surprises))
            fault.text = "\n".join(claim.refutation.arithmetic if claim.refutation else [])
        elif not claim.verdict.holds:
            reason = claim.erratum.fault if claim.erratum else claim.reason
            ElementTree.SubElement(case, "skipped", message=f"{claim.verdict}: {reason}")
        # Jenkins' junit-10.xsd allows no <properties> in a test case.
        output = ElementTree.SubElement(case, "system-out")
        output.text = f"verdict: {claim.verdict}\nstanding: {claim.standing}"
    for number, problem in enumerate(report.problems, 1):
        case = ElementTree.SubElement(suite, "testcase", classname="run", name=f"problem {number}")
        ElementTree.SubElement(case, "error", message=problem)
    suite.set("tests", str(len(suite)))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    ElementTree.indent(root)
    text = ElementTree.tostring(root, "unicode")
    return f'<?xml version="1.0" encoding="utf-8"?>\n{escape_control_characters(text)}\n'
