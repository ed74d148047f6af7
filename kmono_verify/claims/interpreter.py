"""Evaluates a statement at its cases: by its formula if it has one, and otherwise as Python."""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

from kmono_verify.claims.formulas import OpaqueStatement, Stated, StatementFormula
from kmono_verify.claims.instances import CompiledFormula
from kmono_verify.claims.outcomes import Outcome, Sampler, evaluate
from kmono_verify.errors import InputError
from kmono_verify.language.expressions import Fact, Formula, Relation, wrap_number
from kmono_verify.language.integers import ExactInt, convert_to_exact
from kmono_verify.language.measurements import reuse_results
from kmono_verify.language.printing import describe, describe_arguments
from kmono_verify.language.statements import Implication, checks, is_true
from kmono_verify.language.values import MeasurementProxy

type Arguments = Mapping[str, Any]

_COMPARED_CASE_COUNT = 4  # of valid cases, and as many discarded ones


class Interpreter:
    """The first cases, and each counterexample, are also run as Python. The two must agree."""

    def __init__(
        self,
        statement: Stated,
        formula: StatementFormula | OpaqueStatement,
        *,
        is_compared: bool = True,
    ) -> None:
        self.statement, self.formula, self._is_compared = statement, formula, is_compared
        self._compared_counts = {True: 0, False: 0}  # by whether the case was discarded

    @cached_property
    def _compiled(self) -> CompiledFormula | None:
        if isinstance(self.formula, StatementFormula) and self.formula.is_evaluable:
            return CompiledFormula(self.formula, self.statement)
        return None

    def instantiate(self, arguments: Arguments, *, is_sampled: bool = False) -> Implication:
        if self._compiled is None:
            return self.statement(**arguments)
        return self._compiled.instantiate(arguments, is_sampled=is_sampled)

    def evaluate(self, arguments: Arguments, sampler: Sampler | None = None) -> Outcome:
        state = partial(self.instantiate, arguments, is_sampled=sampler is not None)
        if self._compiled is None:
            return self._refuse_floats(evaluate(state, sampler))
        if sampler is not None or not self._is_compared:
            return evaluate(state, sampler)
        has_proxy = any(isinstance(each, MeasurementProxy) for each in arguments.values())
        is_early = not has_proxy and self._compared_counts[False] < _COMPARED_CASE_COUNT
        with reuse_results(is_early):
            outcome = evaluate(state)
            if outcome.is_undefined:
                return self._evaluate_python(arguments) or outcome
            is_discarded = outcome.discarded_by is not None
            is_due = is_early and self._compared_counts[is_discarded] < _COMPARED_CASE_COUNT
            if outcome.unsettled is None and (
                is_due or (outcome.failed is not None and not has_proxy)
            ):
                self._compared_counts[is_discarded] += 1
                self._require_agreement(arguments)
        return outcome

    def _evaluate_python(self, arguments: Arguments) -> Outcome | None:
        """Python defines some things that a formula does not, such as a negative index."""
        try:
            outcome = evaluate(lambda: self.statement(**convert_to_exact(dict(arguments))))
        except Exception:
            return None
        return outcome if outcome.unsettled is None else None

    def _refuse_floats(self, outcome: Outcome) -> Outcome:
        if isinstance(self.formula, OpaqueStatement) and self.formula.uses_floats:
            for check in (outcome.failed, *outcome.passed):
                if type(check) is Fact and not check.text:
                    raise InputError(f"a float would decide the conclusion: {self.formula.reason}")
        return outcome

    def _require_agreement(self, arguments: Arguments) -> None:
        exact = {name: ExactInt(x) if type(x) is int else x for name, x in arguments.items()}
        try:
            difference = self._find_difference(self.statement(**exact), arguments)
        except Exception:  # Python evaluates a branch that the formula does not reach
            return
        if difference is not None:
            raise InputError(
                f"at {describe_arguments(arguments)} the statement and its formula differ in "
                f"{difference}; "
                "a statement must not depend on floats, on state or on the types of its arguments"
            )

    def _find_difference(self, stated: Implication, arguments: Arguments) -> str | None:
        assert self._compiled is not None
        assert isinstance(self.formula, StatementFormula)
        evaluate_term = partial(
            self._compiled.evaluate_term, environment=self._compiled.build_environment(arguments)
        )
        if stated.premises.keys() != self.formula.premises.keys():
            return "their premises"
        for name, premise in stated.premises.items():
            if (truth := is_true(premise)) != evaluate_term(self.formula.premises[name]):
                return f"the premise {name}"
            if not truth:
                return None
        python_checks = list(checks(stated.conclusion))
        if len(python_checks) != len(self.formula.conclusions):
            return "the number of conclusions"
        for check, traced in zip(python_checks, self.formula.conclusions, strict=True):
            if isinstance(check, Relation) and isinstance(traced, Relation):
                # Python reflects `1 <= x` to `x >= 1` if only x is an expression, which may be so
                # on values and not on symbols.
                is_reflected = check.operator != traced.operator or (
                    check.operator in ("==", "!=")
                    and Relation(
                        check.left, "!=", wrap_number(evaluate_term(traced.term.arguments[0]))
                    )
                )
                sides = (check.right, check.left) if is_reflected else (check.left, check.right)
                for side, term in zip(sides, traced.term.arguments, strict=True):
                    if Relation(side, "!=", value := wrap_number(evaluate_term(term))):
                        text = self.formula.format_text(term)
                        return f"{text}: {describe(side)} and {describe(value)}"
            if (truth := isinstance(check, Formula) and bool(check)) != evaluate_term(traced.term):
                return f"whether {self.formula.format_text(traced.term)}"
            if not truth:
                return None
        return None
