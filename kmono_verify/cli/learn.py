"""`kmono learn`."""

from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from kmono_verify.cli import sampling
from kmono_verify.cli.data_options import DataFile, takes_data_file
from kmono_verify.cli.sampling import count
from kmono_verify.errors import InputError, require_integer, require_share
lazy from kmono_verify import files
lazy from kmono_verify.algorithms.holdout import HeldOut, Score, hold_out
lazy from kmono_verify.algorithms.tabular import table_learner
lazy from kmono_verify.files import Data


class Name(StrEnum):
    PROPER = "proper"
    LOW_DEGREE = "low-degree"
    THRESHOLDING = "thresholding"
    VOTES = "votes"
    PRODUCT = "product"


_TAKEN_BY = {"k": (Name.PROPER, Name.PRODUCT), "degree": (Name.LOW_DEGREE, Name.THRESHOLDING)}


@takes_data_file
def run(
    source: DataFile,
    context: typer.Context,
    learner: Annotated[
        Name, typer.Option(help="proper is the k-monotone function with the fewest mistakes.")
    ] = Name.PROPER,
    k: sampling.K = 1,
    degree: Annotated[int, typer.Option(help="For low-degree and thresholding.")] = 2,
    holdout: Annotated[float, typer.Option(help="The share of rows held out.")] = 0.25,
    eps: Annotated[float, typer.Option(help="The error for the theorem's sample size.")] = 0.1,
    delta: sampling.Delta = 0.05,
    seed: sampling.Seed = 0,
    predict: Annotated[
        Path | None, typer.Option(metavar="SECOND", help="Refit on all rows, and label this file.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file for SECOND with its labels.")
    ] = None,
    as_json: sampling.AsJson = False,
) -> None:
    """Fit a reference learner to your data, and measure its error on rows held out."""
    require_share("--holdout", holdout)
    require_integer("--degree", degree, 1)
    for option, takers in _TAKEN_BY.items():
        origin = context.get_parameter_source(option)
        if learner not in takers and origin is not None and origin.name != "DEFAULT":
            raise InputError(f"--{option} is for --learner {' or '.join(takers)}, not {learner}")
    _check_out(out, predict)
    data = sampling.checked_data(source, k=k, seed=seed, eps=eps, delta=delta)
    second = predict and sampling.with_notes(files.read_features(predict, like=data))

    X, y, weights = data.X, data.y, data.weights
    model = table_learner(learner, X, y, k=k, degree=degree, eps=eps, delta=delta, seed=seed)
    held = hold_out(model, X, y, weights, share=holdout, delta=delta, seed=seed)
    size = model.sample_size(eps=eps, delta=delta)
    reached = size is not None and held.training_rows >= size
    setting = {name: context.params[name] for name in _TAKEN_BY if learner in _TAKEN_BY[name]}
    result: dict[str, Any] = {
        "rows": len(y),
        "name": learner,
        **setting,
        "seed": seed,
        "confidence": 1 - delta,
        **asdict(held),
        "theorem": {"eps": eps, "promise": model.promise, "rows": size, "reached": reached},
    }
    paragraphs = [
        f"{source.file}: {count(len(y), 'row')}, {count(data.d, 'feature')}, "
        f"label {data.label}. The {learner} learner"
        f"{''.join(f' at {name} = {value}' for name, value in setting.items())} "
        f"was fitted on {count(held.training_rows, 'row')}, with {held.held_out_rows:,} held out.",
        _table(held, delta, is_numeric=len(model.labels) > 2 and data.label not in data.orders),
        _caveats(data, held, len(model.labels)),
        f"The theorem's sample size is {'reached' if reached else 'not reached'}: it takes "
        f"{'too many rows to count' if size is None else count(size, 'row')} to promise "
        f"{model.promise}.{'' if reached else ' The held-out error does not depend on it.'}",
    ]
    if second:
        guesses = model.fit_predict(X, y, weights, second.X)
        if out:
            files.write_labels(second, guesses, out)
            result["out"] = str(out)
            paragraphs.append(f"Refitted on all rows, and wrote the predictions to {out}.")
        else:
            texts = result["predictions"] = [data.label_text(each) for each in guesses.tolist()]
            place = "index" if second.is_truth_table else "line"
            places = sampling.places(second, range(len(texts)))
            listing = "".join(f"\n{at}\t{text}" for at, text in zip(places, texts, strict=True))
            paragraphs.append(
                f"Predictions for {predict}, refitted on all rows:\n{place}\t{data.label}{listing}"
            )
    sampling.print_result(result, paragraphs, as_json=as_json)


def _check_out(out: Path | None, predict: Path | None) -> None:
    """Refuse before the fit what would otherwise fail after it."""
    if out and not predict:
        raise InputError("--out writes predictions, so it needs --predict SECOND")
    if out and out.exists():
        raise InputError(f"{out} exists and is never overwritten: choose another name")
    if out and not out.parent.is_dir():
        raise InputError(f"cannot write {out}: there is no folder {out.parent}")


def _table(held: HeldOut, delta: float, *, is_numeric: bool) -> str:
    def cells(score: Score) -> dict[str, str]:
        row = {
            "mistakes": f"{score.mistakes:,}",
            "error": f"{score.error:.1%}",
            f"exact {100 - 100 * delta:.10g}% interval": "{:.1%} to {:.1%}".format(*score.interval),
        }
        if score.weighted_error is not None:
            row["weighted"] = f"{score.weighted_error:.1%}"
        if is_numeric:
            row["mean absolute error"] = f"{score.mean_absolute_error:.4g}"
        return row

    ours, constant = cells(held.learner), cells(held.baseline)
    rows = [["held out", *ours], ["learner", *ours.values()], ["constant", *constant.values()]]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows)


def _caveats(data: Data, held: HeldOut, labels: int) -> str:
    if held.learner.interval[1] < held.baseline.interval[0]:
        text = "The learner makes fewer mistakes than a constant."
    elif held.baseline.interval[1] < held.learner.interval[0]:
        text = "The learner makes more mistakes than a constant."
    else:
        text = "The intervals overlap, so they do not tell the learner from a constant."
    if data.is_truth_table:
        text += " The error is exact for the points held out; an interval treats them as draws."
    else:
        text += " An interval is for a new row, if all rows are independent draws from one source."
    if data.weights is not None:
        text += " It counts each row once, whatever its weight; rows of weight 0 take no part."
    if labels > max(2, len(data.y) // 2) and data.label not in data.orders:
        text += " Most labels differ, and any miss is a mistake: go by the mean absolute error."
        if held.learner.mean_absolute_error >= held.baseline.mean_absolute_error:
            text += " By that, the learner is no better than a constant."
    return text
