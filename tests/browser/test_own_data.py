import io
import re
import time
import xml.etree.ElementTree as ET

import numpy as np
import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.serving import app_of, instrumented

NAMES = ["<b>x</b>", 'it\'s "x" a.b[0]', "=1+1"]
LABELS = ["**猫**", "<img src=x>"]
SLOW = {"timeout": 60_000}
LESSONS = ("knn", "k-means", "logistic-regression", "least-squares", "hierarchical-clustering")
PRICES = b"id;width;height;price\n" + b"".join(
    b"%d;%d,5;%d;%d\n" % (row, row % 17, row % 13, 100 + row * 7 % 90) for row in range(1, 41)
)


@pytest.fixture(scope="module")
def app(browser):
    with app_of(*LESSONS) as app:
        yield app


def table(rows=80):
    points = np.random.default_rng(0).normal(size=(rows, 2))
    labels = np.where(points.sum(axis=1) > 0, *LABELS)
    return pd.DataFrame(dict(zip(NAMES, [*points.T, labels], strict=True)))


def upload(visitor, app, content, name="mine.csv"):
    if "/your-data" not in visitor.page.url:
        visitor.page.goto(f"{app.url}/your-data")
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    expect(chooser := visitor.page.locator("input[type=file]")).to_have_count(1, **SLOW)
    chooser.set_input_files(file)


def sees(visitor, text):
    expect(visitor.page.get_by_text(text).filter(visible=True).first).to_be_visible(**SLOW)


def pick(visitor, label, option):
    """From one of Streamlit's menus."""
    menu = visitor.page.get_by_role("combobox", name=re.compile(f"{label}$"))
    expect(menu).to_have_count(1, **SLOW)
    menu.hover()
    visitor.page.wait_for_timeout(300)  # scrolling to it would close a menu opened at once
    menu.click()
    visitor.click(option, "option")


def shows(visitor, label, option):
    menu = visitor.page.get_by_role("combobox", name=re.compile(f"{label}$"))
    expect(menu).to_have_value(option, **SLOW)


def click_chart(visitor, across=0.3, down=0.7):
    box = visitor.page.locator(".canvas").first.bounding_box()
    with visitor.redrawing():
        visitor.page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])


def open_in_knn(visitor):
    visitor.page.get_by_test_id("stMain").get_by_role("link", name="Nearest neighbours").click()
    return visitor.settled()


def points(visitor):
    with visitor.page.expect_download() as waiting:
        visitor.click("Download points")
    return pd.read_csv(waiting.value.path())


def test_an_upload_is_a_dataset_for_its_visitor_alone(new_visitor, app, tmp_path):
    owner, other = new_visitor(), new_visitor()
    upload(owner, app, table().to_csv(index=False, sep=";", decimal=",").encode("utf-16"))
    expect(owner.page.get_by_text("mine.csv: 80 rows and 3 columns")).to_be_visible(**SLOW)
    sees(owner, "We suggest predicting “=1+1”, a category, from 2 features")
    expect(owner.page.locator(".preview th").first).to_have_text(f"{NAMES[0]}quantity, 0 missing")
    owner.page.get_by_text("Look at the data").click()
    owner.page.get_by_alt_text("A histogram of each").wait_for()
    mine = open_in_knn(owner).caption
    assert any(label in mine for label in LABELS)
    assert all(label in owner.page.inner_text(".legend") for label in LABELS)
    assert owner.page.locator(".stage :is(b, img)").count() == 0

    other.open(owner.page.url)
    expect(other.page.locator(".notice")).to_contain_text("a link never carries")
    assert other.query["dataset"] == "moons"
    other.choose("Data", "Your table")
    expect(other.page.locator(".problem")).to_contain_text("not loaded one", **SLOW)

    (file := tmp_path / "saved.html").write_bytes(owner.download("HTML"))
    assert other.open(file.as_uri()).caption == mine
    assert other.page.locator(".lessonkit :is(b, img)").count() == 0
    assert {*NAMES[:2], *LABELS} <= set(ET.fromstring(owner.download("SVG")).itertext())
    assert b"explainers" not in owner.download("Python")

    with owner.reveal("one-neighbour").redrawing():
        owner.click("Explore")
    assert owner.query["dataset"] == "moons"
    with owner.redrawing():
        owner.choose("Data", "Your table")
    expect(owner.page.locator(".aside")).to_contain_text("80 rows")
    assert not any(text in app.output() for text in [*NAMES, *LABELS, "mine.csv"])


