"""`kmono test`."""

from typing import Annotated, Any

import typer

from kmono_verify.cli import sampling
from kmono_verify.cli.data_options import DataFile, takes_data_file
from kmono_verify.cli.sampling import count
lazy from kmono_verify.algorithms.sample_testing import SampleFindings, run_testers
lazy from kmono_verify.files import Data

Part = tuple[dict[str, Any], str]  # for JSON, and in words


@takes_data_file
def run(
    source: DataFile,
    k: sampling.K = 1,
    eps: Annotated[float, typer.Option(help="Far means that this share must change.")] = 0.1,
    delta: sampling.Delta = 0.05,
    seed: sampling.Seed = 0,
    as_json: sampling.AsJson = False,
) -> None:
    """Test whether your rows come from a k-monotone function, or from one far from that."""
    data = sampling.checked_data(source, k=k, seed=seed, eps=eps, delta=delta)

    found = run_testers(
        data.X, data.y, k, eps=eps, delta=delta, seed=seed, is_truth_table=data.is_truth_table
    )
    shape = "monotone" if k == 1 else f"{k}-monotone"
    confidence = f"with {100 - 100 * delta:.10g}% confidence"
    one_sided, one_sided_text = _one_sided(data, found, shape, eps, confidence)
    by_learning, by_learning_text = _by_learning(data, found, shape, eps, confidence)
    conclusion, conclusion_text = _conclusion(found, one_sided, by_learning, shape, eps)
    conflict = sampling.places(data, found.conflict)
    paragraphs = [
        f"{source.file}: {count(len(data.y), 'row')}, {count(found.points, 'distinct point')}, "
        f"{count(data.d, 'feature')}, label {data.label}."
    ]
    if data.weights is not None:
        paragraphs.append("The weights are not used: a tester takes each row as one draw.")
    if conflict:
        paragraphs.append(
            f"Equal rows have different labels at {count(found.conflicting_points, 'point')}, as "
            f"on lines {conflict[0]} and {conflict[1]}. So no function fits the rows: the labels "
            "are noisy, or a feature is missing. Noise alone can make a violating chain. The "
            "one-sided tester was given the first row of each point, and the other all rows."
        )
    result = {
        "rows": len(data.y),
        "points": found.points,
        "k": k,
        "eps": eps,
        "confidence": 1 - delta,
        "seed": seed,
        "conclusion": conclusion,
        "conflicts": {"points": found.conflicting_points, "lines": conflict},
        "one_sided": one_sided,
        "by_learning": by_learning,
    }
    paragraphs += [one_sided_text, by_learning_text, f"Conclusion: {conclusion_text}"]
    sampling.print_result(result, paragraphs, as_json=as_json)


def _one_sided(data: Data, found: SampleFindings, shape: str, eps: float, sure: str) -> Part:
    place, size = "index" if data.is_truth_table else "line", found.one_sided_size
    chain = [
        {place: at, "label": data.label_text(data.y[row])}
        for at, row in zip(sampling.places(data, found.chain), found.chain, strict=True)
    ]
    grid = f"the grid of the values seen ({count(found.grid_points, 'point')})"
    if chain:
        verdict = "rejected"
        text = (
            f"One-sided tester: rejects. No {shape} function has this chain, in which each point\n"
            "lies above the one before it. That needs no assumption on the distribution."
        ) + "".join(f"\n  {place} {link[place]}: {data.label} = {link['label']}" for link in chain)
    elif found.conflict:
        verdict = "inconclusive"
        text = "One-sided tester: no violating chain, but its guarantee is for noiseless labels."
    elif data.is_truth_table:
        verdict = "accepted"
        text = f"One-sided tester: accepts. It saw every point, so the function is {shape}."
    elif found.points == found.grid_points:
        verdict = "accepted"
        text = (
            f"One-sided tester: accepts. The rows cover {grid}, and are {shape} on it. That says "
            "nothing of other values."
        )
    elif size == 0:
        verdict = "inconclusive"
        text = f"One-sided tester: {grid} is too small to hold a violating chain."
    elif size is not None and len(data.y) >= size:
        verdict = "accepted"
        text = (
            f"One-sided tester: accepts. If the rows are independent and uniform on {grid}, then "
            f"{count(size, 'row')} catch a function that is {eps:g}-far from {shape}, {sure}."
        )
    else:
        verdict = "inconclusive"
        needed = "too many rows to count" if size is None else count(size, "row")
        text = (
            "One-sided tester: no violating chain, but the sample is too small for that to be a "
            f"guarantee. Even for uniform rows on {grid}, its bound asks for {needed}."
        )
    result = {"verdict": verdict, "chain": chain, "rows_needed": size}
    return result, text


def _by_learning(data: Data, found: SampleFindings, shape: str, eps: float, sure: str) -> Part:
    test, least = found.by_learning, found.by_learning_size
    if test is None:
        result = {"verdict": "inconclusive", "least_rows": least}
        return result, "Testing by learning: not run, since it needs at least two rows."
    source = "the rows' own distribution, if they are independent draws from it"
    noun = "row"
    if data.is_truth_table:
        source, noun = "the uniform distribution, from which it drew", "random point"
    error = float(test.estimated_distance)
    text = (
        f"Testing by learning: {'accepts' if test.accepted else 'does not accept'}. The best "
        f"{shape} fit to {count(test.learning_samples, noun)} errs on {error:.1%} of the other "
        f"{test.testing_samples:,}. "
    )
    if test.accepted:
        text += f"So, {sure}, the distance to {shape} is below {eps:g} under {source}."
    elif test.samples < least:
        text += f"The sample is too small: accepting takes at least {count(least, 'row')}."
    else:
        text += (
            f"That does not show the distance to be {eps:g} or more, since the sample may be too "
            "small to learn from."
        )
    verdicts = {True: "accepted", False: "not accepted", None: "inconclusive"}
    return {
        "verdict": verdicts[test.accepted],
        "error": error,
        "learning_rows": test.learning_samples,
        "testing_rows": test.testing_samples,
        "least_rows": least,
    }, text


def _conclusion(
    found: SampleFindings,
    one_sided: dict[str, Any],
    by_learning: dict[str, Any],
    shape: str,
    eps: float,
) -> tuple[str, str]:
    is_violated = bool(found.chain or found.conflict)
    if by_learning["verdict"] == "accepted" and is_violated:
        return "violated but close", f"not exactly {shape}, but within {eps:g} of it."
    if is_violated:
        return "violated", (
            f"no {shape} function fits the rows. The testers do not say how far they are from "
            "one; kmono analyze gives the exact distance."
        )
    if one_sided["verdict"] == "accepted" and found.points == found.grid_points:
        return "holds", f"{shape} on the whole grid of the values seen."
    if "accepted" in (one_sided["verdict"], by_learning["verdict"]):
        return "close", f"no violation, and within {eps:g} of {shape} on the assumption above."
    return (
        "inconclusive",
        "no violation was seen, but the sample is too small to conclude anything.",
    )
