"""The part of this package that Python bots can import. House bots and the referee are not in it."""

import functools
from pathlib import Path

from bots_sandbox.languages.python import pack_modules

_PACKAGE = Path(__file__).parent.parent
_MODULES = (
    "__init__ deck errors game kit light_typing messages moves options round rules/__init__ rules/check "
    "seating shuffle turn view rl/__init__ rl/actions rl/completion rl/observation rl/policy "
    "simulation/__init__ simulation/hands simulation/playouts simulation/takes"
)


@functools.cache
def kit_library() -> dict[str, bytes]:
    paths = [*(_PACKAGE / f"{name}.py" for name in _MODULES.split()), *_PACKAGE.glob("capture/*.py")]
    sources = {path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}
    return {"kit.modules": pack_modules(sources)}