def test_a_pasted_table_is_asked_about_and_corrected(visitor, app):
    page = visitor.page
    page.goto(f"{app.url}/your-data")
    page.get_by_label("Or paste a table").fill("a\tb\n1,234\t5\n2,500\t6")
    visitor.click("Use the pasted table")
    expect(page.get_by_role("alert")).to_contain_text("could be 1234 or 1.234", **SLOW)
    pick(visitor, "Decimal mark", "Comma (1.234,5)")
    expect(page.get_by_text("2 rows and 2 columns")).to_be_visible(**SLOW)
    pick(visitor, "Header row", "No header")
    expect(page.get_by_text("3 rows and 2 columns")).to_be_visible(**SLOW)
    visitor.click("Forget my data")
    expect(page.get_by_text("Preview")).to_be_hidden(**SLOW)


def test_points_are_added_moved_relabelled_removed_and_undone(knn):
    page, original = knn.page, knn.caption
    knn.click("Draw")
    box = page.locator(".canvas").first.bounding_box()
    corner, beside = (box["x"] + 90, box["y"] + 300), (box["x"] + 130, box["y"] + 300)
    with knn.redrawing():
        page.mouse.click(*corner)
    added = points(knn)
    assert len(added) == 301 and added.Class.iloc[-1] == "Class A"
    knn.click("Move")
    with knn.redrawing():
        page.mouse.move(*corner)
        page.mouse.down()
        page.mouse.move(*beside)
        page.mouse.up()
    knn.click("Relabel")
    page.locator(".drawing select").select_option("Class B")
    with knn.redrawing():
        page.mouse.click(*beside)
    changed = points(knn)
    assert changed.head(300).equals(added.head(300))
    assert changed.Class.iloc[-1] == "Class B" and changed.iloc[-1, 0] > added.iloc[-1, 0] + 0.3
    knn.click("Remove")
    with knn.redrawing():
        page.mouse.click(*beside)
    assert len(points(knn)) == 300
    for _ in range(4):
        knn.click("Undo")
    page.wait_for_url("**dataset=moons*")
    assert knn.settled().caption == original


def test_a_large_upload_touches_no_disk_and_is_freed_on_an_idle_server(visitor, tmp_path):
    # The server reports on itself here: each temporary file, and each table that is freed.
    options = instrumented(
        tmp_path,
        """
import sys, weakref
def watch(event, arguments):
    if event == "tempfile.mkstemp":
        print("temporary file", flush=True)
sys.addaudithook(watch)
from lessonkit.own.upload import Reading
start = Reading.__init__
def init(self, table, *others, **named):
    start(self, table, *others, **named)
    weakref.finalize(table, print, "table freed", flush=True)
Reading.__init__ = init
""",
    )
    options["env"]["STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL"] = "1"
    with app_of("knn", options=options) as app:
        visitor.open(f"{app.url}/knn")
        before = app.output().count("temporary file")
        upload(visitor, app, table(60_000).to_csv(index=False).encode())
        expect(open_in_knn(visitor).page.locator(".aside")).to_contain_text(
            "sample of 400 of the 60,000"
        )
        assert app.output().count("temporary file") == before
        assert "table freed" not in app.output()
        visitor.close()
        deadline = time.monotonic() + 60
        while "table freed" not in app.output() and time.monotonic() < deadline:
            time.sleep(0.5)
        assert "table freed" in app.output()
        listening = [
            c.laddr.ip
            for c in psutil.Process(app.process.pid).net_connections()
            if c.status == "LISTEN"
        ]
        assert listening and all(
            re.fullmatch(r"127\.0\.0\.1|::1", address) for address in listening
        )


