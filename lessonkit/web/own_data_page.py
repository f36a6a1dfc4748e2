"""The page where a visitor loads a table, checks how it was read, and chooses its columns.

All its state is in the tab's belongings, so a reload loses nothing. Streamlit keeps a departed
session for a while, so a widget's callback holds only the token, and never a table.
"""

import streamlit as st

from explainers.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MEGABYTE
from lessonkit.computing.workload import turn
from lessonkit.declaration.dataset import Dataset
from lessonkit.exports.overview import overview_html
from lessonkit.own.belongings import Belongings, belongings, forget, held_for
from lessonkit.own.loading import load
from lessonkit.own.names import OWN, label_of
from lessonkit.own.suiting import Link, suiting
from lessonkit.own.table import OwnTable
from lessonkit.text.markup import render
from lessonkit.web.adapter import release_uploads
from lessonkit.web.own_data_columns import show_columns
from lessonkit.web.own_data_reading import say, show_pending, show_reading
from lessonkit.web.site import Site

MEGABYTES = MAX_BYTES // MEGABYTE
PASTED = "The pasted table"


def show_own_data(site: Site, token: str) -> None:
    """`token` is the browser tab's secret."""
    kept = held_for(token)
    st.title("Your data", anchor=False)
    st.write(
        "Load a table once, and it joins the Data menu of each lesson that it suits. It stays in the "
        "server's memory, for this browser tab only. A reload keeps it, and it is dropped within two "
        f"minutes after you close the tab. Limits: {MEGABYTES} MB, {MAX_ROWS:,} rows, "
        f"{MAX_COLUMNS} columns."
    )
    _show_inputs(token)
    with st.container():  # always there, so that what follows keeps its place
        if kept.refusal:
            say(kept.refusal + " Your table is still in use." * bool(kept.upload), warning=True)
        if kept.pending:
            show_pending(token, kept.pending, kept.upload is not None)
    if kept.upload and (own := kept.tables.get(OWN)):
        show_reading(token, kept.upload, own)
        show_columns(token, kept.upload, own)
        _show_overview(kept, own)
        _show_lessons(site, kept, own)
    _show_drawings(token, kept)
    if kept.tables or kept.pending:
        st.button("Forget my data", key="own_forget", on_click=_forget, args=(token,))


def _key(name: str) -> str:
    return f"own_{name}_{st.session_state.get(f'own_{name}', 0)}"


def _clear(name: str) -> None:
    """A new key makes a new widget, and the old one's file or text leaves the session."""
    st.session_state[f"own_{name}"] = st.session_state.get(f"own_{name}", 0) + 1


def _show_inputs(token: str) -> None:
    upload, paste = st.columns(2)
    upload.file_uploader(
        "Upload a CSV, TSV, text, ARFF or Excel file",
        key=_key("file"),
        on_change=_take_file,
        args=(token,),
    )
    upload.html(str(render("upload_refused.html", megabytes=MEGABYTES)))
    with paste.form("paste", border=False):
        st.text_area("Or paste a table", key=_key("text"), height=68)
        st.form_submit_button("Use the pasted table", on_click=_take_text, args=(token,))


def _take_file(token: str) -> None:
    if file := st.session_state.get(_key("file")):
        load(belongings(token), file.getvalue(), file.name)
        _clear("file")
        release_uploads()


def _take_text(token: str) -> None:
    # The second click of a double one finds the box empty.
    text = st.session_state.get(_key("text"), "")
    if (text.strip() or not held_for(token).upload) and load(
        belongings(token), text.encode(), PASTED
    ):
        _clear("text")


def _forget(token: str) -> None:
    forget(token)
    _clear("text")


def _show_overview(kept: Belongings, own: OwnTable) -> None:
    looking = st.expander("Look at the data", key="own_overview", on_change="rerun")
    if not looking.open:
        return
    dark = st.context.theme.type == "dark"

    def overview() -> str:
        target = own.column(own.target).dropna() if own.target else None
        features = own.columns(own.features, (own.table if target is None else target).index)
        with turn():
            return overview_html(Dataset(features, target, "Your table.", private=True), dark)

    looking.html(kept.remembered("table's overview", (own, dark), overview))


def _show_lessons(site: Site, kept: Belongings, own: OwnTable) -> None:
    def show_links(links: dict[str, Link]) -> None:
        with st.container(horizontal=True):
            for slug, link in links.items():
                page = st.session_state["pages"][slug]
                st.page_link(page, query_params=link, icon=":material/arrow_forward:")

    st.subheader("Open it in a lesson", anchor=False)
    with st.container(), st.spinner("Trying it in each lesson…"):
        found = kept.remembered("suiting", own, lambda: suiting(own, site.course.catalog))
    show_links(found.links)
    if found.banded:
        say(
            f"“{own.target}” is a quantity, and these lessons predict classes. They open with it "
            "cut into two bands, low and high:"
        )
        show_links(found.banded)
    if found.unsuited:
        st.html(str(render("unsuited.html", unsuited=found.unsuited)))


def _show_drawings(token: str, kept: Belongings) -> None:
    if names := sorted(kept.histories):
        st.subheader("Your drawings", anchor=False)
        with st.container(horizontal=True):
            for name in names:
                label = f"Delete {label_of(name).lower()}"
                st.button(label, key=f"own_delete_{name}", on_click=_delete, args=(token, name))


def _delete(token: str, name: str) -> None:
    held_for(token).drop(name)
