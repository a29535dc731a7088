"""A disk cache for slow, repeatable work. It may be deleted or damaged at any time.

An entry's name is a hash of all its inputs, including quizgen's code, the library versions and the current language.
Its content starts with a checksum. An entry is therefore either equal to a fresh computation, or ignored.
"""

import hashlib
import os
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
lazy import shutil
lazy from importlib import metadata

lazy import platformdirs

from quizgen.core.catalogues import get_language
from quizgen.core.errors import QuizgenError
from quizgen.core.file_io import write_atomic

_LIBRARIES = ("babel", "fonttools", "math-core", "pyromark", "quicktions", "typst", "ziamath")
_KEEP_OTHER_VERSIONS_SECONDS = 7 * 24 * 3600
_CHECKSUM_BYTES = 32


def get_or_compute(inputs: Iterable[str | bytes], compute: Callable[[], bytes]) -> bytes:
    """Return the cached result of `compute`, which must depend on nothing but `inputs` and the language."""
    name = compute_entry_name(inputs)
    data = read_entry(name)
    if data is None:
        data = compute()
        write_entry(name, data)
    return data


def compute_entry_name(inputs: Iterable[str | bytes]) -> str:
    """Return the name of the entry for `inputs`."""
    return _compute_digest([_compute_version(), *get_language(), *inputs]).hex()


def read_entry(name: str) -> bytes | None:
    """Return the content of the entry `name`, or None if it is missing or damaged."""
    with suppress(OSError):
        entry = (_get_directory() / name).read_bytes()
        if entry[:_CHECKSUM_BYTES] == _compute_digest([name, entry[_CHECKSUM_BYTES:]]):
            return entry[_CHECKSUM_BYTES:]
    return None


def write_entry(name: str, data: bytes) -> None:
    """Store `data` as the entry `name`, if the cache is writable."""
    directory = _get_directory()
    with suppress(OSError, QuizgenError):  # A cache that cannot be written only costs time.
        if not directory.is_dir():
            directory.mkdir(parents=True, exist_ok=True)
            _remove_old_versions(directory.parent)
        write_atomic(directory / name, _compute_digest([name, data]) + data, durable=False)


def _get_directory() -> Path:
    root = os.environ.get("QUIZGEN_CACHE") or platformdirs.user_cache_dir("quizgen")
    return Path(root) / f"quizgen-{_compute_version()}"


def _remove_old_versions(root: Path) -> None:
    for directory in root.glob("quizgen-" + "[0-9a-f]" * 16):
        if time.time() - directory.stat().st_mtime > _KEEP_OTHER_VERSIONS_SECONDS:
            shutil.rmtree(directory, ignore_errors=True)


@cache
def _compute_version() -> str:
    # Families are inputs of their own entries, so editing one must not empty the entire cache.
    files = sorted(path for path in Path(__file__).parents[1].rglob("*.*") if path.suffix not in (".pyc", ".md"))
    code = [path.read_bytes() for path in files if path.is_file()]
    return _compute_digest([sys.version, *map(metadata.version, _LIBRARIES), *code]).hex()[:16]


def _compute_digest(parts: Iterable[str | bytes]) -> bytes:
    digest = hashlib.sha256()
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        digest.update(len(data).to_bytes(8))
        digest.update(data)
    return digest.digest()
