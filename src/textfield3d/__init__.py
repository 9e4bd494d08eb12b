"""Textured 3D meshes from text, on a CPU.

model = textfield3d.load()
model.generate("a red armchair", seed=0).save("armchair.glb")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from textfield3d.errors import TextField3DError, UnfamiliarPromptWarning
from textfield3d.version import __version__

if TYPE_CHECKING:
    from textfield3d.geometry.mesh import Mesh
    from textfield3d.geometry.reader import read_mesh
    from textfield3d.pipeline.asset import Asset
    from textfield3d.pipeline.model import Model, load
    from textfield3d.pipeline.preview import save_preview

__all__ = [
    "Asset",
    "Mesh",
    "Model",
    "TextField3DError",
    "UnfamiliarPromptWarning",
    "__version__",
    "load",
    "read_mesh",
    "save_preview",
]

# Imported on first use, so that `--help` does not wait for PyTorch.
_MODULES = {
    "Asset": "pipeline.asset",
    "Mesh": "geometry.mesh",
    "Model": "pipeline.model",
    "load": "pipeline.model",
    "read_mesh": "geometry.reader",
    "save_preview": "pipeline.preview",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
