"""How Python functions become machine code, and how that code is kept between runs."""

import hashlib
import inspect
import logging
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import caching, ccallback, codegen, types
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

_FEATURES = (
    codegen.get_host_cpu_features() if numba.config.CPU_FEATURES is None else numba.config.CPU_FEATURES
)
LANES = int(os.environ.get("MELONINK_LANES", 16 if "+avx512f" in _FEATURES else 8))
"""The floats in one vector. Either 8 or 16 is correct on any processor, so tests can try both."""

# Full `fastmath` would compile the test for NaN away, and with it the test for divergence.
_OPTIONS = {"error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz", "arcp"}}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and its machine code is kept on disk."""
    return cast(
        Function, _cached(numba.njit(function, nogil=True, no_cfunc_wrapper=True, **_OPTIONS), function)
    )


def inner(function: Function) -> Function:
    """Compile a function that only kernels call. It counts no references, so it cannot allocate arrays."""
    compiled = numba.njit(function, no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False, **_OPTIONS)
    resolve = compiled.get_call_template  # which would compile once more for each constant argument
    compiled.get_call_template = lambda args, keywords: resolve(tuple(map(types.unliteral, args)), keywords)
    return cast(Function, compiled)


def callback(function: Callable[..., None], arguments: tuple[object, ...]) -> Any:
    """Compile, now, a function that kernels call by its `address`. Like `inner`, it cannot allocate."""
    options = {"_nrt": False, **_OPTIONS}
    compiled = _cached(ccallback.CFunc(function, (arguments, types.void), {}, options), function)
    compiled.compile()
    return compiled


def _cached(compiled: Any, function: Callable[..., Any]) -> Any:
    with suppress(RuntimeError):  # no folder can be written, so every process compiles for itself
        compiled._cache = _Cache(function)
    return compiled


@cache
def _cache_folder(sources: Path) -> Path:
    """A folder named after everything that the machine code depends on.

    Numba notices only an edit to a kernel's own file, not to the files that it calls, nor changed flags.
    """
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK} {LANES}".encode())
    for path in (Path(__file__), *sorted(sources.glob("*.py"))):
        digest.update(path.read_bytes())
    root = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("melonink", appauthor=False))
    return root / f"{sources.name}-{digest.hexdigest()[:16]}"


@cache
def _announce() -> None:
    logging.getLogger("melonink").warning("Compiling for this processor. This happens only on first use.")


class _CheckedFile(caching.IndexDataCacheFile):  # type: ignore[misc]
    """Machine code stored with a checksum, because running a damaged copy would crash the process."""

    def save(self, key: object, code: object) -> None:
        super().save(key, zlib.compress(caching.dumps((key, code)), 1))

    def load(self, key: object) -> object:
        stored_key, code = caching.pickle.loads(zlib.decompress(super().load(key)))
        return code if stored_key == key else None  # two first runs at once can swap their files


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's cache, for which a damaged file or a full disk costs a compilation and nothing more."""

    def __init__(self, function: Callable[..., Any]) -> None:
        folder = _cache_folder(Path(inspect.getfile(function)).parent)
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = usual
        self._cache_file = _CheckedFile(self.cache_path, self._impl.filename_base, folder.name)

    def load_overload(self, signature: object, context: object) -> object:
        with suppress(Exception):  # unpickling a damaged file can raise anything
            rtsys.initialize(context)  # all that cached code needs; Numba would import its whole compiler
            if (compiled := self._load_overload(signature, context)) is not None:
                return compiled
        _announce()
        return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):
            try:
                super().save_overload(signature, compiled)
            except Exception:  # the index is damaged: start a new one
                self.flush()
                super().save_overload(signature, compiled)
