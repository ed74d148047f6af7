"""A statement's formula at particular arguments, as the checks that a report shows."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Any

from kmono_verify.claims.formulas import Stated, StatementFormula
from kmono_verify.evaluation.compiler import Compiler, Environment
from kmono_verify.evaluation.sets import iterate_members, sample_member
from kmono_verify.language.chance import ChanceBound, probability
from kmono_verify.language.expressions import Fact, Relation, wrap_number
from kmono_verify.language.printing import describe, shortened
from kmono_verify.language.statements import Check, Implication
from kmono_verify.language.values import to_value
from kmono_verify.logic.errors import UndefinedError
from kmono_verify.logic.numbers import COMPARISONS
from kmono_verify.logic.sorts import BOOL, REAL
from kmono_verify.logic.terms import Term
from kmono_verify.notation.names import get_shape
from kmono_verify.notation.terms import format_text, recognize_term

type CheckGenerator = Callable[[Environment], Iterator[Check]]

_IS_SAMPLED = "is sampled"  # a key of the environment


class _DescribedFact(Fact):
    """Its text is built only if the report shows it."""

    def __init__(self, truth: bool, get_text: Callable[[], str]) -> None:
        super().__init__(truth)
        self._get_text = get_text

    def format_text(self) -> str:
        return self._get_text()


class CompiledFormula:
    def __init__(self, formula: StatementFormula, statement: Stated) -> None:
        self._formula, self._statement = formula, statement
        conclusions = [each.term for each in formula.conclusions]
        extras = [each for each in (formula.trivial, *formula.labels.values()) if each]
        self._compiler = Compiler([*formula.premises.values(), *conclusions, *extras])
        self._premises = {
            name: self._compile_checks(each) for name, each in formula.premises.items()
        }
        self._conclusions = [
            (lambda _, fact=each: iter([fact]))
            if isinstance(each, Fact)
            else self._compile_checks(each.term)
            for each in formula.conclusions
        ]

    def build_environment(self, arguments: Mapping[str, Any]) -> Environment:
        return {
            each: to_value(arguments[name], each.sort)
            for name, each in self._formula.variables.items()
        }

    def evaluate_term(self, term: Term, environment: Environment) -> Any:
        return self._compiler.compile(term, 0)(environment)

    def instantiate(self, arguments: Mapping[str, Any], *, is_sampled: bool = False) -> Implication:
        """With `is_sampled`, a concluded bound on a uniform probability is left to trials."""
        environment = self.build_environment(arguments)

        def generate_conclusions() -> Iterator[Check]:
            environment[_IS_SAMPLED] = is_sampled
            for generate in self._conclusions:
                yield from generate(environment)

        def defer(term: Term | None, select: Callable[[Implication], Any]) -> Any:
            if term is None:
                return lambda: select(self._statement(**arguments))
            return partial(self.evaluate_term, term, environment)

        return Implication(
            {name: partial(generate, environment) for name, generate in self._premises.items()},
            generate_conclusions,
            defer(self._formula.trivial, lambda stated: stated.trivial),
            {
                name: defer(term, lambda stated, name=name: stated.labels[name])  # type: ignore[misc]
                for name, term in self._formula.labels.items()
            },
        )

    def _compile_checks(self, term: Term, scope: tuple[str, ...] = ()) -> CheckGenerator:
        """No check comes from an implication whose premise fails, or from an empty set."""
        depth, compile_term = len(scope), self._compiler.compile
        match term.operator, term.arguments:
            case "and", parts if parts:
                generators = [self._compile_checks(each, scope) for each in parts]
                return lambda environment: (x for each in generators for x in each(environment))
            case "implies", (premise, conclusion):
                test, generate = (
                    compile_term(premise, depth),
                    self._compile_checks(conclusion, scope),
                )
                return lambda environment: generate(environment) if test(environment) else iter(())
            case "all", _:
                return self._compile_universal(term, scope)
            case operator, (left, _) if operator in COMPARISONS and left.sort is REAL:
                return self._compile_comparison(term, scope)

        def get_text(environment: Environment) -> str:
            if term.operator == "==" and term.arguments[0].sort is not BOOL:
                sides = (compile_term(each, depth)(environment) for each in term.arguments)
                return " = ".join(map(describe, sides))
            return shortened(format_text(term, self._formula.trace.names, scope))

        evaluate = compile_term(term, depth)
        return lambda environment: iter(
            [_DescribedFact(evaluate(environment), partial(get_text, environment))]
        )

    def _compile_universal(self, term: Term, scope: tuple[str, ...]) -> CheckGenerator:
        """The checks at the first member that has any, and then a check that fails."""
        domain, function = term.arguments
        name, depth = self._formula.trace.names.get(get_shape(function), "x"), len(scope)
        get_members = self._compiler.compile(domain, depth)
        holds = self._compiler.compile(function.arguments[0], depth + 1)
        get_generator = cache(lambda: self._compile_checks(function.arguments[0], (*scope, name)))

        def generate(environment: Environment) -> Iterator[Check]:
            has_check = False
            for member in iterate_members(get_members(environment)):
                environment[depth] = member
                if has_check and not environment.get(_IS_SAMPLED) and holds(environment):
                    continue
                for check in get_generator()(environment):
                    has_check = True
                    if isinstance(check, ChanceBound) or check:
                        yield check
                    else:
                        yield Fact(False, f"at {name} = {describe(member)}, {check}")

        return generate

    def _compile_comparison(self, term: Term, scope: tuple[str, ...]) -> CheckGenerator:
        left, right = (self._compiler.compile(each, len(scope)) for each in term.arguments)
        sample = self._compile_sampling(term, scope)

        def generate(environment: Environment) -> Iterator[Check]:
            if sample is not None and environment.get(_IS_SAMPLED):
                yield sample(environment)
            else:
                yield Relation(
                    wrap_number(left(environment)), term.operator, wrap_number(right(environment))
                )

        return generate

    def _compile_sampling(
        self, term: Term, scope: tuple[str, ...]
    ) -> Callable[[Environment], ChanceBound] | None:
        """For an inequality with a uniform probability on exactly one side."""
        readings = [recognize_term(each) for each in term.arguments]
        indices = [index for index, (name, _) in enumerate(readings) if name == "probability"]
        if len(indices) != 1 or term.operator in ("==", "!="):
            return None
        (index,), depth = indices, len(scope)
        domain, function = readings[index][1]
        get_members, get_bound = (
            self._compiler.compile(each, depth) for each in (domain, term.arguments[1 - index])
        )
        get_indicator = self._compiler.compile(function.arguments[0], depth + 1)
        name = self._formula.trace.names.get(get_shape(function), "x")
        event = function.arguments[0].arguments[0]

        def build_bound(environment: Environment) -> ChanceBound:
            if not (members := get_members(environment)):
                raise UndefinedError("a probability over the empty set is not defined")

            def run_trial(rng: Any) -> int:
                environment[depth] = sample_member(members, rng)
                return int(get_indicator(environment))

            text = shortened(format_text(event, self._formula.trace.names, (*scope, name)))
            is_upper = ("<" in term.operator) == (index == 0)
            return ChanceBound(
                probability(text, run_trial), wrap_number(get_bound(environment)), is_upper
            )

        return build_bound
