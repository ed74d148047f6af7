"""Refuses traced code that could tell a symbol from a value without asking the symbol.

`isinstance(n, int)`, `(n > 0) is True`, a class pattern and an exception handler all behave
differently on symbols, and call no method that could refuse. So each function is scanned once, when
it first starts, and only those that have such an instruction stay monitored.
"""

import atexit
import builtins
import dis
import gc
import inspect
import operator
import os
import sys
import sysconfig
from functools import cache
from itertools import pairwise
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from kmono_verify.language.expressions import Expression, is_symbolic
from kmono_verify.language.tracing import get_trace, record_refusal
from kmono_verify.logic.terms import Term

_REFLECTIVE_FUNCTIONS = (isinstance, type, id, callable, hasattr, getattr, dir, vars)
_IDENTITY_TESTS = (operator.is_, operator.is_not)
# These reach a symbol only through its own methods, apart from the functions above.
_TRANSPARENT_PACKAGES = frozenset({
    "builtins", "collections", "dataclasses", "fractions", "functools", "itertools", "math",
    "operator", "typing",
})  # fmt: skip
_REFUSED_INSTRUCTIONS = {
    **dict.fromkeys(("MATCH_CLASS", "MATCH_SEQUENCE", "MATCH_MAPPING"), "a `match` on a type"),
    "PUSH_EXC_INFO": "`try` or `with`",
}
_PACKAGE = Path(__file__).parents[1]
_LIBRARY_DIRECTORIES = tuple(
    f"{each}{os.sep}" for each in (_PACKAGE, *map(sysconfig.get_path, ("stdlib", "purelib")))
)

_monitoring = sys.monitoring
_claim_packages: set[str] = set()


@cache
def start_monitoring() -> int:
    """Returns the id of the monitoring tool."""
    tool = next(each for each in (4, 3, 5, 2, 1, 0) if _monitoring.get_tool(each) is None)
    _monitoring.use_tool_id(tool, "kmono-verify")
    _monitoring.register_callback(tool, _monitoring.events.PY_START, _on_start)
    _monitoring.register_callback(tool, _monitoring.events.CALL, _on_call)
    _monitoring.set_events(tool, _monitoring.events.PY_START)
    atexit.register(_monitoring.set_events, tool, 0)  # before this module is torn down
    return tool


def monitor_package_of(function: object) -> None:
    """Monitor the package of a statement or a definition, even if it is an installed library."""
    package = str(getattr(function, "__module__", None)).partition(".")[0]
    if package not in _claim_packages and package not in (_PACKAGE.name, "functools"):
        _claim_packages.add(package)
        _monitoring.restart_events()


_findings: dict[tuple[CodeType, str], str | None] = {}


def _on_start(code: CodeType, offset: int) -> Any:
    frame = sys._getframe(1)
    if _is_library_code(code, frame):
        return _monitoring.DISABLE
    if (key := (code, code.co_filename)) not in _findings:
        _findings[key] = _scan_code(code, frame)
    if (construct := _findings[key]) is None:
        return _monitoring.DISABLE
    if get_trace() is not None:
        if construct:
            record_refusal(f"{code.co_name} uses {construct}, which symbols cannot follow")
        else:
            _monitoring.set_local_events(start_monitoring(), code, _monitoring.events.CALL)
    return None


def _on_call(code: CodeType, offset: int, function: object, argument: object) -> None:
    if get_trace() is None:
        return
    if _is_reflective(function) and is_symbolic(argument):
        record_refusal(f"{code.co_name} asks for the Python type of a symbol; use is_integer(x)")
    elif any(function is each for each in _IDENTITY_TESTS):
        record_refusal(f"{code.co_name} uses `is` in place of `==`, which symbols cannot follow")
    elif (package := _find_foreign_package(function)) and references_symbol(argument):
        record_refusal(f"{code.co_name} passes a symbol to {package}, which may inspect its type")


