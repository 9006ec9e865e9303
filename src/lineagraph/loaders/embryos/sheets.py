"""A sample sheet of embryos, as the options of each file."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from lineagraph.loaders.embryos.conditions import nearly_controls
from lineagraph.loaders.embryos.formats import embryo_formats
from lineagraph.loaders.tables import files
from lineagraph.loaders.tables.labels import adopt_headers, is_placeholder
from lineagraph.loaders.tables.sheets import SampleSheet
from lineagraph.model.embryos import EmbryoOptions

_NAMES = ("embryo", "dataset")
_OPTIONAL = ("perturbed_gene", "reporter", "species")
_LABELS = ("batch", "strain")
_SCALES = {"minutes_per_frame": ["minute"], "microns_per_pixel": ["micron"], "microns_per_plane": ["micron"]}
_CURATED = ("curated_until", "curated_till", "curated_to", "curated_up_to", "curated_through", "last_curated_frame")


def read_sheet(path: Path, defaults: EmbryoOptions, reserved: Collection[str]) -> list[tuple[Path, EmbryoOptions]]:
    sheet = SampleSheet(path)
    curated = _CURATED[:1] if sheet.table.find(_CURATED[0]) else _CURATED
    known = [*_NAMES, *_OPTIONAL, *_LABELS, *_SCALES, *curated, "condition", "control", "format"]
    adopt_headers(sheet.table, known, _SCALES | {name: ["frame"] for name in curated})
    cut = sheet.table.find(*curated) or curated[0]
    columns: dict[str, list[Any]] = {
        **{name: sheet.text(name) for name in _NAMES},
        **{name: [None if is_placeholder(text or "") else text for text in sheet.text(name)] for name in _OPTIONAL},
        **{name: sheet.positive_numbers(name) for name in _SCALES},
        "condition": _conditions(sheet),
        "control": sheet.flags("control"),
        "format": [_format(sheet, row, text) for row, text in enumerate(sheet.text("format"))],
        "curated_until": [_frame(sheet, row, n) for row, n in enumerate(sheet.positive_numbers(cut))],
    }
    labels = {name: sheet.text(name) for name in _LABELS}
    extras = sheet.extras([*columns, *labels, cut], reserved)
    defaults = replace(defaults, dataset=defaults.dataset or files.unpacked_name(path).stem)
    rows = []
    for row, file in enumerate(sheet.files()):
        given = {name: values[row] for name, values in columns.items() if values[row] is not None}
        extra = extras[row] | {name: text for name, values in labels.items() if (text := values[row])}
        rows.append((file, replace(defaults, extra=defaults.extra | extra, **given)))
    return rows


def _conditions(sheet: SampleSheet) -> list[str | None]:
    """Spellings that differ only in case or spacing are one condition, under the commonest."""
    texts = [text if text and re.search(r"\w", text) else None for text in sheet.text("condition")]
    keys = {text: "".join(text.casefold().split()) for text, _ in Counter(filter(None, texts)).most_common()}
    spellings = {key: text for text, key in reversed(keys.items())}
    for row, (text, control) in enumerate(zip(texts, sheet.flags("control"), strict=True)):
        if text and control is None and (problem := nearly_controls(text)):
            raise sheet.table.error(problem, row)
    table, last = sheet.table, texts[-1] or ""
    may_be_cut = table.ends_mid_line and table.rows[-1][-1].strip() == last and texts.count(last) == 1
    if may_be_cut and (whole := next((text for text in keys if re.match(rf"{re.escape(last)}[^\W\d]", text)), None)):
        raise table.error(f"ends in {last!r}. Is that {whole!r}, cut short? If not, end the line.", len(table) - 1)
    return [text and spellings[keys[text]] for text in texts]


def _format(sheet: SampleSheet, row: int, text: str | None) -> str | None:
    if text is not None and text.casefold() not in embryo_formats():
        raise sheet.table.error(f"format is {text!r}; give one of {', '.join(embryo_formats())}.", row)
    return text and text.casefold()


def _frame(sheet: SampleSheet, row: int, number: float | None) -> int | None:
    if number is not None and not number.is_integer():
        raise sheet.table.error(f"curated_until is {number:g}; give a whole frame.", row)
    return None if number is None else int(number)
