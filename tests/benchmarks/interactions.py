"""How long each of a lesson's interactions takes in a real browser, in milliseconds."""

import sys
import tempfile
from pathlib import Path
from shutil import copy

import numpy as np
import pandas as pd

from lessonkit.story.stops import stops
from tests.browser import walking
from tests.browser.driving import CHROMIUM, METERED, Visitor, chromium
from tests.browser.serving import App
from tests.lessons import CATALOG, choices, lesson, setup, views

HERE = Path(__file__).parent
FAR_SEED = "17"


def timed_visitor(browser):
    visitor = Visitor(browser, metered=False)
    visitor.page.add_init_script(path=HERE / "clock.js")
    visitor.page.wait_for_timeout(
        400
    )  # a new profile is still starting, which is no part of any page
    return visitor


def time_to_picture(page, act):
    count = page.evaluate("clock.pictures.length")
    act()
    return page.evaluate("(count) => clock.nth(count)", count)["after"]


def first_picture(page, url):
    page.goto(url, wait_until="commit")
    page.wait_for_function("window.clock")
    return page.evaluate("clock.nth(0)")["at"]


def key_presses(page, keys, pause=25):
    times = []
    for key in keys:
        times.append(time_to_picture(page, lambda key=key: page.keyboard.press(key)))
        page.wait_for_timeout(pause)
    return times


def conventional(browser):
    """Run from an empty folder, so that it gets Streamlit's defaults."""
    with tempfile.TemporaryDirectory() as folder:
        script = copy(HERE / "conventional.py", folder)
        flags = ("--server.address", "localhost", "--browser.gatherUsageStats", "false")
        with App(
            flags, (sys.executable, "-m", "streamlit", "run", script), options={"cwd": folder}
        ) as app:
            visitor = timed_visitor(browser)
            first_picture(visitor.page, app.url)
            visitor.page.get_by_role("slider").focus()
            times = key_presses(visitor.page, ["ArrowRight"] * 17, pause=400)[2:]
            visitor.close()
    return float(np.median(times))


def rested(visitor):
    """Wait until the stage has fetched all that it means to ahead of need."""
    asked = None
    while asked != visitor.asked:
        asked = visitor.asked
        visitor.page.wait_for_timeout(900)
    return visitor


