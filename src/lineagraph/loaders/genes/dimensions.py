"""What else an expression table varies, beside gene and cell. Replicates are averaged, and nothing else is."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lineagraph.loaders.tables.numbers import is_number
from lineagraph.loaders.tables.reader import Table, as_coded, column_key
from lineagraph.model.arrays import Indices, Mask
from lineagraph.model.errors import InputError, UsageError
from lineagraph.model.wording import listed

Columns = Mapping[str, "Sequence[str] | pd.Categorical[str]"]  # by their headers

_CONDITION = re.compile(r"(.*_)?(condition|genotype|treatment|perturbation|knockdown|rnai|temperature|dose)s?")
_NAMES_A_CONDITION = re.compile(r"(?<![a-z0-9])(wt|wild.?type|control|ctrl|untreated|mock|rnai|mutant)(?![a-z])")
# What single-cell tools work out for each observation, or say of its place in a cell's life.
_DERIVED = re.compile(r"cluster|leiden|louvain|phase|cell_?(sub)?type|class|tissue|lineage|annot|doublet|qc|time|pass")
_TIME = re.compile(r"(embryo_)?(time|time_?point|stage|age|frame)(_(min|minutes|h|hours|s))?")
_REPLICATE = re.compile(
    r"(.*_)?(rep|replicate|repeat|batch|run|lane|library|barcode|embryo)s?(_(id|no|number))?|(cell_|row_)?id|cell|index|"
)
_REMARK = re.compile(r"(note|comment|remark)s?")
_NAMES_OF_ROWS = 10  # a column with more values than this, and nearly one a row, names or measures the rows


def is_replicate(header: str) -> bool:
    return _REPLICATE.fullmatch(column_key(header)) is not None


def describes_samples(header: str) -> bool:
    """True for a column that is no gene even if it holds numbers."""
    return any(pattern.fullmatch(column_key(header)) for pattern in (_CONDITION, _TIME, _REPLICATE))


class ColumnsOf(Columns):
    """Some columns of a table, each read only when it is asked for."""

    def __init__(self, table: Table, columns: Iterable[int]) -> None:
        self._table, self._columns = table, {table.header[column]: column for column in columns}

    def __getitem__(self, header: str) -> "pd.Categorical[str]":
        return self._table.coded(self._columns[header])

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def numbered(names: "Sequence[str] | pd.Categorical[str]") -> tuple[Indices, list[str]]:
    """Each name's position among the distinct ones, whatever its letter case, and their first spellings."""
    spellings = (coded := as_coded(names)).categories
    name_of, _ = pd.factorize(np.array([spelling.casefold() for spelling in spellings], dtype=object))
    return name_of[coded.codes], spellings[np.unique(name_of, return_index=True)[1]].tolist()


def _count(numbers: Indices) -> int:
    return int(np.count_nonzero(np.diff(np.sort(numbers), prepend=-1)))


@dataclass(frozen=True)
class Selection:
    """The values that `--where` allows, in lower case, by column key."""

    allowed: dict[str, set[str]]

    @classmethod
    def of(cls, where: Sequence[str]) -> "Selection":
        allowed: dict[str, set[str]] = {}
        for column, equals, value in (text.partition("=") for text in where):
            if not equals or not column_key(column):
                raise UsageError(f"--where is {column!r}; give a column and a value, as in 'condition=wild type'.")
            allowed.setdefault(column_key(column), set()).add(value.strip().casefold())
        return cls(allowed)

    def rows(self, file: Path | str, columns: Columns, count: int) -> Mask:
        by_key, wanted = {column_key(name): values for name, values in columns.items()}, np.ones(count, dtype=bool)
        for key, allowed in self.allowed.items():
            if key not in by_key:
                raise InputError(file, f"has no column {key} to choose rows by. Correct --where.")
            values = as_coded(by_key[key])
            kinds = [value.casefold() for value in values.categories]
            if absent := allowed - set(kinds):
                raise InputError(
                    file, f"has no row whose {key} is {min(absent)!r}. It has {listed(values.categories)}."
                )
            wanted &= np.array([kind in allowed for kind in kinds])[values.codes]
        if not wanted.any():
            raise InputError(file, "has no row that fits every --where. Leave one out.")
        return wanted

    def check_conditions(self, file: Path | str, columns: Columns) -> None:
        """One data set is one condition, also where no cell was measured in two."""
        for name in self._open(columns):
            if _CONDITION.fullmatch(column_key(name)) and len(numbered(columns[name])[1]) > 1:
                raise _mixed(file, name, columns[name])

    def check_observations(self, file: Path | str, columns: Mapping[str, Sequence[str]], subjects: Indices) -> None:
        """As `check_repeats`, for single cells, which differ in many ways that are no part of the experiment."""
        designs = {name: values for name, values in columns.items() if _is_designed(name, values)}
        self.check_repeats(file, designs, subjects)

    def check_repeats(self, file: Path | str, columns: Columns, subjects: Indices) -> None:
        """Rows with the same number in `subjects` are about to be averaged."""
        if not self._open(columns) or (count := _count(subjects)) == len(subjects):
            return
        for name in self._open(columns):
            kinds, spellings = numbered(values := columns[name])
            spellings = [spelling.casefold() for spelling in spellings]
            is_counted = column_key(name) in ("sample", "sample_id") and differ_only_in_digits(spellings)
            of_rows = len(spellings) > max(_NAMES_OF_ROWS, len(values) / 2) and not _TIME.fullmatch(column_key(name))
            is_remark = _REMARK.fullmatch(column_key(name))
            if (is_replicate(name) or is_counted or of_rows or is_remark) and not _name_conditions(spellings):
                continue
            if _count(subjects * len(spellings) + kinds) > count:
                raise _mixed(file, name, values)

    def _open(self, columns: Columns) -> list[str]:
        return [name for name in columns if column_key(name) not in self.allowed]


def _is_designed(header: str, values: Sequence[str]) -> bool:
    """An experiment varies a few things that have names."""
    kinds = {value.casefold() for value in set(values)} - {"nan", "true", "false"}
    if _name_conditions(kinds):
        return True
    if len(kinds) > _NAMES_OF_ROWS or _DERIVED.search(column_key(header)):
        return False
    return not differ_only_in_digits(kinds) and not all(map(is_number, kinds))


def _name_conditions(values: Iterable[str]) -> bool:
    """Whether values such as WT_1 and RNAi_1 show several conditions, whatever their column is called."""
    named = (_NAMES_A_CONDITION.search(value) for value in values)
    return len({match and match[0] for match in named}) > 1


def differ_only_in_digits(texts: Iterable[str]) -> bool:
    return len({re.sub(r"\d+", "", text.casefold()) for text in texts}) <= 1


def _mixed(file: Path | str, column: str, values: "Sequence[str] | pd.Categorical[str]") -> InputError:
    kinds = as_coded(values).categories
    return InputError(
        file,
        f"its column {column!r} has several values ({listed(kinds)}), which would be mixed. Load each with its own "
        f'--dataset, as in --where "{column}={kinds[0]}". If they are replicates, name the column `replicate`.',
    )
