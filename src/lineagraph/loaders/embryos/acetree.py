"""How StarryNite, AceTree and LineagePhenotyping name the files of a movie, and what its XML file says."""

import math
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PureWindowsPath

from lineagraph.loaders.embryos.xml_elements import read_settings
from lineagraph.loaders.tables import files
from lineagraph.model.errors import InputError

TABLE_ENDINGS = [kind + packing for kind in (".csv", ".tsv", ".txt") for packing in ("", ".gz")] + [".xlsx"]
CORRECTIONS = ("none", "global", "local", "blot", "cross")  # in the order of their fields in a nuclei file
EDITED = r"(?i:[-_. ](?:edit|edited|curated))"
SULSTON = r"(?i:(?:.*[\W_])?sulston(?:[\W_].*)?)"
# A number after a hyphen makes a gene of these letters, such as sca-1.
WARPED = rf"(?:SCD|SCA|ACD)(?![A-Z]|-\d).*|C[DA]\d*{SULSTON}"
_STORE_ENDING = re.compile(r"(?i)(?<=.)\.(geff|zarr)$")
_CONFIG_BYTES = 2**16  # a larger XML file is another program's


@dataclass(frozen=True)
class Config:
    """What AceTree's XML file says. `nuclei` is the name of its zip, and `end` the last frame that it shows."""

    path: Path
    nuclei: str
    end: int | None
    correction: str | None
    microns_per_pixel: float | None
    microns_per_plane: float | None


def default_id(path: Path) -> str:
    if path.is_dir():
        folder = path.resolve()
        return folder.parent.name if folder.name == "nuclei" else _STORE_ENDING.sub("", folder.name)
    return _STORE_ENDING.sub("", re.sub(r"^C[DA](?=\d)", "", files.unpacked_name(path).stem))


def series_name(path: Path) -> str:
    """The name that the files of one movie share: CDx.csv, TIMEx.csv, x-edit.zip and x_edited.xml are all x."""
    return re.sub(f"{EDITED}$", "", default_id(path))


def is_edited(path: Path) -> bool:
    return series_name(path) != default_id(path)


def has_edited_zip(paths: Iterable[Path]) -> bool:
    return any(path.suffix.lower() == ".zip" and re.search(f"{EDITED}(?![a-uw-z])", path.stem) for path in paths)


def _beside(folders: list[Path], names: list[str], endings: list[str]) -> Path | None:
    """The first file that is there, with its ending in small letters or in capitals."""
    spellings = (name + spelled for name in names for ending in endings for spelled in (ending, ending.upper()))
    paths = (f"{folder}/{name}" for name in spellings for folder in folders)
    return next(map(Path, filter(os.path.isfile, paths)), None)


def _folders(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path.parent]
    folder = path.resolve()
    return [folder.parent.parent, folder.parent] if folder.name == "nuclei" else [folder.parent, path]


def _series(path: Path) -> list[str]:
    """The names that the movie's other files may have, each also as that of an edited copy."""
    names = [default_id(path), series_name(path)]
    bare = dict.fromkeys([*names, *(re.sub(r"^C[DA]", "", name) for name in names)])
    return [name + edit for name in bare for edit in ("", "-edit", "_edited")]


def table_beside(path: Path, prefix: str) -> Path | None:
    """The movie's table whose name starts with `prefix`, such as TIME."""
    return _beside(_folders(path), [prefix + name for name in _series(path)], TABLE_ENDINGS)


def find_config(path: Path) -> Config | None:
    """The XML file of a movie: the one that names its zip, or else the one that is named like it."""
    names = _series(path)
    if path.suffix.lower() != ".zip":  # a table was made from the edited copy
        names.sort(key=lambda name: not re.search(f"{EDITED}$", name))
    named = _beside(_folders(path), names, [".xml"])
    config = _read_config(named) if named else None
    if path.suffix.lower() != ".zip" or (config and config.nuclei == path.name):
        return config
    naming = (xml for xml in sorted(path.parent.glob("*.[xX][mM][lL]")) if path.name in _zips_named(xml))
    return next(map(_read_config, naming), config)


def _zips_named(xml: Path) -> list[str]:
    if not xml.is_file() or (status := xml.stat()).st_size > _CONFIG_BYTES:
        return []
    return _scan(xml, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _scan(xml: Path, *_version: int) -> list[str]:
    """Another movie's file is not parsed, so that a flaw in it costs only that movie."""
    named = re.findall(rb"<nuclei\s+file\s*=\s*[\"']([^\"']*)", files.read_bytes(xml))
    return [PureWindowsPath(files.decode(name, xml)).name for name in named]


def _read_config(path: Path) -> Config:
    tags = read_settings(path)
    end = tags.get("end", {}).get("index", "").strip()
    if end and not re.fullmatch(r"[0-9]{1,9}", end):
        raise InputError(path, f"its <end index> is {end[:40]!r}; give the last curated frame.")
    correction = tags.get("exprcorr", {}).get("type", "").strip().casefold()
    if correction and correction not in CORRECTIONS:
        raise InputError(path, f"its <exprCorr type> is {correction[:40]!r}; give one of {', '.join(CORRECTIONS)}.")
    nuclei = PureWindowsPath(tags.get("nuclei", {}).get("file", "")).name
    last = int(end) if end and int(end) > 1 else None  # to AceTree, 1 means every frame
    return Config(path, nuclei, last, correction or None, *_resolution(tags.get("resolution")))


def _resolution(given: dict[str, str] | None) -> tuple[float | None, float | None]:
    """NaN is a value that cannot be used."""
    if given is None:
        return None, None
    try:
        return float(given.get("xyRes", "")), float(given.get("zRes", ""))
    except ValueError:
        return math.nan, math.nan
