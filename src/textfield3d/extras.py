"""Heavy libraries that only some features need."""

from importlib.metadata import requires
from importlib.util import find_spec

from textfield3d.errors import TextField3DError

_MODULES = {"physics": ("coacd",), "studio": ("fastapi", "fastapi_offline", "gradio", "uvicorn"), "usd": ("pxr",)}


def require(extra: str, feature: str) -> None:
    """Fail with the install command unless the libraries of the package's `extra` are there. It imports none."""
    if not all(map(find_spec, _MODULES[extra])):
        listed = (line.partition(";") for line in requires("textfield3d") or ())
        packages = (f'"{package.strip()}"' for package, _, marker in listed if extra in marker)
        raise TextField3DError(f"{feature} needs the {extra} extra: pip install {' '.join(packages)}")
