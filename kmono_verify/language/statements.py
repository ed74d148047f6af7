"""A statement: named premises, and a conclusion that is computed only where they hold."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NoReturn

from kmono_verify.evaluation.budget import UnevaluableError
from kmono_verify.language.chance import ChanceBound
from kmono_verify.language.expressions import Expression, Fact, Formula, is_bool
from kmono_verify.language.tracing import record_refusal

Check = Formula | ChanceBound
type Conclusion = Check | bool | Iterable[Conclusion]
type Condition = Conclusion | Callable[[], Conclusion]


@dataclass(frozen=True, eq=False)
class Implication:
    premises: Mapping[str, Condition]
    conclusion: Condition
    trivial: Condition = False
    labels: Mapping[str, Condition] = field(default_factory=dict)

    def without(self, premise: str) -> Implication:
        if premise not in self.premises:
            raise KeyError(f"no premise is named {premise!r}; there are {list(self.premises)}")
        kept = {name: condition for name, condition in self.premises.items() if name != premise}
        return replace(self, premises=kept)

    def __bool__(self) -> NoReturn:
        raise TypeError(_NESTED_IMPLICATION)


_NESTED_IMPLICATION = (
    "given(...).then(...) is a whole statement, and `and`, `or` or `all` would drop it; "
    "within a statement write implies(premise, conclusion), and join several by all_of"
)

type Statement = Implication | Conclusion


@dataclass(frozen=True)
class Premises:
    premises: Mapping[str, Condition]

    def then(
        self,
        conclusion: Condition,
        *,
        trivial: Condition = False,
        labels: Mapping[str, Condition] | None = None,
    ) -> Implication:
        """Conclude a relation, or several in a list. A lambda is called only on valid cases.

        `trivial` marks the cases on which the conclusion could not fail; they are no evidence.
        The report counts the valid cases that satisfy each of `labels`.
        """
        return Implication(self.premises, conclusion, trivial, labels or {})

    def __bool__(self) -> NoReturn:
        raise TypeError("given(...) needs a conclusion: add .then(...)")


def given(*unnamed: NoReturn, **premises: Condition) -> Premises:
    """Name the premises. They are tried in order, and a lambda is called only when reached."""
    if unnamed:
        raise TypeError("each premise needs a name, as in given(large=n > 2)")
    return Premises(premises)


def beyond_evaluation(reason: str) -> NoReturn:
    """The body of a statement that is given in words alone, so that no point can decide it."""
    record_refusal(reason)
    raise UnevaluableError(f"the statement cannot be evaluated at a point: {reason}")


def as_implication(statement: Statement) -> Implication:
    return statement if isinstance(statement, Implication) else Implication({}, statement)


def checks(condition: Condition) -> Iterator[Check]:
    """Flatten a condition into the checks that must all hold."""
    if isinstance(condition, Check):
        yield condition
    elif is_bool(condition):
        yield Fact(bool(condition))
    elif isinstance(condition, Expression):
        raise TypeError(
            f"a statement needs a relation or a bool here, not {condition.format_text()}"
        )
    elif callable(condition):
        yield from checks(condition())
    elif isinstance(condition, Iterable) and not isinstance(condition, str | Mapping):
        for part in condition:
            yield from checks(part)
    elif isinstance(condition, Premises | Implication):
        bool(condition)  # raises, with what to write
    elif condition is None:
        raise TypeError("a statement needs a relation or a bool, not None; is `return` missing?")
    else:
        raise TypeError(f"a statement needs a relation or a bool here, not {condition!r}")


def is_true(condition: Condition) -> bool:
    return condition if isinstance(condition, bool) else all(checks(condition))
