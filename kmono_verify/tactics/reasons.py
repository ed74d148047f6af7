"""The reasons that a derivation gives for a goal, as terms. `language` builds them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from kmono_verify.logic.definitions import Definition
from kmono_verify.logic.sorts import Sort
from kmono_verify.logic.terms import Term


class Reason:
    """A fact for the goal, or a method that reduces the goal to others."""


@dataclass(frozen=True, eq=False)
class Step(Reason):
    """A formula that is proved first, from its own reasons, and is then a fact."""

    formula: Term
    reasons: Sequence[Reason] = ()


@dataclass(frozen=True, eq=False)
class Citation(Reason):
    """The claim `name`, whose closed `formula` is ∀ parameters. and(premises) → and(conclusions).

    `arguments` has a term for each parameter, or None for one that stays quantified. With all of
    them given, the premises are proved where it is cited; `premise_names` says what each one is.
    """

    name: str
    formula: Term
    arguments: Sequence[Term | None]
    premise_names: Sequence[str]


@dataclass(frozen=True, eq=False)
class Induction(Reason):
    """The goal holds at `start`, and passes from each value of `variable` to the next."""

    variable: Term
    start: Term
    base: Sequence[Reason] = ()
    step: Sequence[Reason] = ()  # for the goal at `variable` + 1


@dataclass(frozen=True, eq=False)
class Termwise(Reason):
    """Both sides are sums over one set, and the goal holds for each member's terms."""

    get_reasons: Callable[[Term], Sequence[Reason]]


@dataclass(frozen=True, eq=False)
class Cases(Reason):
    condition: Term
    then: Sequence[Reason]
    otherwise: Sequence[Reason]


@dataclass(frozen=True, eq=False)
class Fix(Reason):
    """Fixes one variable of a universal goal for each of `names`, and assumes the premises that
    lead to them and follow them. With no names it only assumes the premise of an implication."""

    names: Sequence[str]
    get_reasons: Callable[..., Sequence[Reason]]  # takes the fixed variables


@dataclass(frozen=True, eq=False)
class AxiomInstance(Reason):
    """The axiom `name`. With a value for each variable, its antecedent is proved first."""

    name: str
    values: Mapping[str, Term]


@dataclass(frozen=True, eq=False)
class MeanValue(Reason):
    """The existential conclusion of the mean value theorem. Its conditions are proved first."""

    function: Term
    low: Term
    high: Term


@dataclass(frozen=True, eq=False)
class Specialization(Reason):
    """A universal fact at some values. The premises before and after them are proved first."""

    fact: Reason
    get_values: Sequence[Callable[[Sort], Term]]  # each takes the sort that is expected


@dataclass(frozen=True, eq=False)
class SetInduction(Reason):
    """The goal holds of the empty set, and still does when a member is added to a subset."""

    variable: Term
    get_reasons: Callable[[Term, Term], Sequence[Reason]]  # takes the member and the subset
    base: Sequence[Reason] = ()


@dataclass(frozen=True, eq=False)
class Witness(Reason):
    """Proves an existential goal at a value. The reasons that follow prove the goal there."""

    get_value: Callable[[Sort], Term]  # takes the sort that is expected


@dataclass(frozen=True, eq=False)
class Obtain(Reason):
    """Names a value that the existential `fact` provides, for each of `names`."""

    fact: Reason
    names: Sequence[str]
    get_reasons: Callable[..., Sequence[Reason]]  # takes the values


@dataclass(frozen=True, eq=False)
class Unfold(Reason):
    """Replaces each call of `definitions` by its body, in the goal and in the facts."""

    definitions: Sequence[Definition]


@dataclass(frozen=True, eq=False)
class Rewrite(Reason):
    """Replaces each instance of the left side of the equation `fact` in the goal by the right."""

    fact: Reason
    is_reversed: bool = False


@dataclass(frozen=True, eq=False)
class Reindex(Reason):
    """`forward` is a bijection from the set of the left sum or product to that of the right.

    Both functions take a member and the sort that is expected of their result.
    """

    forward: Callable[[Term, Sort], Term]
    backward: Callable[[Term, Sort], Term]
    get_reasons: Callable[[Term], Sequence[Reason]]  # for the terms at a member of the left set


@dataclass(frozen=True, eq=False)
class Contradiction(Reason):
    """Assumes that the goal is false. The reasons that follow lead to a contradiction."""


@dataclass(frozen=True, eq=False)
class Extensionality(Reason):
    """Two sets have the same members, or two maps the same domain and entries."""

    get_reasons: Callable[[Term], Sequence[Reason]]  # takes a member or a key