def slider(visitor, presses=30):
    """Steps to and fro from the middle of the main sweep."""
    last = int(visitor.slider.get_attribute("max"))
    visitor.slider.fill(str(last // 2))
    rested(visitor.settled()).slider.focus()
    reach = min(last - last // 2, presses // 2)
    keys = ((["ArrowRight"] * reach + ["ArrowLeft"] * reach) * presses)[:presses]
    sent = visitor.asked
    times = key_presses(visitor.page, keys)
    assert visitor.asked == sent, "a sweep sent a message to the server"
    return times


def frames_a_second(visitor):
    """With the main sweep moved on every animation frame, as a fast drag or play does."""
    return visitor.slider.evaluate(
        """async (input) => {
          clock.rasterise = false;
          const [count, start] = [clock.pictures.length, performance.now()];
          for (let frame = 0; frame < 45; frame++) {
            input.value = (input.valueAsNumber + 1) % (Number(input.max) + 1);
            input.dispatchEvent(new Event("input"));
            await new Promise(requestAnimationFrame);
          }
          clock.rasterise = true;
          return (clock.pictures.length - count) * 1000 / (performance.now() - start);
        }"""
    )


def setting_action(page, name, text):
    """Get ready to change a setting, and return the one input that does it."""
    control = page.locator(f'[data-setting="{name}"]')
    if control.locator("input").count():
        return control.locator(f'[value="{text}"]').click
    if control.locator("option").count():
        return lambda: control.select_option(text)
    control.fill(text)
    return lambda: page.keyboard.press("Enter")


def beats(page):
    """From each press of Next to the first picture after it, with a moment to read in between."""
    times = []
    while page.locator(walking.NEXT).count():
        walking.at_rest(page)
        page.wait_for_timeout(700)
        times.append(time_to_picture(page, page.locator(walking.NEXT).click))
    return times


def settings(visitor, slug, link=None):
    """Each offered setting moved to a value that no beat uses, and back.

    Returns the times when not cached, when cached, and when a model had to be trained.
    With a `link`, they start from that, and the view stays.
    """
    page, fresh, cached, trained = visitor.page, [], [], []
    progress = page.locator(".training span")
    start = setup(slug, link)
    known = [start.query, *(stop.setup.query for stop in stops(lesson(slug)).values())]
    for name, setting in choices(start.view).items():
        spelled = map(setting.spell, setting.options)
        others = [
            text for text in spelled if setup(slug, start.query | {name: text}).query not in known
        ]
        if name not in start.query or not others or (link and name == "view"):
            continue
        for text, times in ((others[-1], fresh), (start.query[name], cached)):
            progress.evaluate("(words) => words.textContent = ''")
            taken = time_to_picture(page, setting_action(page, name, text))
            (trained if progress.text_content() else times).append(taken)
            visitor.settled()
    return fresh, cached, trained


def unready(app, slugs):
    """Every view's settings, with nothing fetched ahead, on a sample that the warm-up leaves out."""
    rows = []
    with chromium(CHROMIUM) as browser:
        for slug in slugs:
            visitor = timed_visitor(browser)
            visitor.page.add_init_script(METERED)
            # Each new page would count as a visitor, and twenty of those as a class.
            visitor.open(f"{app.url}/{slug}?mode=explore")
            for view in views(slug):
                if view:
                    setting_action(visitor.page, "view", view["view"])()
                if "seed" in visitor.settled().query:
                    setting_action(visitor.page, "seed", FAR_SEED)()
                fresh, _, trained = settings(visitor.settled(), slug, visitor.query)
                place = f"{slug} {view.get('view', '')}"
                rows += [("setting", place, time) for time in fresh]
                rows += [("training", place, time) for time in trained]
            visitor.close()
    print("With nothing ready. Targets: a setting 150 ms, a training's first frame 300 ms")
    for kind, table in pd.DataFrame(rows, columns=["kind", "view", "ms"]).groupby("kind"):
        slowest = table.groupby("view").ms.max().nlargest(8).round()
        median, high = table.ms.quantile([0.5, 0.95])
        print(f"{len(table)} {kind}s: median {median:.0f} ms, p95 {high:.0f}.", slowest.to_string())


def near_settings(visitor):
    """Each setting moved one step, once the page has rested.

    Returns the times, and apart from them those of steps that began a training.
    """
    page, times, trained = visitor.page, [], []
    progress = page.locator(".training span")
    for name in page.eval_on_selector_all(
        "[data-setting]:has(option, input)", "all => all.map((it) => it.dataset.setting)"
    ):
        values = page.locator(f'[data-setting="{name}"] :is(option, input)').evaluate_all(
            "all => all.map((it) => it.value)"
        )
        values = [value for value in values if value != "own"]
        if name == "view" or len(values) < 2 or (now := visitor.query.get(name)) not in values:
            continue
        rested(visitor)
        place = values.index(now)
        following = values[place + 1 if place + 1 < len(values) else place - 1]
        progress.evaluate("(words) => words.textContent = ''")
        taken = time_to_picture(page, setting_action(page, name, following))
        (trained if progress.text_content() else times).append(taken)
        visitor.settled()
    return times, trained


def measure(browser, url, slug):
    visitor = timed_visitor(browser)
    page = visitor.page
    link = first_picture(page, f"{url}/{slug}")
    steps = beats(page)
    visitor.open(f"{url}/{slug}?mode=explore")
    # With nothing fetched ahead, as on a metered link.
    page.evaluate(METERED)
    fresh, cached, trained = settings(visitor, slug)
    near, near_trained = near_settings(visitor.open(f"{url}/{slug}?mode=explore"))
    slides, rates = [], []
    for place, view in enumerate(views(slug)):
        if place:
            visitor.open(f"{url}/{slug}?view={view['view']}")
        slides.append(slider(visitor))
        rates.append(frames_a_second(visitor))
    before, after = CATALOG.neighbours(slug)
    onward = page.locator(".neighbours a").nth(1 if after else 0)
    onward.scroll_into_view_if_needed()
    visitor.settled()
    following = time_to_picture(page, onward.click) if before or after else np.nan
    visitor.close()
    return {
        "slider": max(map(np.median, slides)),
        "slowest view": views(slug)[np.argmax([np.median(times) for times in slides])].get("view"),
        "slider p95": max(np.percentile(times, 95) for times in slides),
        "frames/s": min(rates),
        "setting": np.median(fresh) if fresh else np.nan,
        "one step": np.median(near) if near else np.nan,
        "slowest step": max(near, default=np.nan),
        "slowest": max(fresh, default=np.nan),
        "cached": np.median(cached) if cached else np.nan,
        "training": max(trained + near_trained, default=np.nan),
        "beat": np.median(steps),
        "slowest beat": max(steps),
        "link": link,
        "next": following,
    }
