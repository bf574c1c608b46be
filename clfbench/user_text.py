"""Users' text, made safe for a terminal or for a cell of a CSV file."""

import re

# Control codes, line separators, the codes that override the direction of text, and surrogates.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# A spreadsheet takes a cell that starts with =, +, - or @ for a formula. These cannot compute
# anything, and are common labels: signs alone, a signed number, and a sign before a plain word.
_HARMLESS = r"[-+=@/]+|[-+](\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?%?|[-+] ?[^\W\d]+"
# Apostrophes that are there already count too, which lets `original` undo `inert`.
_FORMULA = re.compile(rf"'*(?!({_HARMLESS})\Z)\s*[-+=@]")


def printable(text: str, keep: str = "") -> str:
    """Spell out the control characters, but for those in `keep`."""
    return _CONTROL.sub(lambda found: found[0] if found[0] in keep else repr(found[0])[1:-1], text)


def inert(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run."""
    return f"'{text}" if _FORMULA.match(text) else text


def original(cell: str) -> str:
    """Undo `inert`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
