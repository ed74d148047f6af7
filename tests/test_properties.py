"""What every built-in claim must have, whatever its verdict."""

from pathlib import Path

from kmono_verify.running.collection import load_registry
from kmono_verify.running.graph import DependencyGraph

REGISTRY = load_registry()
CLAIMS = REGISTRY.claims.values()


def test_every_claim_loads():
    assert CLAIMS
    assert REGISTRY.problems == []


def test_every_claim_is_put_in_words():
    assert [claim for claim in CLAIMS if not claim.text] == []


def test_every_claim_that_holds_has_a_false_neighbour():
    """The listed claims, all proved or cited, still lack one. The list may only shrink."""
    exempt_ids = Path(__file__).with_name("claims_without_neighbours.txt").read_text("utf-8")
    holding = (c for c in CLAIMS if not (c.recorded_erratum or c.undecided_because))
    assert sorted(claim.id for claim in holding if not claim.neighbours) == exempt_ids.split()


def test_every_id_is_known():
    assert list(filter(None, map(DependencyGraph(REGISTRY).find_id_error, CLAIMS))) == []


def test_the_inventory_has_every_item_of_both_papers():
    assert {paper.prefix: len(paper.inventory) for paper in REGISTRY.papers} == {
        "black": 58,
        "ei": 38,
    }


def test_every_item_is_stated():
    assert [item for paper in REGISTRY.papers for item in REGISTRY.find_missing_items(paper)] == []


def test_every_erratum_has_a_repair():
    assert [c for c in CLAIMS if c.recorded_erratum and not c.recorded_erratum.repair] == []
