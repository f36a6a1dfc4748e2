"""A dragged point, over one WebSocket. Only its latest place is computed, and only changes are sent."""

import asyncio
import gzip
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import orjson
from pydantic import BaseModel
from starlette.websockets import WebSocket, WebSocketDisconnect

from lessonkit.computing.dragged import Pieces, dragged_frame
from lessonkit.computing.helper import helper_first, on_either_core
from lessonkit.computing.setup import Setup
from lessonkit.computing.training import never, trained_by
from lessonkit.computing.workload import note_visit, turn
from lessonkit.course.catalog import Entry
from lessonkit.own.belongings import held_for
from lessonkit.own.names import is_private

LONGEST_MOVE, IDLE_SECONDS = 4000, 60
# With few threads, a crowd's drags wait here, and not in the queue that everyone else uses.
_DRAGS = ThreadPoolExecutor(3, "drag")


class Move(BaseModel):
    """Moves are counted. The stage starts a new `drag` whenever it has had a whole scene."""

    number: int
    drag: int
    link: dict[str, str]
    beat: str = ""
    token: str = ""
    visit: str = ""


async def serve_drags(socket: WebSocket, entry: Entry) -> None:
    """Returns when it can go no further. The stage then asks for whole scenes, which say why."""
    moves: list[Move] = []
    moved = asyncio.Event()

    async def listen() -> None:
        with suppress(WebSocketDisconnect, KeyError, ValueError, TimeoutError):
            while text := await asyncio.wait_for(socket.receive_text(), IDLE_SECONDS):
                moves[:] = [Move.model_validate_json(text[:LONGEST_MOVE])]
                moved.set()

    listening = asyncio.create_task(listen())
    listening.add_done_callback(lambda _: moved.set())
    sent: Pieces = {}
    drag = None

    def next_frame() -> tuple[Move, Pieces]:
        """The point may move again while this waits for a thread."""
        move = moves[0]
        return move, _frame(entry, move)

    try:
        with suppress(Exception):  # a whole scene will report the same fault
            while await moved.wait() and not listening.done():
                move, pieces = await asyncio.wrap_future(_DRAGS.submit(next_frame))
                if move is moves[0] and not listening.done():
                    moved.clear()
                await socket.send_bytes(_changes(move, pieces, sent if move.drag == drag else {}))
                sent, drag = pieces, move.drag
    finally:
        listening.cancel()


def _frame(entry: Entry, move: Move) -> Pieces:
    note_visit(move.visit[:32])
    work = partial(dragged_frame, link=move.link, beat=move.beat)
    if not is_private(move.link):
        with trained_by(never):
            return on_either_core(work, entry, move.link, places=helper_first())
    with turn(), trained_by(never):
        return work(Setup.of(entry.load(), move.link, held_for(move.token).tables))


def _changes(move: Move, pieces: Pieces, known: Pieces) -> bytes:
    new = [(place, orjson.Fragment(v)) for place, v in pieces.items() if known.get(place) != v]
    return gzip.compress(
        orjson.dumps({"number": move.number, "drag": move.drag, "changes": new}), 4
    )
