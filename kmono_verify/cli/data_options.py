"""The options with which `analyze`, `learn` and `test` read a file."""

import functools
import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from kmono_verify.errors import InputError
lazy from kmono_verify import files
lazy from kmono_verify.files import Data


def _option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, rich_help_panel="Reading the file")


@dataclass
class DataFile:
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV, TSV, .npy, bits, hex, .truth or PLA.")
    ]
    label: Annotated[
        str | None, _option("--label", "COLUMN", "The label. By default the last.")
    ] = None
    ignore: Annotated[list[str] | None, _option("--ignore", "COLUMN", "Leave out. Repeatable.")] = (
        None
    )
    decreasing: Annotated[
        list[str] | None,
        _option("--decreasing", "COLUMN", "The label should fall as this rises. Repeatable."),
    ] = None
    order: Annotated[
        list[str] | None,
        _option("--order", "COLUMN=A<B", 'Named categories, as "size=low<mid<high". Repeatable.'),
    ] = None
    weight: Annotated[str | None, _option("--weight", "COLUMN", "The weight of each row.")] = None
    format: Annotated[
        str | None,
        _option(
            "--format", "NAME", "csv, tsv, npy, bits, hex, truth or pla. By default the suffix."
        ),
    ] = None
    output: Annotated[
        str | None,
        _option("--output", "NAME", "One output of several: its name, or number from 1."),
    ] = None
    index_order: Annotated[
        str | None,
        _option("--index-order", "ORDER", "For bits and hex: lowest-first or highest-first."),
    ] = None
    header: Annotated[
        int | None, _option("--header", "LINE", "The line of the column names, or 0 for none.")
    ] = None
    delimiter: Annotated[
        str | None, _option("--delimiter", "MARK", "A character, tab or space.")
    ] = None
    decimal: Annotated[str | None, _option("--decimal", "MARK", "point or comma.")] = None
    encoding: Annotated[str | None, _option("--encoding", "NAME", "By default UTF-8.")] = None

    def read(self) -> Data:
        options = {name: value for name, value in vars(self).items() if value is not None}
        orders = parse_orders(options.pop("order", None))
        return files.read_data(options.pop("file"), orders=orders, **options)


def takes_data_file(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of `DataFile` in place of the command's first parameter."""
    file, *reading = inspect.signature(DataFile).parameters.values()
    _, *own = inspect.signature(command).parameters.values()
    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (file, *own, *reading)]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        command(DataFile(**{each.name: given.pop(each.name) for each in (file, *reading)}), **given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def parse_orders(options: Iterable[str] | None) -> dict[str, list[str]]:
    """Turn the values of `--order` into the `orders` of `read_data`.

    >>> parse_orders(["size = low < mid < high"])
    {'size': ['low', 'mid', 'high']}
    """
    orders: dict[str, list[str]] = {}
    for option in options or ():
        column, _, chain = (part.strip() for part in option.partition("="))
        # A spaced sign lets a category hold a bare one, as in "<=50K < >50K".
        categories = [name.strip() for name in chain.split(" < " if " < " in chain else "<")]
        if not column or not all(categories):
            raise InputError(f'--order must look like "size=low<mid<high", not {option!r}')
        if column in orders:
            raise InputError(f"--order is given twice for {column!r}")
        orders[column] = categories
    return orders
