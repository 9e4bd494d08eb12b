"""Writing files whole or not at all."""

import itertools
import os
import re
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from textfield3d.errors import TextField3DError, reason


@contextmanager
def _staged(path: Path, data: bytes) -> Iterator[Path]:
    """A temporary file beside `path` that holds `data`."""
    make_folder(path.parent)
    temporary = path.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        temporary.write_bytes(data)
        yield temporary
    except OSError as error:
        raise TextField3DError(f"cannot write {path}: {reason(error)}") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def replace_file(path: Path, data: bytes) -> None:
    with _staged(path, data) as temporary:
        os.replace(temporary, path)


def remove_unfinished(folder: Path) -> None:
    """Delete what a killed process was in the middle of writing."""
    for temporary in folder.glob(f".{'[0-9a-f]' * 32}.tmp"):
        temporary.unlink()


def create_file(path: Path, data: bytes) -> Path:
    """Write to `path`, or to `name-2`, `name-3`... if it is taken. Returns the path used."""
    with _staged(path, data) as temporary:
        names = (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in itertools.count(1))
        while True:
            with suppress(FileExistsError):
                free = next(names)
                free.touch(exist_ok=False)  # Claims the name, even against another process.
                os.replace(temporary, free)
                return free


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "a file has that name" if isinstance(error, FileExistsError) else reason(error)
        raise TextField3DError(f"cannot create the folder {folder}: {cause}") from error


def check_writable(folder: Path) -> None:
    """Fail now if files could not be made in `folder`, which need not exist yet."""
    existing = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.exists(path))
    try:
        tempfile.TemporaryFile(dir=existing).close()
    except OSError as error:
        raise TextField3DError(f"cannot write in {folder}: {reason(error)}") from error


def slug(text: str) -> str:
    """`text` as a short name of letters, digits and hyphens, which is safe on any file system."""
    return "-".join(re.findall(r"[^\W_]+", text.lower()))[:48].rstrip("-") or "asset"
