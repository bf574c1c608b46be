"""Any text as LaTeX that prints it, and runs none of it."""

import re
import unicodedata

from clfbench.user_text import printable

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψω"
} | {"Γ": "Gamma", "Δ": "Delta", "Θ": "Theta", "Λ": "Lambda", "Σ": "Sigma", "Ω": "Omega"}
_SIGNS = {"±": "pm", "×": "times", "≤": "leq", "≥": "geq", "≈": "approx", "∈": "in"}
_ESCAPES = str.maketrans(
    {
        **{char: f"\\{char}" for char in "&%$#_{}"},
        **{char: f"{{{char}}}" for char in "[]*`"},  # after \\ or ! these would be commands
        **{char: f"$\\{name}$" for char, name in (_GREEK | _SIGNS).items()},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
        "…": r"\dots{}",
    }
)
_RAISED, _LEVEL = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-"
# The letters and signs that pdfLaTeX has in the T1 and TS1 encodings.
_IN_T1 = {*map(chr, range(0x180)), *"–—‘’“”€"} - {*"ĦħĸĿŀŉŦŧſ"}


def escaped(text: str) -> str:
    text = printable(unicodedata.normalize("NFC", text)).translate(_ESCAPES)
    text = re.sub(r"([-,'])(?=\1)", r"\1{}", text)  # doubled, each would be another sign
    text = re.sub(r"(?<![^ (])-(?=[\d ]|$)", "$-$", text)
    level = str.maketrans(_RAISED, _LEVEL)
    return re.sub(f"[{_RAISED}]+", lambda power: f"$^{{{power[0].translate(level)}}}$", text)


def beyond_pdflatex(source: str) -> list[str]:
    """Return the characters of this LaTeX that pdfLaTeX has no glyph for."""
    return sorted(set(source) - _IN_T1)


def slug(name: str) -> str:
    """Return what of a name is safe in a label and in a file's name. It may be empty."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", plain.lower()))[:60].strip("-")
