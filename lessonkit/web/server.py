"""What `app.py` hands to Streamlit: the page to run, the kit's own routes, and start-up work."""

import asyncio
import gc
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware

from lessonkit.computing import memory
from lessonkit.computing.workload import wait_for_a_lull
from lessonkit.own.belongings import held_for, sweep
from lessonkit.web.adapter import close_departed
from lessonkit.web.navigation import run_page
from lessonkit.web.room_routes import RoomRoutes
from lessonkit.web.routes import PRESENT, Routes
from lessonkit.web.site import Site
from lessonkit.web.startup import announce, opening_course, prepare_process, read_flags
from lessonkit.web.static import StaticAssets

SWEEP_SECONDS = 5


class Server:
    def __init__(self, folder: Path) -> None:
        prepare_process()
        flags = read_flags()
        self.site = Site(opening_course(folder, flags))
        # Streamlit does not put custom routes under its base path.
        base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
        self._routes = Routes(self.site, base)
        self.routes = [*self._routes.table, *RoomRoutes(self.site, base).table]
        self.middleware = [Middleware(StaticAssets, site=self.site, base=base)]
        self._reloads = flags.dev
        if flags.dev:
            from lessonkit.authoring.reloading import Reloader

            self.middleware[:1] = [Middleware(Reloader, self._routes, folder, flags, base)]
        # Starlette would otherwise put any upload over 1 MB in a temporary file.
        MultiPartParser.spool_max_size = (st.get_option("server.maxUploadSize") + 1) * 2**20

    def run_page(self) -> None:
        run_page(self.site)

    @asynccontextmanager
    async def lifespan(self, _app: Any) -> AsyncIterator[None]:
        announce()
        if not self._reloads:  # what it warmed would be dropped at the first save
            threading.Thread(target=self._warm, name="warm-up", daemon=True).start()
        sweeping = asyncio.create_task(_keep_sweeping())
        yield
        sweeping.cancel()

    def _warm(self) -> None:
        self._routes.load_answers()  # heavy, so kept off the path to listening
        from lessonkit.computing.helper import keep_helper, suit_small_tables
        from lessonkit.web.warming import warm

        suit_small_tables()
        gc.freeze()  # as `memory.collect` will, but a class may leave no lull for that
        course = self.site.course
        threading.Thread(target=keep_helper, args=[course], name="helper", daemon=True).start()
        wait_for_a_lull()
        warm(course)
        memory.collect()


async def _keep_sweeping() -> None:
    """Free the data of visitors who have gone."""
    # A session can be closed only while Streamlit would still resume it.
    lasts = st.get_option("server.disconnectedSessionTTL")
    patience = max(lasts - 2 * SWEEP_SECONDS, SWEEP_SECONDS)
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        for token in PRESENT:
            held_for(token)
        close_departed(patience)
        if sweep(patience):
            memory.collect()
