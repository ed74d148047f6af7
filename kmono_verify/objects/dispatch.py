"""The measures that `kmono_verify` exports, each of which takes a table or a `Function`."""

import functools
from collections.abc import Callable
from typing import Any, Protocol, cast, overload

from kmono_verify import fourier, objects, order
from kmono_verify.language.values import MeasurementProxy
from kmono_verify.objects.functions import Function, SymbolicFunction


class _Measure[**Parameters, Result](Protocol):
    @overload
    def __call__(self, f: Function, /, *args: Any, **kwargs: Any) -> Any: ...
    @overload
    def __call__(self, *args: Parameters.args, **kwargs: Parameters.kwargs) -> Result: ...


def _accept_functions[**Parameters, Result](
    on_table: Callable[Parameters, Result],
) -> _Measure[Parameters, Result]:
    @functools.wraps(on_table)
    def measure(*args: Any, **kwargs: Any) -> Any:
        if args and isinstance(args[0], Function | SymbolicFunction | MeasurementProxy):
            return getattr(objects, on_table.__name__)(*args, **kwargs)
        return on_table(*args, **kwargs)

    measure.__module__ = __name__  # so that it is pickled by this name
    return cast(Any, measure)  # type: ignore[no-any-return]


alternation = _accept_functions(order.alternation)
is_k_monotone = _accept_functions(order.is_k_monotone)
distance = _accept_functions(order.distance)
degree = _accept_functions(fourier.degree)
influences = _accept_functions(fourier.influences)
total_influence = _accept_functions(fourier.total_influence)
weight_by_level = _accept_functions(fourier.weight_by_level)
