"""A document as one HTML page that needs no network and runs no script."""

import jinja2

from clfbench import __version__
from clfbench.report.document import Document, note_text
from clfbench.report.figures.style import image_address
from clfbench.report.references import with_citations
from clfbench.user_text import printable


def render_html(document: Document) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "printable": printable,
        "kind": lambda block: type(block).__name__,
        "note_text": note_text,
        "without_citations": with_citations,
        "image_address": image_address,
    }
    return templates.get_template("report.html").render(document=document, version=__version__)
