"""Several quantifiers at once."""

from collections.abc import Callable
from functools import partial
from typing import Any

import kmono_verify as kv

type Quantifier = Callable[[Callable[..., Any]], kv.Formula]


def for_all_of(**domains: Any) -> Quantifier:
    """`for_all_of(a=A, b=B)(lambda a, b: ...)` binds a in A, and then b in B."""
    return partial(_quantify, kv.for_all, domains, {})


def exists_of(**domains: Any) -> Quantifier:
    """As `for_all_of`, with `exists`."""
    return partial(_quantify, kv.exists, domains, {})


def _quantify(binder: Any, domains: dict[str, Any], values: dict[str, Any], predicate: Any) -> Any:
    if len(values) == len(domains):
        return predicate(**values)
    name = list(domains)[len(values)]

    def bind(value: Any) -> Any:
        return _quantify(binder, domains, {**values, name: value}, predicate)

    # A binder names its variable after the parameter of its function.
    bind.__code__ = bind.__code__.replace(co_varnames=(name,))
    return binder(domains[name], bind)
