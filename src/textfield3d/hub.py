"""Finding a model's files, in a folder or on the Hugging Face hub."""

import re
from collections.abc import Sequence
from pathlib import Path

from textfield3d.errors import TextField3DError, reason

WEIGHTS, OLDER_WEIGHTS = "*.safetensors", "pytorch_model.bin"  # Some repositories have only the second.
_FILES = ["*.json", WEIGHTS, "*.model", "*.txt", "*.jinja"]


def locate(name: str | Path, needs: Sequence[str], kind: str) -> Path:
    """The folder `name`, or the local copy of the hub repository `name`.

    The network is used only if a pattern in `needs` matches no file of the copy. `kind` names the thing in errors.
    """
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    if isinstance(name, Path) or not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name):
        raise TextField3DError(f"cannot load the {kind} {name}: there is no such folder")

    from huggingface_hub import snapshot_download

    def complete_copy(offline: bool) -> Path:
        copy = Path(snapshot_download(name, allow_patterns=_FILES, local_files_only=offline))
        if not offline and not any(copy.glob(WEIGHTS)):
            snapshot_download(name, allow_patterns=OLDER_WEIGHTS)
        for pattern in needs:
            if not any(copy.glob(pattern)) and not (pattern == WEIGHTS and (copy / OLDER_WEIGHTS).exists()):
                raise FileNotFoundError(f"{pattern} is missing")
        return copy

    try:
        return complete_copy(offline=True)
    except OSError:
        pass  # Not downloaded yet, or only in part.
    try:
        return complete_copy(offline=False)
    except Exception as error:  # The hub client lets its HTTP library's errors through.
        raise TextField3DError(
            f"cannot download the {kind} {name} from the Hugging Face hub; its first use needs a network connection "
            f"({reason(error)})"
        ) from error
