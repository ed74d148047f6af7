"""The one way in which kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, cast

import numba


def kernel[Kernel: Callable[..., Any]](function: Kernel) -> Kernel:
    """Compile `function` on first use, and keep the machine code on disk where possible.

    Kernels are serial: the runner uses processes, and numba's thread pool does not survive a fork.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # numba invalidates a cache file only when the function's own module changes, although the code
    # includes callees and constants from other modules. It names the file after `__qualname__`.
    qualified_name = function.__qualname__
    function.__qualname__ = f"{qualified_name}.{_hash_kernel_sources()}"
    with suppress(RuntimeError):  # no cache directory is writable: each process compiles for itself
        compiled.enable_caching()
    function.__qualname__ = qualified_name
    return cast(Kernel, compiled)


def inlined[Kernel: Callable[..., Any]](function: Kernel) -> Kernel:
    """Compile a small helper into the kernels that call it."""
    return cast(Kernel, numba.njit(inline="always", error_model="numpy")(function))


@cache
def _hash_kernel_sources() -> str:
    """A digest of this module and of every module in a directory that defines a kernel."""
    this_file = Path(__file__)
    sources = {file: file.read_bytes() for file in sorted(this_file.parent.rglob("*.py"))}
    directories = {file.parent for file, text in sources.items() if __name__.encode() in text}
    digest = blake2b(digest_size=8)
    for file, text in sources.items():
        if file.parent in directories or file == this_file:
            digest.update(text)
    return digest.hexdigest()
