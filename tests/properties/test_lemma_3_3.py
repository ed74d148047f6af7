import json
import subprocess
import sys
from dataclasses import replace

import pytest
from kmono_verify.properties.black.s3_lower_bound.lemma_3_3 import (
    yes_functions_are_k_monotone as lemma,
)

from kmono_verify import check
from kmono_verify.reporting.model import FORMAT, Certificate
from kmono_verify.running.certificates import Rejected, recheck


@pytest.fixture(scope="module")
def certificate():
    return Certificate(
        format=FORMAT, claim=lemma.id, kind="point", witness=check(lemma).refutation.witness
    )


def test_the_certificate_rechecks_with_no_kernel(certificate, tmp_path):
    path = tmp_path / "certificate.json"
    path.write_text(json.dumps(vars(certificate)))
    command = [sys.executable, "-X", "importtime", "-m", "kmono_verify", "recheck", path]
    run = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300)
    assert "(1, 0, 1)" in run.stdout
    assert f"d = {97200**2}" in run.stdout
    assert " numba\n" not in run.stderr


@pytest.mark.parametrize(
    ("path", "value", "reason"),
    [
        (("f", "parameters", "d"), 97198**2, "large_dimension"),
        (("f", "parameters", "d"), 97200**2 + 2, "divides_evenly"),
        (("f", "parameters", "k"), 1, "k_groups"),
        (("f", "terms", 0, 0, "copies"), 10**100, "in_support"),
        (("f", "terms", 0, 0, "label"), 2, "in_support"),
        (("f", "terms", 0, 0, "runs"), [], "in_support"),
        (("f", "terms", 0, 0, "runs"), [[0, 97201]], "in_support"),
        (("f", "terms", 1, 0, "runs"), [[0, 1]], "holds at the witness"),
        (("chain", 1), [[1, 97200**2]], "premise chain"),
        (("chain",), [], "premise chain"),
    ],
)
def test_an_altered_certificate_is_rejected(certificate, path, value, reason):
    part = witness = json.loads(json.dumps(certificate.witness))
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    with pytest.raises(Rejected, match=reason):
        recheck(replace(certificate, witness=witness), lemma)
