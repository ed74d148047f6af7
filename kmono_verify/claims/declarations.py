"""Records each claim and paper in the module whose top-level code creates it.

The record is a global of that module, so it is freed with the module. Nothing is recorded for an
object that is created outside an import, or on behalf of this package: by a check that is running,
a conformance suite or a piece of evidence.
"""

import sys
import threading
from collections.abc import Iterator
from itertools import dropwhile
from traceback import walk_stack
from types import FrameType, ModuleType

_GLOBAL_NAME = "__kmono_declarations__"


def declare(instance: object) -> None:
    """Record `instance`. The caller is its constructor."""
    constructor = sys._getframe(1)
    callers = dropwhile(lambda frame: frame.f_globals is constructor.f_globals, _walk(constructor))
    for frame in callers:
        module_name = f"{frame.f_globals.get('__name__')}."
        if _is_import(frame):
            frame.f_globals.setdefault(_GLOBAL_NAME, []).append(instance)
            return
        if module_name.startswith("kmono_verify.") and not module_name.startswith(
            "kmono_verify.properties."
        ):
            return


def get_declarations(module: ModuleType) -> list[object]:
    """The claims and papers that importing `module` created, in order."""
    return list(vars(module).get(_GLOBAL_NAME, ()))


def _walk(frame: FrameType | None) -> Iterator[FrameType]:
    """The stack from `frame` outwards, and then that of the main thread, which imports files."""
    yield from (each for each, _ in walk_stack(frame))
    main_thread = threading.main_thread()
    if main_thread is not threading.current_thread() and (
        main_frame := sys._current_frames().get(main_thread.ident or 0)
    ):
        yield from (each for each, _ in walk_stack(main_frame))


def _is_import(frame: FrameType) -> bool:
    """Whether `frame` is the top level of an imported module, not of a script or of `exec`."""
    code, name = frame.f_code, frame.f_globals.get("__name__", "__main__")
    return (
        code.co_name == "<module>"
        and not code.co_filename.startswith("<")
        and name != "__main__"
        and frame.f_globals.get("__spec__") is not None
        and getattr(sys.modules.get(name), "__dict__", None) is frame.f_globals
    )
