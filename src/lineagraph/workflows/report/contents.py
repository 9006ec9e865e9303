"""The report's table of contents: each panel, and the function that fills it."""

import tomllib
from pathlib import Path
from pkgutil import resolve_name

from lineagraph.model.jobs.catalog import analyses_in_order
from lineagraph.views.panels.panel import Panel
from lineagraph.workflows.report.shared import Reader
from lineagraph.workflows.report.tables import result_table


def sections() -> dict[str, list[tuple[Reader, Panel]]]:
    declared = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    found = {
        title: [(resolve_name(f"{__package__}.{line.pop('read')}"), Panel(id, **line)) for id, line in lines.items()]
        for title, lines in declared.items()
    }
    for name, each in analyses_in_order().items():
        if each.panel:
            read, about = result_table(each.panel)
            found["More results"].append((read, Panel(name, name.capitalize(), about, analysis=name)))
    return found
