"""Keep a process small. glibc holds on to the memory that is freed, unless it is told not to."""

import ctypes
import gc
import os
import platform
import threading
import time

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h
REUSED_BYTES = 16 * 2**20
TRIM_SECONDS = 1


def stay_small() -> None:
    """Call this once, before NumPy is imported."""
    # A huge page stays whole for as long as any of it is in use, and Arrow has a heap of its own.
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        # Threads would get heaps of their own, and each keeps its high-water mark for good.
        libc.mallopt(M_ARENA_MAX, 1)
        # Fresh pages for each array can take a quarter of a scene's time. The trimming frees them.
        libc.mallopt(M_MMAP_THRESHOLD, REUSED_BYTES)
        libc.mallopt(M_TRIM_THRESHOLD, 2 * REUSED_BYTES)
        threading.Thread(target=_keep_trimming, args=[libc], name="trim", daemon=True).start()


def collect() -> None:
    """Free all garbage, and exempt what is left from Python's own collections until the next call.

    Each full one would otherwise walk every library's objects, and hold up a scene for 0.2 s.
    """
    gc.unfreeze()
    gc.collect()
    gc.freeze()


def _keep_trimming(libc: ctypes.CDLL) -> None:
    while True:
        time.sleep(TRIM_SECONDS)
        libc.malloc_trim(0)
