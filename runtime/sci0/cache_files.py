"""A cache file remembers answers that took long to find, each under a digest of all that it depends on.

The files are in the user's cache folder. One that is missing, damaged or read-only only makes sci0 slower.
"""

import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from sci0.errors import Sci0Error
from sci0.files import file_stamp, read_bytes, write_bytes


def digest_of(*parts: bytes) -> bytes:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()


@cache
def version_of_our_code(packages: tuple[str, ...]) -> bytes:
    """This function returns bytes that change whenever a module in one of these packages of sci0 does."""
    modules = (path for package in packages for path in sorted((Path(__file__).parent / package).rglob("*.py")))
    return repr([file_stamp(path) for path in modules]).encode()


def read_cache(name: str) -> dict[str, Any]:
    """This function returns a cache's entries. The file begins with a digest of the rest, so damage empties it."""
    with suppress(Sci0Error):
        digest, _, body = read_bytes(_folder() / name).partition(b"\n")
        if digest == digest_of(body).hex().encode():
            return dict(json.loads(body))
    return {}


def write_cache(name: str, entries: dict[str, Any], most_kept: int) -> None:
    """This function replaces a cache's entries. If there are too many, the first ones are dropped."""
    body = json.dumps(dict(list(entries.items())[-most_kept:])).encode()
    with suppress(Sci0Error):
        write_bytes(_folder() / name, digest_of(body).hex().encode() + b"\n" + body)


def _folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("sci0")
