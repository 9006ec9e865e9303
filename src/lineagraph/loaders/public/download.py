"""One file into the cache: whole and checked, or not at all."""

import os
import re
import time
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pooch
import requests
import urllib3
from xopen import xopen

from lineagraph.loaders.public.collections import Remote
from lineagraph.loaders.tables import files
from lineagraph.model.atlas import CACHE_VARIABLE, MIRROR_VARIABLE
from lineagraph.model.errors import InputError, UsageError
from lineagraph.model.user_cache import user_cache

_SECONDS_OF_SILENCE = 60
_LEAST_BYTES_PER_SECOND = 1000


@dataclass(frozen=True)
class Cache:
    """A folder with one for each collection, and the mirror that fills it, if any."""

    folder: Path
    mirror: str | None

    @classmethod
    def at(cls, folder: Path | str | None, mirror: str | None) -> "Cache":
        """The environment fills in what is not given, in Python as on the command line."""
        folder = folder or os.environ.get(CACHE_VARIABLE) or user_cache()
        mirror = os.environ.get(MIRROR_VARIABLE) or None if mirror is None else mirror
        if mirror is not None and not re.match(r"https?://", mirror):
            raise UsageError("--mirror must be an address that starts with http:// or https://.")
        return cls(Path(folder).expanduser(), mirror)

    def path(self, collection: str, remote: Remote) -> Path:
        return self.folder / collection / remote.file

    def provide(self, collection: str, remote: Remote, refresh: bool = False) -> bool:
        """Download a file unless a sound copy is there, and say whether it was downloaded."""
        path = self.path(collection, remote)
        if not refresh and path.is_file() and remote.sha256 in (None, files.describe(path).sha256):
            return False
        url = f"{self.mirror.rstrip('/')}/{remote.url.partition('://')[2]}" if self.mirror else remote.url
        _download(replace(remote, url=url), path.parent)
        return True


def _receive(url: str, draft: Path) -> None:
    """A timeout alone would wait for ever on a server that sends a byte now and then."""
    start = time.monotonic()
    with requests.get(url, stream=True, timeout=_SECONDS_OF_SILENCE) as answer, draft.open("wb") as file:
        answer.raise_for_status()
        while chunk := answer.raw.read1(2**20, decode_content=True):
            file.write(chunk)
            if file.tell() < _LEAST_BYTES_PER_SECOND * (time.monotonic() - start - _SECONDS_OF_SILENCE):
                raise requests.ReadTimeout


def _download(remote: Remote, folder: Path) -> None:
    """Raises an InputError that names the address. An earlier copy then stays as it was."""

    def checked(url: str, draft: str, _: Any) -> None:
        _receive(url, Path(draft))
        _check_content(Path(draft), remote)

    pooch.get_logger().setLevel("WARNING")
    fresh = folder / f".{remote.file}.new"
    try:
        fresh.unlink(missing_ok=True)
        pooch.retrieve(remote.url, remote.sha256, fname=fresh.name, path=folder, downloader=checked)
        fresh.replace(folder / remote.file)
    except requests.HTTPError as error:
        status = "an error" if error.response is None else f"{error.response.status_code} {error.response.reason}"
        raise InputError(remote.url, f"the server answered {status}. The file may have moved; try --mirror.") from None
    except (requests.ReadTimeout, urllib3.exceptions.TimeoutError):
        raise InputError(remote.url, "the server has stopped sending. Try again later, or try --mirror.") from None
    except urllib3.exceptions.HTTPError:
        raise InputError(remote.url, "the download was interrupted. Run the command again.") from None
    except requests.RequestException as error:
        problem = f"cannot be reached ({type(error).__name__}). Check the network, and run the command again."
        raise InputError(remote.url, problem) from None
    except ValueError:
        problem = "does not match its checksum, so it is corrupt or has changed. It was not kept. Try again."
        raise InputError(remote.url, problem) from None
    except OSError as error:
        raise InputError(folder, f"cannot be written ({error.strerror}). Name another folder with --cache.") from None


def _check_content(draft: Path, remote: Remote) -> None:
    """What can be told of a file without a checksum: it unpacks, and is neither empty nor an error page."""
    if remote.sha256 is not None:
        return
    try:
        with files.reading(draft):
            if remote.file.endswith((".zip", ".xlsx")):
                with zipfile.ZipFile(draft) as archive:
                    is_sound = archive.testzip() is None
            else:
                with xopen(draft, "rb", threads=0) as content:
                    start = content.read(1024).lstrip().lower()
                    is_sound = bool(start) and not start.startswith((b"<!doctype", b"<html"))
                    while content.read(2**22):
                        pass
    except InputError:
        is_sound = False
    if not is_sound:
        raise InputError(remote.url, "gave a corrupt file or a web page, which was not kept. Try again later.")
