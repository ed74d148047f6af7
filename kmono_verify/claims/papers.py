"""A paper, and the inventory of its numbered items."""

from collections.abc import Mapping
from typing import Literal

from kmono_verify.claims.declarations import declare
from kmono_verify.errors import InputError

ItemKind = Literal["definition", "restatement", "assertion"]


def item_of(id: str) -> str:
    """The numbered item below which a claim hangs."""
    return "/".join(id.split("/")[:2])


class Paper:
    """A claim whose id begins `prefix/` must be one of `items`, or hang below one.

    Lists of items are names with spaces between them. An item is an assertion unless it is among
    the `definitions` or `restatements`. `conventions` says how its statements are read, and
    `withdrawn` what became of each claim for which an earlier report holds a certificate.
    """

    def __init__(
        self,
        prefix: str,
        *,
        authors: str,
        title: str,
        published: str,
        items: str,
        definitions: str = "",
        restatements: str = "",
        main_results: str = "",
        conventions: str = "",
        withdrawn: Mapping[str, str] = frozendict(),
    ) -> None:
        def ids(names: str) -> list[str]:
            return [f"{prefix}/{name}" for name in names.split()]

        if unknown := set(f"{definitions} {restatements} {main_results}".split()) - {
            *items.split()
        }:
            raise InputError(f"{', '.join(sorted(unknown))} must be among the paper's items")
        self.prefix, self.authors, self.title, self.published = prefix, authors, title, published
        self.main_results, self.conventions = ids(main_results), " ".join(conventions.split())
        self.withdrawn = {f"{prefix}/{name}": reason for name, reason in withdrawn.items()}
        self.inventory: Mapping[str, ItemKind] = {
            **dict.fromkeys(ids(items), "assertion"),
            **dict.fromkeys(ids(definitions), "definition"),
            **dict.fromkeys(ids(restatements), "restatement"),
        }
        declare(self)
