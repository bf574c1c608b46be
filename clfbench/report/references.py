"""The works that a document may cite: those in references.bib, and the public datasets."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Reference:
    """A dataset's source, in plain text."""

    key: str
    title: str
    citation: str  # its donors, its title and its publisher, or else free text
    doi: str | None


@cache
def works() -> dict[str, str]:
    """Return the entries of references.bib by their keys."""
    text = files(__package__).joinpath("references.bib").read_text("utf-8")
    return {found[1]: found[0] for found in re.finditer(r"(?ms)^@\w+{(\w+),$.*?^}\n", text)}


def with_citations(
    text: str, plain: Callable[[str], str] = str, cited: Callable[[str], str] = lambda key: ""
) -> str:
    """Pass each [@key] through `cited`, which by default drops it, and the rest through `plain`."""
    pieces = re.split(rf" ?\[@({'|'.join(works())})\]", text)
    return "".join(cited(piece) if at % 2 else plain(piece) for at, piece in enumerate(pieces))
