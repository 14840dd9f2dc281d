"""The report as one HTML page that loads nothing. Its one script only filters a table."""

import base64
import hashlib
import io
from importlib.resources import files

import jinja2

from reprise_analysis.render.document import Document


def html_page(document: Document) -> bytes:
    folder = files("reprise_analysis.render")
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    template = environment.from_string((folder / "report.html.j2").read_text(encoding="utf-8"))
    style = (folder / "report.css").read_text(encoding="utf-8")
    script = (folder / "filter.js").read_text(encoding="utf-8")
    digest = hashlib.sha256(script.encode()).digest()
    # Joining the pieces as text would hold each of them until the end.
    page = io.BytesIO()
    stream = template.stream(document=document, style=style, script=script, digest=digest)
    stream.dump(page, "utf-8", "replace")
    return page.getvalue()