def test_points_can_be_drawn_and_moved_by_keyboard_alone(knn):
    def last_point():
        with knn.page.expect_download() as waiting:
            knn.click("Download points")
        table = pd.read_csv(waiting.value.path())
        return len(table), table.iloc[-1, 0]

    knn.click("Draw")
    pencil = knn.page.get_by_role("button", name="Pencil")
    with knn.redrawing():
        for key in ["Shift+ArrowUp"] * 4 + ["Shift+ArrowRight"] * 4 + ["Enter"]:
            pencil.press(key)
    rows, before = last_point()
    knn.click("Move")
    with knn.redrawing():
        for key in ("Enter", "Shift+ArrowLeft", "Enter"):
            pencil.press(key)
    assert rows == 301 and last_point()[0] == 301 and last_point()[1] < before


def test_on_a_slow_server_strokes_show_at_once_and_keep_their_place_in_the_queue(knn):
    page, waiting = knn.page, []
    knn.click("Draw")
    click_chart(knn)
    page.route("**/scene/**", lambda route: waiting.append(route))
    box, rings = page.locator(".canvas").first.bounding_box(), page.locator(".stroke")
    for place in range(3):
        with page.expect_response("**/draw/**"):
            page.mouse.click(box["x"] + 90 + 40 * place, box["y"] + 60)
        page.wait_for_timeout(200)
    assert rings.count() == 3 and len(waiting) == 1
    last = rings.last.bounding_box()
    assert last["x"] + last["width"] / 2 == pytest.approx(box["x"] + 170, abs=1)
    with page.expect_request("**/scene/**"):
        waiting[0].continue_()
    expect(rings).to_have_count(2)
    with knn.redrawing():
        waiting[1].continue_()
    assert rings.count() == 0 and len(points(knn)) == 304


def test_the_chosen_class_stays_chosen(knn):
    knn.click("Draw")
    knn.page.locator(".drawing select").select_option("Class C")
    box = knn.page.locator(".canvas").first.bounding_box()
    for place in range(5):
        knn.page.mouse.click(box["x"] + 90 + 25 * place, box["y"] + 60)
        knn.settled()
    assert points(knn).Class.tail(6).eq("Class C").tolist() == [False, *[True] * 5]


def test_a_point_drawn_where_there_are_no_classes_gets_a_real_one(knn, app):
    knn.click("Draw")
    click_chart(knn)
    knn.open(f"{app.url}/k-means?dataset=drawn").click("Draw")
    click_chart(knn, 0.5, 0.2)
    sees(knn, "takes its nearest point's class")
    knn.open(f"{app.url}/logistic-regression?dataset=drawn").click("Draw")
    drawn = points(knn)
    assert len(drawn) == 302 and set(drawn.Class) == {"Class A", "Class B"}


def test_a_second_drawing_leaves_the_first(knn, app):
    knn.click("Draw")
    click_chart(knn)
    first = points(knn)
    knn.open(f"{app.url}/least-squares?mode=explore").click("Draw")
    click_chart(knn, 0.8, 0.8)
    sees(knn, "still in the Data menu")
    assert knn.query["dataset"] == "drawn2"
    knn.open(f"{app.url}/knn?mode=explore")
    with knn.redrawing():
        knn.choose("Data", "Your drawing")
    knn.click("Draw")
    assert points(knn).equals(first)


def test_a_long_drawing_keeps_its_sample_and_shows_the_new_point(knn, app):
    knn.click("Draw")
    click_chart(knn)
    knn.open(f"{app.url}/hierarchical-clustering?dataset=drawn").click("Draw")
    before = knn.download("Python")
    click_chart(knn, 0.5, 0.15)
    old, new = (
        set(re.search(rb": \[(.*)\]", code)[1].split(b", "))
        for code in (before, knn.download("Python"))
    )
    assert len(new - old) == len(old - new) == 1
    assert float(min(new - old)) == pytest.approx(points(knn).iloc[-1, 0])


