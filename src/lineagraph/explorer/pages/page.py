"""What a page is made of."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from markupsafe import Markup

from lineagraph.explorer.names import Names
from lineagraph.explorer.snapshot import Reading, Snapshot
from lineagraph.model.errors import UsageError
from lineagraph.model.wording import messages_diverted
from lineagraph.views.panels.panel import Panel, View, templates
from lineagraph.workflows.report.filling import filled
from lineagraph.workflows.report.shared import Data, Reader

TEMPLATES = templates("lineagraph.explorer", "templates")

# A panel shows these in its own way.
_SHOWN_OTHERWISE = re.compile(r"Using the |The .* is stale\. |.*`total` counts them")


@dataclass(frozen=True)
class Visit:
    """`query` is that of the address, without the settings of single panels."""

    graph: Snapshot
    names: Names
    query: Mapping[str, str]
    write: bool


@dataclass(frozen=True)
class Part:
    """`read` gives its widget's data or finished content, or None if the graph lacks what it needs.

    If its panel has an analysis, `read` is a report's `Reader`. An `optional` part is left out where it is missing.
    One that is `asked` runs on a connection of its own, only when the browser wants it, and can be cancelled.
    """

    panel: Panel
    read: Callable[[Reading], Data | Markup | None] | Reader
    optional: bool = False
    asked: bool = False

    def fill(self, store: Reading) -> Panel:
        read: Any = self.read
        with messages_diverted() as messages:
            try:
                if self.panel.analysis:
                    return filled(store, read, self.panel, store.graph.runs)
                found = read(store)
            except UsageError as error:
                if self.asked:
                    raise
                return replace(self.panel, empty=str(error), command=None)
        if found is None:
            return self.panel
        remarks = [message for message in dict.fromkeys(messages) if not _SHOWN_OTHERWISE.match(message)]
        data, content = ({}, found) if isinstance(found, Markup) else (found, None)
        return replace(self.panel, views=[View("", data, store.runs_read(), [], store.take(), remarks, content)])


@dataclass(frozen=True)
class Page:
    """`top` is finished content above the parts. Its genes are those of `species`, and its clades of `tree`."""

    title: str
    kind: str = ""
    parts: Sequence[Part] = ()
    subtitle: Markup | str = ""
    top: Markup | str = ""
    species: str | None = None
    tree: str | None = None


def render(template: str, /, **values: Any) -> Markup:
    return Markup(TEMPLATES.get_template(f"{template}.html.j2").render(**values))
