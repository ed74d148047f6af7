"""The reasons for goals with quantifiers, definitions, sets and equations.

Reasons apply in order, and those after a method apply to the goal that it leaves.
"""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from kmono_verify.errors import InputError
from kmono_verify.language.definitions import Definition, convert_arguments
from kmono_verify.language.expressions import Number
from kmono_verify.language.reason_terms import (
    DeferredReason,
    Reasons,
    convert_callback,
    convert_reasons,
)
from kmono_verify.language.symbols import to_term, wrap_term
from kmono_verify.language.tracing import get_trace, use_trace
from kmono_verify.logic.axioms import AXIOMS, get_axiom_formula
from kmono_verify.logic.sorts import REAL, Sort, build_function_sort
from kmono_verify.logic.terms import Term
from kmono_verify.tactics import reasons


def _convert_fact(fact: Reasons) -> reasons.Reason:
    converted = convert_reasons(fact)
    if len(converted) != 1:
        raise InputError(f"one formula or citation is needed as the fact, not {len(converted)}")
    return converted[0]


def _convert_at_sort(function: Callable[..., Any]) -> Callable[..., Term]:
    """`function`, as a tactic calls it: with terms, and then the sort that its result must have."""
    trace = get_trace()

    def call(*arguments: Any) -> Term:
        *terms, sort = arguments
        with use_trace(trace):
            return to_term(function(*map(wrap_term, terms)), sort)

    return call


def _convert_value(value: Any) -> Callable[[Sort], Term]:
    return _convert_at_sort(lambda: value)


def _get_names(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters)


def fix_variables(get_reasons: Callable[..., Reasons]) -> DeferredReason:
    """Prove a `for_all` at arbitrary values, one for each parameter of `get_reasons`.

    The premises of the implications around them are assumed.
    """
    return DeferredReason(
        lambda: reasons.Fix(_get_names(get_reasons), convert_callback(get_reasons))
    )


def use_witness(*values: Any) -> list[DeferredReason]:
    """Prove an `exists` at these values, one for each nested quantifier."""

    def convert(value: Any) -> reasons.Reason:
        return reasons.Witness(_convert_value(value))

    return [DeferredReason(partial(convert, value)) for value in values]


def obtain_witness(fact: Reasons, get_reasons: Callable[..., Reasons]) -> DeferredReason:
    """Pass `get_reasons` the values that the existential `fact` provides."""
    return DeferredReason(
        lambda: reasons.Obtain(
            _convert_fact(fact), _get_names(get_reasons), convert_callback(get_reasons)
        )
    )


def specialize_fact(fact: Reasons, *values: Any) -> DeferredReason:
    """The universal `fact` at these values. Its premises there are proved first."""
    return DeferredReason(
        lambda: reasons.Specialization(_convert_fact(fact), list(map(_convert_value, values)))
    )


def unfold_definitions(*definitions: Definition[..., Any]) -> DeferredReason:
    """Replace each call of these definitions by its body, in the goal and in the facts."""
    for each in definitions:
        if not isinstance(each, Definition):
            raise InputError(f"only a @definition can be unfolded, not {each!r}")
    return DeferredReason(lambda: reasons.Unfold([each.logical for each in definitions]))


def rewrite_goal(equation: Reasons, *, reverse: bool = False) -> DeferredReason:
    """Replace each instance of the left side of `equation` in the goal by its right side.

    `equation` may be quantified, or a citation with arguments left out.
    """
    return DeferredReason(lambda: reasons.Rewrite(_convert_fact(equation), reverse))


def cite_axiom(name: str, /, **values: Any) -> DeferredReason:
    """An axiom of `logic/axioms.py` at these values. A variable left out stays quantified."""
    if name not in AXIOMS:
        raise InputError(f"no axiom is named {name!r}")
    sorts = {variable.data: variable.sort for variable in get_axiom_formula(name).variables}
    if unknown := sorted(values.keys() - sorts.keys()):
        raise InputError(f"the axiom {name} has the variables {sorted(sorts)}, and no {unknown[0]}")

    def convert() -> reasons.Reason:
        terms = convert_arguments(list(values.values()), [sorts[each] for each in values])
        return reasons.AxiomInstance(name, dict(zip(values, terms, strict=True)))

    return DeferredReason(convert)


def reindex_sum(
    forward: Callable[[Any], Any],
    backward: Callable[[Any], Any],
    get_reasons: Callable[[Any], Reasons] = lambda member: (),
) -> DeferredReason:
    """Compare two sums, or products, term by term along a bijection from the left one's set to
    the right one's. `backward` is the inverse of `forward`."""
    return DeferredReason(
        lambda: reasons.Reindex(
            _convert_at_sort(forward), _convert_at_sort(backward), convert_callback(get_reasons)
        )
    )


def assume_negation() -> DeferredReason:
    """Assume that the goal is false. The reasons that follow lead to a contradiction."""
    return DeferredReason(reasons.Contradiction)


def apply_extensionality(get_reasons: Callable[[Any], Reasons] = lambda key: ()) -> DeferredReason:
    """Prove two sets equal member by member, or two maps key by key."""
    return DeferredReason(lambda: reasons.Extensionality(convert_callback(get_reasons)))


def apply_mean_value_theorem(
    function: Callable[[Any], Number], low: Number, high: Number
) -> DeferredReason:
    """The fact that `function` has its mean slope at some point between `low` and `high`."""
    sort = build_function_sort(REAL, REAL)
    return DeferredReason(
        lambda: reasons.MeanValue(to_term(function, sort), to_term(low, REAL), to_term(high, REAL))
    )
