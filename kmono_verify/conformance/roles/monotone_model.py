"""The monotone-model role: an estimator that promises non-decreasing predictions."""

import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from kmono_verify.conformance.role import Callback, Message, Options, Role
lazy from kmono_verify.claims.claim import Claim, claim
lazy from kmono_verify.conformance.models.fits import Case, observe
lazy from kmono_verify.conformance.models.search import AwkwardData
lazy from kmono_verify.conformance.targets import Target
lazy from kmono_verify.language.statements import Statement

_SCORES = ("predict_proba", "decision_function")
_MOST_FEATURES = 4
# Any other exception from `fit` is a refusal: libraries have classes of their own for that.
_CRASHES = (ArithmeticError, AttributeError, ImportError, LookupError, NameError, TypeError)


def _checks(target: Target, options: Options) -> Iterator[Claim]:
    def never_decreases(case: Case) -> Statement:
        """Whatever the data, no prediction falls by more than rounding as features rise."""
        return observe(target, case).statement()

    yield claim("monotone-model/one-feature")(never_decreases).check(
        AwkwardData(target, features=range(1, 2), cases=60)
    )
    several = claim("monotone-model/several-features")(never_decreases)
    if features := range(2, min(options.max_d, _MOST_FEATURES) + 1):
        yield several.check(AwkwardData(target, features=features, cases=240))
    else:
        yield several.undecided("max_d allows only one feature")


def _is_classifier(model: Any) -> bool:
    if hasattr(model, "__sklearn_tags__") and (kind := model.__sklearn_tags__().estimator_type):
        return bool(kind == "classifier")
    declared = getattr(model, "_estimator_type", None) == "classifier"
    return declared or any(hasattr(model, name) for name in _SCORES)


def _call(make: Callable[[int], Any], request: Message, _: Callback) -> Message:
    # A model with no seed of its own must fit the same way when a witness is replayed.
    random.seed(0)
    np.random.seed(0)
    model = make(request["n_features"])
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise TypeError(f"it returned a {type(model).__name__}, which lacks fit or predict")
    classifier = _is_classifier(model)
    X, y = np.array(request["X"], float), np.array(request["y"], int if classifier else float)
    try:
        model.fit(X, y)
    except _CRASHES:
        raise
    except Exception as error:
        return {"classifier": classifier, "refused": f"{type(error).__name__}: {error}"}
    if X.tolist() != request["X"] or y.tolist() != request["y"]:
        raise ValueError("fit changed its input")
    answer: Message = {"classifier": classifier}
    for name in ("predict", *_SCORES):
        if hasattr(model, name):
            queries = np.array(request["queries"], float)
            values = np.asarray(getattr(model, name)(queries), float)
            if queries.tolist() != request["queries"]:
                raise ValueError(f"{name} changed its input")
            has_columns = values.ndim == 2 and (name != "predict" or values.shape[1] == 1)
            answer[name] = values[:, -1] if has_columns else values
    return answer


def _reproduction(request: Message) -> str:
    return "\n".join(
        [
            "import numpy as np",
            *(f"{name} = np.array({request[name]})" for name in ("X", "y", "queries")),
            "np.random.seed(0)",
            f"model = target({request['n_features']})",
            "model.fit(X, y)",
            f"for name in {('predict', *_SCORES)}:",
            "    if hasattr(model, name):",
            "        print(name, getattr(model, name)(queries))",
        ]
    )


ROLE = Role(
    signature="(n_features) -> an unfitted estimator that promises non-decreasing predictions",
    checks=_checks,
    call=_call,
    reproduction=_reproduction,
)
