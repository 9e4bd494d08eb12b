"""The files in an asset folder, and what to say of those that cannot be used."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from textfield3d.errors import TextField3DError, reason
from textfield3d.geometry.formats import MESH_SUFFIXES


def list_files(folder: Path, leave_out: Path | None = None) -> tuple[list[str], dict[str, str]]:
    """The files that are not hidden, relative and with forward slashes, and why any subfolder was not searched."""
    if not folder.is_dir():
        raise TextField3DError(f"{folder} is not a folder")
    folder, leave_out = folder.resolve(), leave_out and leave_out.resolve()
    files, skipped = [], {}

    def skip(path: Path, cause: str) -> None:
        skipped[path.relative_to(folder).as_posix()] = cause

    for parent, folders, names in os.walk(folder, onerror=lambda error: skip(Path(error.filename), reason(error))):
        folders[:] = [name for name in folders if not name.startswith(".") and Path(parent, name) != leave_out]
        for link in (Path(parent, name) for name in folders if Path(parent, name).is_symlink()):
            skip(link, "links to folders are not followed; link or copy its files instead")
        files += [Path(parent, name).relative_to(folder).as_posix() for name in names if not name.startswith(".")]
    return sorted(files), skipped


def failure(error: Exception, path: Path) -> str:
    """Why the file at `path` cannot be used, without its name."""
    return str(error).removeprefix(f"cannot read {path}: ") if isinstance(error, TextField3DError) else reason(error)


def nothing_usable(folder: Path, files: Iterable[str], skipped: dict[str, str]) -> TextField3DError:
    kinds = Counter(Path(file).suffix.lower() or "other" for file in files).most_common(4)
    found = ", ".join(f"{count} {suffix}" for suffix, count in kinds) or "no"
    example = next((f" that can be used ({file}: {cause})" for file, cause in skipped.items()), "")
    return TextField3DError(
        f"{folder} holds {found} files and no mesh{example}; it needs {', '.join(MESH_SUFFIXES)} files"
    )
