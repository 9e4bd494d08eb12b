"""Writing files whole or not at all."""

import itertools
import os
import re
import tempfile
import unicodedata
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from textfield3d.errors import TextField3DError, reason

_NAME_BYTES = 200  # File systems allow 255.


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
        names = numbered(path)
        while True:
            with suppress(FileExistsError):
                free = next(names)
                free.touch(exist_ok=False)  # Claims the name, even against another process.
                os.replace(temporary, free)
                return free


def write_files(path: Path, encode: Callable[[str], tuple[bytes, dict[str, bytes]]], tag: str, replace: bool) -> Path:
    """Write a file and its sidecars, which `encode` gives for a stem. Without `replace`, it is as `create_file`.

    The sidecars come first and never replace a file, so the main file always finds its own. If other data has one of
    their names, the stem gets `tag` and then a number.
    """
    path = path if replace else free_name(path)
    stem, new = safe_name(path.stem), []

    def placed(sidecar: Path, data: bytes) -> bool:
        if not os.path.lexists(sidecar):
            new.append(create_file(sidecar, data))
        return _holds(sidecar, data)

    try:
        for attempt in itertools.chain([stem], (one.name for one in numbered(Path(f"{stem}-{tag}")))):
            main, sidecars = encode(attempt)
            if all(placed(path.with_name(name), data) for name, data in sidecars.items()):
                break
            while new:
                new.pop().unlink()
        if not replace:
            return create_file(path, main)
        replace_file(path, main)
        return path
    except TextField3DError:
        for sidecar in new:
            sidecar.unlink()
        raise


def _holds(path: Path, data: bytes) -> bool:
    with suppress(OSError):
        return path.stat().st_size == len(data) and path.read_bytes() == data
    return False


def free_name(path: Path) -> Path:
    """The one that `create_file` would use now."""
    return next(free for free in numbered(path) if not os.path.lexists(free))


def numbered(path: Path) -> Iterator[Path]:
    return (path if number == 1 else path.with_stem(f"{path.stem}-{number}") for number in itertools.count(1))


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


def safe_name(text: str) -> str:
    """`text` with an underscore for whatever a file system, or a file that refers to it, might read otherwise."""
    kept = (c if c == "-" or unicodedata.category(c)[0] in "LMN" else "_" for c in unicodedata.normalize("NFC", text))
    name = re.sub("_+", "_", "".join(kept)).encode()[:_NAME_BYTES].decode(errors="ignore").strip("_-") or "asset"
    return f"{name}_asset" if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", name, re.IGNORECASE) else name


def slug(text: str) -> str:
    """`text` as a short name of letters, digits and hyphens, which is safe on any file system."""
    return "-".join(re.findall(r"[^\W_]+", text.lower()))[:48].rstrip("-") or "asset"
