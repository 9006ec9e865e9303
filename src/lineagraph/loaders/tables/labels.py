"""What people mean by a header or a row's label: its unit, a known name spelled otherwise, a summary, or nothing."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

import numpy as np

from lineagraph.loaders.tables import numbers
from lineagraph.loaders.tables.reader import Table, column_key
from lineagraph.loaders.tables.rows import Recognizer

# Each unit's size in microns or in minutes.
LENGTHS = {"nanometer": 0.001, "micron": 1.0, "millimeter": 1000.0}
DURATIONS = {"second": 1 / 60, "minute": 1.0, "hour": 60.0}

_UNIT_SPELLINGS = {
    "nanometer": "nm nanometre",
    "micron": "um \N{GREEK SMALL LETTER MU}m micrometer micrometre",
    "millimeter": "mm millimetre",
    "second": "s sec",
    "minute": "min",
    "hour": "h hr",
    "frame": "timepoint tp",
    "pixel": "px pix voxel",
    "plane": "slice",
}
_UNITS = {word: unit for unit, words in _UNIT_SPELLINGS.items() for word in (unit, *words.split())}
_BRACKETS = re.compile(r"(.*\S)\s*[(\[]([^()\[\]]*)[)\]]")
_ONE_LETTER = re.compile(r"(?<![^_]).(?![^_])")  # a word of its own, as in position_x
_STATISTIC = (
    "mean|average|avg|median|sd|std|stdev|stddev|st_dev|std_dev|std_err|stderr|standard_deviation|standard_error|"
    "sem|variance|total|sum|minimum|maximum"
)
# These are also parts of names, such as the gene max-1 or the strain N2, and so count only on their own.
_SHORT_STATISTIC = (
    "n|ave|stdv|sdev|z_?score|se|cv|var|min|max|count|range|iqr|ci|95_ci|s_d|s_e|s_e_m|n_obs|n_embryos|n_cells|p_value"
)
_SUMMARY = re.compile(
    rf"(.*_)?({_STATISTIC})s?(_\D.*)?|((wt|control|mutant)_)?({_SHORT_STATISTIC})(_(wt|control|mutant))?"
)


def is_placeholder(text: str) -> bool:
    """True for what people and programs write where there is no value, such as NA, - or ?."""
    return text.strip().casefold() in numbers.MISSING


def is_summary(label: str) -> bool:
    """True for the label of a row or column that sums up the others.

    >>> [is_summary(label) for label in ("WT mean", "St. Dev.", "n", "meanWT", "N2", "max-1", "sem-4")]
    [True, True, True, True, False, False, False]
    """
    key = column_key(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", label))
    if re.search(r"[a-z]-\d|\d{6}", label, re.IGNORECASE):  # a gene or a date: someone's sample
        return False
    return any(_SUMMARY.fullmatch(spelling) for spelling in (key, column_key(label), split_unit(label)[0]))


@lru_cache(maxsize=4096)
def _words(text: str) -> tuple[str, ...]:
    """Singular, with each unit in one spelling, and without the words that only join others."""
    words = column_key(unicodedata.normalize("NFKC", text)).split("_")
    singular = (word.removesuffix("s") if len(word) > 2 else word for word in words if word not in ("per", "in", ""))
    return tuple(_UNITS.get(word, word) for word in singular)


@lru_cache(maxsize=4096)
def split_unit(header: str) -> tuple[str, str | None]:
    """A header's key without its unit or its remark in brackets, and that unit or remark.

    >>> split_unit("X (um)"), split_unit("time_min"), split_unit("cell")
    (('x', 'micron'), ('time', 'minute'), ('cell', None))
    """
    if match := _BRACKETS.fullmatch(header.strip()):
        return column_key(match[1]), " ".join(_words(match[2])) or None
    name, _, last = column_key(header).rpartition("_")
    if name and (unit := _UNITS.get("".join(_words(last)))):
        return name.removesuffix("_in"), unit
    return column_key(header), None


def unit_named(text: str) -> str:
    """A unit in the spelling of LENGTHS and DURATIONS, or "pixel", "plane" or "frame". Other words stay."""
    return " ".join(_words(text))


def same_words(text: str, known: Iterable[str]) -> str | None:
    """The one of `known` that differs from `text` only in case, spacing, plurals or the spelling of a unit."""
    return _by_words(tuple(known)).get("".join(_words(text)))


@lru_cache(maxsize=256)
def _by_words(known: tuple[str, ...]) -> dict[str, str]:
    return {joined: name for name in reversed(known) for joined in ("".join(_words(name)), name.replace("_", ""))}


def near_miss(text: str, known: Iterable[str]) -> str | None:
    """The one of `known` that `text` looks like a slip for. Other words, such as stain for strain, are none.

    >>> near_miss("conditon", ["condition"]), near_miss("hatch", ["batch"])
    ('condition', None)
    """
    typed = column_key(text).replace("_", "")
    for name in known:
        meant = column_key(name).replace("_", "")
        if (
            typed.rstrip("0123456789") == meant
            or typed == meant
            or typed[:1] != meant[:1]
            or (typed.endswith("ed") and not meant.endswith("ed"))
        ):
            continue
        if _ONE_LETTER.sub("_", column_key(text)) == _ONE_LETTER.sub("_", column_key(name)):
            continue
        # One other letter makes another word of a short name, but letters that changed places seldom do.
        slips = 2 if len(meant) > 10 else int(len(meant) > 6 or (len(meant) > 3 and sorted(typed) == sorted(meant)))
        if _within(typed, meant, slips):
            return name
    return None


def _within(typed: str, meant: str, slips: int) -> bool:
    """Whether that many letters that were added, dropped, changed or swapped with the next explain the difference."""
    if slips == 0 or abs(len(typed) - len(meant)) > slips or typed == meant:
        return typed == meant
    start = next((i for i, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), min(len(typed), len(meant)))
    typed, meant = typed[start:], meant[start:]
    skips = [(1, 0), (0, 1), (1, 1), *([(2, 2)] if typed[:2] == meant[1::-1] else [])]
    return any(_within(typed[i:], meant[j:], slips - 1) for i, j in skips)


def refuse_row_of_units(table: Table, others: Collection[str] = ()) -> None:
    """`others` are units beside those of length and time."""
    words = [_words(field) for field in table.rows[0] if not is_placeholder(field)] if table.rows else []
    units = sum(len(each) == 1 and each[0] in (*_UNIT_SPELLINGS, *others) for each in words)
    if 2 * units > len(words) and not any(map(numbers.is_number, table.rows[0])):
        raise table.error("is a row of units. Put each in its header, in brackets, and remove the row.", 0)


def named_column(header: str, known: Collection[str]) -> tuple[str, str | None] | None:
    """Which of `known` a header plainly means, and the unit or remark that it adds."""
    if name := same_words(header, known):
        return name, None
    bare, unit = split_unit(header)
    return (name, unit) if unit and (name := same_words(bare, known)) else None


def adopt_headers(
    table: Table, known: Collection[str], units: Mapping[str, Collection[str]] | None = None
) -> dict[str, str]:
    """Give each column that plainly means one of `known` that key, and return the units that those headers state.

    A slip for a name that no column has is refused, as is a unit outside a name's `units`. Other columns stay.
    """
    refuse_row_of_units(table)
    stated: dict[str, str] = {}
    absent = [name for name in known if name not in table.keys]
    others = {position: header for position, header in enumerate(table.header) if table.keys[position] not in known}
    for position, header in others.items():
        if meant := named_column(header, absent):
            name, unit = meant
            allowed = (units or {}).get(name)
            if name in table.keys:
                raise table.error(f"has two columns that may be {name}. Name the one to load `{name}`.")
            if unit and allowed is not None and unit not in allowed:
                wanted = " or ".join(f"{option}s" for option in allowed)
                raise table.error(f"the column {header!r} is not in {wanted}. Convert it, and name it `{name}`.")
            table.keys[position] = name
            stated |= {name: unit} if unit else {}
    absent = [name for name in absent if name not in table.keys]
    for position, header in others.items():
        slip = near_miss(header, absent) or near_miss(split_unit(header)[0], absent)
        if slip and table.keys[position] not in known:
            raise table.error(
                f"the column {header!r} looks like a slip for `{slip}`. Correct it, or if it is something else, "
                "give it a name that differs more."
            )
    return stated


def adopt_missing(table: Table, *columns: Collection[str], units: Mapping[str, Collection[str]] | None = None) -> None:
    """As `adopt_headers`, for those `columns` that the table has under none of their names."""
    adopt_headers(table, [name for names in columns if not table.find(*names) for name in names], units)


def has_headers(*required: Collection[str]) -> Recognizer:
    """As `has_columns`, for a header on which `adopt_headers` will be called: its names may be spelled otherwise."""

    def recognize(fields: list[str]) -> bool:
        headers = fields[:100]
        return all(any(named_column(header, names) for header in headers) for names in required)

    return recognize


def drop_summary_rows(table: Table, keys: Collection[int]) -> None:
    """Drop each row that is labeled as a summary, and leaves one of the columns that identify a record blank."""
    blank = {row for key in keys for row in np.flatnonzero(table.coded(key) == "").tolist()}
    if summaries := [row for row in blank if any(map(is_summary, table.rows[row]))]:
        table.keep(~np.isin(np.arange(len(table)), summaries))
    if not table.rows:
        raise table.error("has only summaries below its header. Give the rows that they sum up.")
