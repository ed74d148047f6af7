"""The names of bound variables. A term has none, so the tracer records them apart."""

from weakref import WeakKeyDictionary

from kmono_verify.logic.terms import Term

# From the shape of a lambda to the name that its author gave to its variable.
type BinderNames = dict[int, str]

_shapes: WeakKeyDictionary[Term, int] = WeakKeyDictionary()


def get_shape(term: Term) -> int:
    """A hash that ignores which variable stands where, so that binding one does not change it."""
    if term.operator in ("variable", "bound"):
        return 0
    if term not in _shapes:
        _shapes[term] = hash((term.operator, term.data, *map(get_shape, term.arguments)))
    return _shapes[term]
