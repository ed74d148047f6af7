"""The dependency graph of the claims, and the standing that a claim inherits through it."""

from collections.abc import Iterable, Mapping

import networkx as nx

from kmono_verify.claims.claim import Claim
from kmono_verify.claims.papers import item_of
from kmono_verify.claims.verdicts import Standing, Verdict
from kmono_verify.errors import InputError
from kmono_verify.reporting.file_names import assign_certificate_paths, assign_proof_paths
from kmono_verify.reporting.model import ClaimResult
from kmono_verify.running.collection import ClaimRegistry


class DependencyGraph:
    """An arc leads from a claim to each thing that it uses, and to its repair."""

    def __init__(self, registry: ClaimRegistry) -> None:
        self._claims = registry.claims
        self._inventory = registry.inventory
        self._prefixes = {paper.prefix for paper in registry.papers}
        self._covering = {item: c.id for c in self._claims.values() for item in c.covers}
        self.graph = nx.DiGraph()
        self.graph.add_nodes_from(self._claims)
        for claim in self._claims.values():
            self.graph.add_edges_from(
                (claim.id, self._resolve_id(id)) for id in _list_dependencies(claim)
            )
        if not nx.is_directed_acyclic_graph(self.graph):
            cycle = [dependant for dependant, _ in nx.find_cycle(self.graph)]
            raise InputError(f"claims rest on one another: {' → '.join([*cycle, cycle[0]])}")

    def _resolve_id(self, id: str) -> str:
        return id if id in self._claims else self._covering.get(id, id)

    def find_id_error(self, claim: Claim) -> str | None:
        """Why the claim's ids are not acceptable, if they are not."""
        if claim.id.split("/")[0] in self._prefixes and item_of(claim.id) not in self._inventory:
            return f"{item_of(claim.id)} is not in its paper's inventory"
        for id in _list_dependencies(claim):
            if id not in self._claims and id not in self._inventory:
                return f"it refers to {id}, which is neither a claim nor in an inventory"
        for id in claim.covers:
            if self._inventory.get(id, "assertion") == "assertion" or "/eq-" not in id:
                return f"it covers {id}, which is not an equation that defines or restates"
        return None

    def add_dependencies(self, ids: Iterable[str]) -> list[str]:
        """The given claims and every claim that their standing depends on."""
        needed = {other for id in ids for other in (id, *nx.descendants(self.graph, id))}
        return [id for id in self._claims if id in needed]

    def list_dependants(self, id: str) -> list[str]:
        return sorted(self.graph.predecessors(id))

    def disambiguate_certificates(self, results: Mapping[str, ClaimResult]) -> None:
        """Make the paths unique among all known claims, so that they agree between partial runs."""
        paths, proof_paths = (
            assign_certificate_paths(self._claims),
            assign_proof_paths(self._claims),
        )
        for result in results.values():
            is_refuted_by_proof = result.certificate == result.proof
            result.proof = result.proof and proof_paths[result.id]
            result.certificate = (
                result.proof if is_refuted_by_proof else result.certificate and paths[result.id]
            )

    def assign_standings(self, results: Mapping[str, ClaimResult]) -> None:
        for id in reversed(list(nx.topological_sort(self.graph.subgraph(results)))):
            results[id].standing = self._compute_standing(results[id], results)

    def _compute_standing(
        self, result: ClaimResult, results: Mapping[str, ClaimResult]
    ) -> Standing:
        if result.verdict is Verdict.REFUTED:
            repair = results.get(result.repair or "")
            if repair is None or repair.verdict in (Verdict.REFUTED, Verdict.ERROR):
                return Standing.BROKEN
            used = (results.get(self._resolve_id(id)) for id in result.uses)
            inherited = (Standing.OPEN if each is None else each.standing for each in used)
            return _get_worst([Standing.REPAIRED, repair.standing, *inherited])
        standings = [Standing.SOUND if result.verdict.holds else Standing.OPEN]
        for id in result.uses:
            dependency = results.get(self._resolve_id(id))
            if dependency is None:
                standings.append(Standing.OPEN)
            elif dependency.verdict is Verdict.REFUTED and dependency.repair not in result.uses:
                standings.append(Standing.BROKEN)  # it was not checked against the repair
            else:
                standings.append(dependency.standing)
        return _get_worst(standings)


def _list_dependencies(claim: Claim) -> list[str]:
    repair = claim.recorded_erratum.repair if claim.recorded_erratum else None
    return [*claim.uses, *([repair] if repair else [])]


def _get_worst(standings: Iterable[Standing]) -> Standing:
    return min(standings, key=list(Standing).index)
