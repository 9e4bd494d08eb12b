"""Loading through the Transformers library, which is slow to import."""

from pathlib import Path
from typing import Any

import torch

from textfield3d.errors import TextField3DError, reason
from textfield3d.hardware import fast_dtype


def load_network(architecture: str, folder: Path, kind: str, device: torch.device) -> Any:
    """A frozen Transformers model, in the device's fast precision."""
    return load_pretrained(architecture, folder, kind, dtype=fast_dtype(device)).to(device).requires_grad_(False)


def load_pretrained(class_name: str, folder: Path, kind: str, **options: Any) -> Any:
    """`kind` names the thing in errors."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return getattr(transformers, class_name).from_pretrained(folder, **options)
    except Exception as error:  # Each file format's parser has its own exception.
        raise TextField3DError(f"cannot load the {kind} from {folder}: {reason(error)}") from error
