"""The page that holds every panel."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from lineagraph.views.panels.panel import Panel, pack_shared, script, style, templates


def render_report(sections: Mapping[str, Sequence[Panel]], shared: Mapping[str, Any], **heading: Any) -> str:
    """The whole page. Its content security policy lets no request out, and runs no script but its own."""
    environment = templates(__package__)
    environment.filters["digest"] = _digest
    return environment.get_template("report.html.j2").render(
        heading=heading,
        sections=sections,
        shared=pack_shared(shared),
        style=style(__package__, "report.css"),
        script=script(__package__, ("host", "search", "main")),
    )


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
