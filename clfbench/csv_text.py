"""Users' text in a CSV cell: a leading apostrophe stops a spreadsheet from running it."""

import re

# Numbers and a lone sign are harmless, so the labels -1, +1, + and - stay as they are. Apostrophes
# already there count too, which makes the change reversible.
_FORMULA = re.compile(r"'*(?![-+](\d*\.?\d+([eE][-+]?\d+)?)?\Z)[-+=@\t\r]")


def inert(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def original(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
