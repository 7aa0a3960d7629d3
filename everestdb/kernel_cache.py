"""Where compiled kernels are kept, and word of their being compiled."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from everestdb.events import Listener, Notice

COMPILING = Notice("Compiling kernels for this processor. Later runs reuse them.")


def ensure_kernel_cache() -> None:
    """Call before importing numba, which fails if it can write neither beside the kernels nor in the home folder."""
    user_cache = "~/Library/Caches" if sys.platform == "darwin" else os.environ.get("XDG_CACHE_HOME", "~/.cache")
    usual = [Path(__file__).parent / "kernels" / "__pycache__", Path(os.path.expanduser(user_cache), "numba")]  # noqa: PTH111 - Path.expanduser raises for a user with no home.
    if "NUMBA_CACHE_DIR" not in os.environ and not any(map(_can_write, usual)):
        os.environ["NUMBA_CACHE_DIR"] = str(_private_temporary_folder())


@contextmanager
def announcing_compilation(listener: Listener) -> Iterator[None]:
    """Give one notice if any kernel has to be compiled. Loading one from the cache gives none."""
    from numba.core import event

    first = threading.Lock()

    class Announcer(event.Listener):
        def on_start(self, started: Any) -> None:
            is_ours = started.data["dispatcher"].py_func.__module__.startswith("everestdb")
            if is_ours and first.acquire(blocking=False):
                listener(COMPILING)

        def on_end(self, ended: Any) -> None:
            pass

    with event.install_listener("numba:compile", Announcer()):
        yield


def _can_write(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(folder, os.W_OK)


def _private_temporary_folder() -> Path:
    import tempfile

    folder = Path(tempfile.gettempdir(), f"everestdb-kernels-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    # The cache holds code, so a folder that someone else made under this name cannot be trusted.
    return folder if folder.lstat().st_uid == os.getuid() else Path(tempfile.mkdtemp())