def _find_foreign_package(value: object) -> str | None:
    """The library of a module or a callable, unless it is monitored or transparent to symbols."""
    if isinstance(value, ModuleType):
        module = value.__name__
    elif callable(value) and not isinstance(value, Expression):
        module = str(getattr(value, "__module__", None))
    else:
        return None
    package = module.partition(".")[0].lstrip("_")
    if package in _TRANSPARENT_PACKAGES or package in _claim_packages or package == _PACKAGE.name:
        return None
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    is_library = package in sys.stdlib_module_names or file.startswith(_LIBRARY_DIRECTORIES)
    return package if is_library else None


def _is_library_code(code: CodeType, frame: FrameType) -> bool:
    if code.co_filename == "<string>" and code.co_name.startswith("__"):  # written by `dataclass`
        return True
    module = str(frame.f_globals.get("__name__"))
    if module.startswith("kmono_verify.properties") or module.partition(".")[0] in _claim_packages:
        return False
    if "singledispatch" in code.co_qualname and code.co_name in ("wrapper", "__call__"):
        return False
    return code.co_filename.startswith((*_LIBRARY_DIRECTORIES, "<frozen"))


def _is_reflective(value: object) -> bool:
    return any(value is each for each in _REFLECTIVE_FUNCTIONS)


def _scan_code(code: CodeType, frame: FrameType) -> str | None:
    """The refused construct; "" if only its calls need watching; None if it has neither."""
    bound_values = frame.f_locals.values() if code.co_flags & inspect.CO_OPTIMIZED else ()
    finding = "" if any(map(_needs_watching, bound_values)) else None
    for previous, instruction in pairwise(dis.get_instructions(code)):
        name, value = instruction.opname, _get_loaded_value(instruction, frame)
        if name in _REFUSED_INSTRUCTIONS:
            return _REFUSED_INSTRUCTIONS[name]
        if name == "IS_OP" and not _is_safe_identity_operand(previous, frame):
            return "`is` in place of `==`"
        if name == "LOAD_ATTR" and instruction.argval in ("__class__", "__dict__"):
            return f"`{instruction.argval}`"
        if _is_reflective(value):
            if not (name == "LOAD_GLOBAL" and (instruction.arg or 0) & 1):  # it is not called here
                return f"`{value.__name__}`"
            finding = ""
        if name == "IMPORT_NAME" or _needs_watching(value):
            finding = ""
    return finding


def _needs_watching(value: object) -> bool:
    is_identity_test = any(value is each for each in (operator, *_IDENTITY_TESTS))
    return is_identity_test or _find_foreign_package(value) is not None


def _is_safe_identity_operand(instruction: dis.Instruction, frame: FrameType) -> bool:
    """None, or the builtin that the compiler tests for before it inlines `tuple(generator)`."""
    value = _get_loaded_value(instruction, frame)
    return value is None or (instruction.opname == "LOAD_COMMON_CONSTANT" and callable(value))


def _get_loaded_value(instruction: dis.Instruction, frame: FrameType) -> Any:
    """What the instruction loads. Where that is not known it is 0."""
    match instruction.opname:
        case "LOAD_CONST" | "LOAD_COMMON_CONSTANT":
            return instruction.argval
        case "LOAD_GLOBAL":
            return frame.f_globals.get(
                instruction.argval, vars(builtins).get(instruction.argval, 0)
            )
        case "LOAD_ATTR":  # such as `builtins.type`
            return vars(builtins).get(instruction.argval, 0)
    return 0


def references_symbol(*values: object) -> bool:
    """Whether a symbol is reachable from `values` through items, attributes or closures."""
    stack, visited = list(values), {}
    while stack:
        if id(value := stack.pop()) in visited:
            continue
        visited[id(value)] = value
        if isinstance(value, Expression):
            if value.is_symbolic:
                return True
        elif isinstance(value, FunctionType):
            stack += [value.__closure__, value.__defaults__, value.__kwdefaults__]
        elif not isinstance(value, type | ModuleType | FrameType | Term):
            stack += filter(_may_hold_references, gc.get_referents(value))
    return False


def _may_hold_references(value: object) -> bool:
    """A module's namespace is left out, as every loaded object is reachable from it."""
    return type(value) is not int and not (type(value) is dict and "__spec__" in value)
