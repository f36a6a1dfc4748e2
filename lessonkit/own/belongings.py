"""Where a visitor's own data lives: in memory, apart from every cache, until soon after they leave.

A browser tab makes up a secret token, which outlasts a reload and never enters a link.
"""

import os
import pickle
import re
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING, Any, TypeVar

from cachetools import LRUCache
from cachetools.func import ttl_cache

if TYPE_CHECKING:
    from lessonkit.own.table import OwnTable
    from lessonkit.own.upload import Upload

KEPT_TRAININGS, UNDO_STEPS = 4, 100
BUDGET = int(os.environ.get("ML_EXPLAINERS_DATA_MB", 2048)) * 2**20
# Hold it from checking for room until the data is kept.
ADMITTING = threading.Lock()
TOKEN = re.compile("[0-9a-f]{32}")
Result = TypeVar("Result")


@dataclass
class History:
    """The dataset that a drawing came from, and the drawing before each stroke (at first, None).

    Each is kept as bytes. A hall's worth of tables would make every garbage collection a long pause.
    """

    source: str
    earlier: deque[bytes] = field(default_factory=lambda: deque(maxlen=UNDO_STEPS))

    def push(self, own: "OwnTable | None") -> None:
        self.earlier.append(pickle.dumps(own))

    def pop(self) -> "OwnTable | None":
        return pickle.loads(self.earlier.pop())

    @property
    def size(self) -> int:
        return sum(map(len, self.earlier.copy()))  # another thread may be adding a stroke


@dataclass
class Belongings:
    """`tables` go by the names in `lessonkit.own.names`, as do the drawings' `histories`.

    `upload` is what the table came from, and `pending` a later file that has not taken its place.
    `refusal` says why the latest file was not taken at all.
    """

    tables: dict[str, "OwnTable"] = field(default_factory=dict)
    histories: dict[str, History] = field(default_factory=dict)
    upload: "Upload | None" = None
    pending: "Upload | None" = None
    refusal: str = ""
    trainings: LRUCache[str, Any] = field(default_factory=lambda: LRUCache(KEPT_TRAININGS))
    results: dict[str, tuple[Any, Any]] = field(default_factory=dict)
    lock: threading.RLock = field(default_factory=threading.RLock)

    def remembered(self, name: str, key: Any, make: Callable[[], Result]) -> Result:
        """The latest result of this name, made afresh when its key changes."""
        if (kept := self.results.get(name)) is None or kept[0] != key:
            kept = self.results[name] = key, make()
        return kept[1]

    def drop(self, name: str) -> None:
        """Delete a drawing."""
        self.tables.pop(name, None)
        self.histories.pop(name, None)
        self.results.clear()

    def sizes(self) -> dict[int, int]:
        """The bytes of each thing held, by its identity, so that what is shared counts once."""
        sizes = {id(history): history.size for history in [*self.histories.values()]}
        for own in [*self.tables.values()]:
            sizes[id(own.table)] = own.size
            sizes |= {id(found): found.size for found in [*own.fits.values()]}
        for upload in filter(None, [self.upload, self.pending]):
            sizes[id(upload.file)] = len(upload.file.zipped)
            if upload.reading:
                sizes[id(upload.reading.table)] = upload.reading.size
        return sizes


_BY_TOKEN: dict[str, Belongings] = {}
_SEEN: dict[str, float] = {}


def belongings(token: str) -> Belongings:
    """This tab's, begun now if it has none."""
    if not TOKEN.fullmatch(token):
        raise ValueError("That is not a tab's token.")
    _SEEN[token] = time.monotonic()
    return _BY_TOKEN.get(token) or _BY_TOKEN.setdefault(token, Belongings())


def held_for(token: str) -> Belongings:
    """This tab's, or else empty ones that nobody keeps. It counts as a sign of life."""
    return belongings(token) if token in _BY_TOKEN else Belongings()


def forget(token: str) -> None:
    """Drop all of this tab's data. The next sweep lists it, so that any cycles are collected too."""
    if _BY_TOKEN.pop(token, None):
        _SEEN[token] = -inf


def sweep(patience: float) -> list[str]:
    """Forget the tabs that have given no sign of life for so many seconds, and list them."""
    gone = [token for token, seen in list(_SEEN.items()) if time.monotonic() - seen > patience]
    for token in gone:
        _BY_TOKEN.pop(token, None)
        _SEEN.pop(token, None)
    return gone


def bytes_held() -> int:
    """By all visitors' files, tables and drawings."""
    sizes: dict[int, int] = {}
    for kept in list(_BY_TOKEN.values()):
        sizes |= kept.sizes()
    return sum(sizes.values())


@ttl_cache(ttl=1)
def bytes_lately_held() -> int:
    """Close enough for a stroke, which adds little. Counting for each would slow a hall down."""
    return bytes_held()


def check_room(size: int, held: Callable[[], int] = bytes_held) -> None:
    """Refuse what would pass the server's budget. Nobody's data is dropped to make room."""
    if held() + size > BUDGET:
        raise ValueError(
            "The server has no room for more data just now. Try a smaller table, or try again later."
        )
