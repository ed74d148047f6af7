"""Untrusted z3 queries, which select the few lemmas that a solver step of the core then gets."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

lazy import z3
lazy from flint import fmpz

from kmono_verify.logic.encoding import Query
from kmono_verify.logic.sorts import REAL
from kmono_verify.logic.terms import Term, build_variable
from kmono_verify.tactics.arithmetic.expressions import replace_subterms
from kmono_verify.tactics.arithmetic.lemmas import Constraint, Lemma
from kmono_verify.tactics.arithmetic.polynomials import Monomial, make_primitive

_LINEAR_BUDGET, _MODEL_BUDGET = 1_000_000, 100_000
_BACKSTOP_MILLISECONDS = 20_000  # z3 does not count its work on algebraic numbers
_RELATIONS = {">": ">", ">=": ">=", "==": "=", "!=": "distinct"}


class Oracle:
    """Each monomial is an unknown of a linear query."""

    def __init__(self) -> None:
        self._names: dict[Monomial | Term, str] = {}
        self._declarations: list[str] = []

    @cached_property
    def _context(self) -> Any:
        context = z3.Context()
        z3.Z3_eval_smtlib2_string(context.ref(), "(set-option :produce-unsat-cores true)")
        return context

    def _run(self, script: str) -> str:
        return str(z3.Z3_eval_smtlib2_string(self._context.ref(), script)).strip()

    def find_linear_core(self, lemmas: Sequence[Lemma]) -> list[Lemma] | None:
        """Some of `lemmas` that contradict one another, or None."""
        for lemma in lemmas:
            lemma.text = lemma.text or self._write(lemma.constraint)
        preamble = "".join(self._declarations)
        self._declarations.clear()
        texts = [lemma.text for lemma in lemmas]
        core = self._find_core(f"{preamble}(push)", texts, "(check-sat)", _LINEAR_BUDGET)
        return None if core is None else [lemmas[index] for index in core]

    def find_nonlinear_core(self, formulas: Sequence[Term], budget: int) -> list[int] | None:
        """The indices of some of `formulas` that contradict one another in a real closed field."""
        query = Query(formulas, "nonlinear")
        command = f"(check-sat-using (try-for qfnra-nlsat {_BACKSTOP_MILLISECONDS}))"
        return self._find_core(f"(push){query.text}", query.names, command, budget)

    def find_model(
        self, formulas: Sequence[Term], atoms: Sequence[Term], has_integers: bool
    ) -> list[Fraction] | None:
        """Rationals near the values of `atoms` in a model of `formulas`, with functions unknown."""
        variables = {atom: build_variable(f"atom {i}", REAL) for i, atom in enumerate(atoms)}
        renamed = [replace_subterms(each, variables) for each in formulas]
        query = Query(renamed, "mixed" if has_integers else "nonlinear")
        names = list(map(query.encode, variables.values()))
        context = z3.Context()
        solver = (
            z3.SimpleSolver(context) if has_integers else z3.Tactic("qfnra-nlsat", context).solver()
        )
        if has_integers:
            solver.set("arith.nl.nra", False, "arith.nl.grobner", False)
        solver.set("rlimit", _MODEL_BUDGET, "timeout", _BACKSTOP_MILLISECONDS)
        solver.from_string(query.text + "".join(f"(assert {name})" for name in query.names))
        if solver.check() != z3.sat:
            return None
        values = (solver.model().eval(z3.Real(name, context), True) for name in names)
        rationals = (each.approx(20) if z3.is_algebraic_value(each) else each for each in values)
        return [Fraction(*map(int, map(fmpz, each.as_string().split("/")))) for each in rationals]

    def _find_core(
        self, preamble: str, assertions: Sequence[str], command: str, budget: int
    ) -> list[int] | None:
        body = "".join(f"(assert (! {text} :named a{i}))" for i, text in enumerate(assertions))
        try:
            answer = self._run(f"{preamble}{body}(set-option :rlimit {budget}){command}")
            self._run("(set-option :rlimit 0)")
            core = self._run("(get-unsat-core)" * (answer == "unsat") + "(pop)")
        except z3.Z3Exception:  # a tactic reports the end of its budget as an error
            self._reset()
            return None
        return sorted(map(int, re.findall(r"\d+", core))) if answer == "unsat" else None

    def _reset(self) -> None:
        del self._context
        self._run("(set-option :rlimit 0)")
        self._declarations = [self._write_declaration(key) for key in self._names]

    def _write_declaration(self, key: Monomial | Term) -> str:
        return f"(declare-const {self._names[key]} {'Bool' if isinstance(key, Term) else 'Real'})"

    def _declare(self, key: Monomial | Term) -> str:
        if key not in self._names:
            self._names[key] = f"m{len(self._names)}"
            self._declarations.append(self._write_declaration(key))
        return self._names[key]

    def _write(self, constraint: Constraint) -> str:
        operator = constraint.operator
        if constraint.atom is not None:
            name = self._declare(constraint.atom)
            return name if operator == "atom" else f"(not {name})"
        if operator in ("and", "or"):
            neutral = "true" if operator == "and" else "false"
            return f"({operator} {neutral} {' '.join(map(self._write, constraint.parts))})"
        summands = (
            f"(* {_write_integer(value)} {self._declare(monomial)})"
            if monomial
            else _write_integer(value)
            for monomial, value in make_primitive(constraint.polynomial).items()
        )
        return f"({_RELATIONS[operator]} (+ 0.0 {' '.join(summands)}) 0.0)"


def _write_integer(value: int | Fraction) -> str:
    return f"{fmpz(value)}.0" if value >= 0 else f"(- {fmpz(-value)}.0)"