def test_pasting_nothing_loses_nothing(visitor, app):
    visitor.page.goto(f"{app.url}/your-data")
    visitor.page.get_by_label("Or paste a table").fill(PRICES.decode())
    visitor.page.get_by_role("button", name="Use the pasted table").dblclick()
    sees(visitor, "40 rows and 4 columns")
    pick(visitor, "Header row", "No header")
    sees(visitor, "41 rows")
    visitor.click("Use the pasted table")
    pick(visitor, "Separator", "Semicolon")
    shows(visitor, "Separator", "Semicolon")
    shows(visitor, "Header row", "No header")
    sees(visitor, "Forget my data")


def test_choices_outlast_a_correction_and_a_header_row_stays_on_its_sheet(visitor, app):
    upload(visitor, app, PRICES)
    shows(visitor, "Separator", "Automatic (Semicolon)")
    pick(visitor, "Target", "width")
    sees(visitor, "Lessons will predict “width”")
    pick(visitor, "Decimal mark", "Comma (1.234,5)")
    pick(visitor, "Change the kind of", "width")
    shows(visitor, "Kind", "Quantity")
    pick(visitor, "Kind", "Category")
    sees(visitor, "Lessons will predict “width”, a category")
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        table(20).to_excel(book, sheet_name="One", index=False)
        table(30).to_excel(book, sheet_name="Two", index=False)
    upload(visitor, app, file.getvalue(), "book.xlsx")
    shows(visitor, "Sheet", "Automatic (One)")
    pick(visitor, "Header row", "Row 3")
    sees(visitor, "18 rows")
    pick(visitor, "Sheet", "Two")
    sees(visitor, "30 rows")
    shows(visitor, "Header row", "Automatic (Row 1)")


def test_a_bad_file_is_refused_in_plain_sight_and_the_table_stays(visitor, app):
    upload(visitor, app, PRICES)
    sees(visitor, "40 rows")
    upload(
        visitor, app, b"Dear all,\nthe table is late.\nIt will come, I hope, soon.\n", "note.txt"
    )
    sees(visitor, "note.txt was not taken")
    sees(visitor, "mine.csv: 40 rows")
    upload(visitor, app, b"1,2\n" * 5_750_000, "huge.csv")
    sees(visitor, "larger than 20 MB")
    sees(visitor, "mine.csv: 40 rows")
    row = b"1.5,2.5," + b"x" * 196 + b"\n"
    upload(visitor, app, b"a,b,c\n" + row * 102_000, "large.csv")  # 20.9 million bytes
    sees(visitor, "large.csv: 102,000 rows")
    expect(visitor.page.locator(".upload-refused")).to_be_hidden()


def test_a_reload_keeps_the_table_and_its_choices_in_that_tab_alone(visitor, app):
    upload(visitor, app, PRICES)
    pick(visitor, "Target", "width")
    sees(visitor, "Lessons will predict “width”")
    visitor.page.reload()
    sees(visitor, "Lessons will predict “width”")
    caption = open_in_knn(visitor).caption
    visitor.page.reload()
    assert visitor.settled().caption == caption and visitor.query["dataset"] == "own"
    other = visitor.context.new_page()
    other.goto(visitor.page.url)
    expect(other.locator(".notice")).to_contain_text("a link never carries", **SLOW)


def test_a_quantity_is_refused_as_classes_until_it_is_cut_into_bands(visitor, app):
    upload(visitor, app, PRICES)
    sees(visitor, "40 rows")
    visitor.page.goto(f"{app.url}/knn?dataset=own")
    sees(visitor, "“price” is a quantity")
    visitor.choose("Bands", "3 bands")
    sees(visitor, "“price” is cut into 3 bands")
    assert "price" not in visitor.settled().page.url
