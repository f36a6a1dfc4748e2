"""Learn, worked through one lesson as a beginner would."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser import walking
from tests.browser.hosting import exported
from tests.browser.test_stage import centre
from tests.browser.walking import CARD, NEXT, PHONE
from tests.lessons import lesson, step

SLOW = {"timeout": 60_000}


def at_beat(visitor, app, beat, slug="knn"):
    return visitor.open(f"{app.url}/{slug}?beat={beat}").page


def progress(page):
    return json.loads(page.evaluate("localStorage['ml-explainers.progress']"))


def phone(new_visitor):
    return new_visitor(size=PHONE, has_touch=True, is_mobile=True)


def test_a_bare_link_opens_one_panel_and_says_where_it_is(visitor, app):
    page = visitor.open(f"{app.url}/knn").page
    assert visitor.query == {"beat": "new-penguin"}
    expect(page.get_by_test_id("panel")).to_have_count(1)
    expect(page.locator(".place")).to_contain_text("Lesson 7 of 59 · Nearest neighbours")
    expect(page.locator(".builds a").first).to_have_text("Kinds of learning")
    for hidden in (".answer", ".caption", ".reading", ".tools", ".sweep"):
        expect(page.locator(hidden)).to_be_hidden()
    visitor.click("Tools")
    visitor.click("Share")
    assert page.locator("[name=link]").input_value().endswith("/knn?beat=new-penguin")


@pytest.mark.parametrize(
    ("link", "beat"),
    [
        ("guide=5&dataset=moons&k=9", "not-scaling"),
        ("beat=gone", "new-penguin"),
        ("k=3", None),
        ("hide=text", None),
    ],
)
def test_a_link_opens_its_beat_or_explore(link, beat, visitor, app):
    visitor.open(f"{app.url}/knn?{link}")
    assert visitor.query.get("beat") == beat
    expect(visitor.page.locator(CARD)).to_have_count(1 if beat else 0)
    assert visitor.page.locator(".notice").is_visible() == ("gone" in link)


def test_a_prediction_hides_its_result_keeps_the_first_guess_and_can_be_gone_back_to(visitor, app):
    page = at_beat(visitor, app, "one-neighbour")
    before = visitor.pixels()
    expect(page.locator(CARD)).to_have_attribute("data-kind", "predict")
    expect(page.locator(".after, .outcome, .sweep, .caption").filter(visible=True)).to_have_count(0)
    visitor.click("Many more")
    page.dblclick(NEXT)
    expect(page.locator(".outcome")).to_contain_text(
        "You said: Many more. Not quite.", use_inner_text=True
    )
    expect(page.locator("div.after")).to_contain_text("The count is 0.")
    assert visitor.settled().query == {"beat": "one-neighbour", "revealed": "1"}
    after = visitor.pixels()
    page.reload()
    assert visitor.settled().pixels() == after != before
    visitor.click("Back")
    assert visitor.settled().pixels() == before
    visitor.click("None at all")
    page.click(NEXT)
    expect(page.locator(".outcome")).to_contain_text("You were right", use_inner_text=True)
    assert progress(page)["stories"]["knn"]["guesses"] == {"one-neighbour": "more"}


def test_words_follow_the_frame_or_say_that_it_has_moved_and_never_vanish(visitor, app):
    page = at_beat(visitor, app, "in-between")
    done, away, best = page.locator("div.after"), page.locator(".away"), step("knn", "in-between")
    expect(done).to_be_hidden()
    visitor.slider.fill(str(best.k - 1))
    expect(done).to_contain_text(f"The validation error is {best.validation_error:.0%},")
    visitor.slider.fill("0")
    expect(away).to_be_visible()
    expect(done).to_contain_text(f"The validation error is {best.validation_error:.0%},")
    visitor.click("Go back to it")
    expect(away).to_be_hidden()
    assert visitor.settled().query == {"beat": "in-between", "k": str(best.k)}

    at_beat(visitor, app, "not-scaling&revealed=1")
    said = done.inner_text()
    with visitor.redrawing():
        visitor.click("On", "radio")
    expect(away).to_be_visible()
    assert done.inner_text() == said
    visitor.click("Go back to it")
    expect(page.get_by_role("radio", name="Off")).to_be_checked()


def test_explore_opens_on_the_beats_view_and_both_ways_back_return_to_it(visitor, app):
    page = at_beat(visitor, app, "not-scaling&revealed=1")
    for way_back in (lambda: visitor.click("Learn"), page.go_back):
        with visitor.redrawing():
            visitor.click("Explore")
        assert visitor.query.items() >= {"dataset": "penguins", "scaling": "off", "k": "15"}.items()
        expect(page.get_by_test_id("panel")).to_have_count(3)
        with visitor.redrawing():
            visitor.choose("Data", "Rings")
        way_back()
        expect(page.locator("div.after")).to_be_visible(**SLOW)
        assert visitor.settled().query == {"beat": "not-scaling", "revealed": "1"}


def test_no_panel_is_blank_on_the_way_through_and_the_next_lesson_follows(visitor, app):
    page = visitor.open(f"{app.url}/knn").page
    page.evaluate(
        """() => {
          window.blanks = 0;
          const small = new OffscreenCanvas(32, 32).getContext("2d", { willReadFrequently: true });
          const isBlank = (canvas) => {
            small.clearRect(0, 0, 32, 32);
            small.drawImage(canvas, 0, 0, 32, 32);
            return !small.getImageData(0, 0, 32, 32).data.some(Boolean);
          };
          const look = () => {
            const canvases = [...document.querySelectorAll(".panel canvas")];
            blanks += !canvases.length || canvases.some(isBlank);
            requestAnimationFrame(look);
          };
          look();
        }"""
    )
    assert list(walking.walk(page))[-1] == "recap"
    assert page.evaluate("blanks") == 0
    visitor.click("Next lesson: Scaling", "link")
    expect(page.locator("h1")).to_have_text(lesson("scaling").question, **SLOW)
    visitor.settled().click("ML Explainers", "link")
    expect(page.locator('.path [data-page="knn"] .state')).to_have_text("✓ Done")
    expect(page.locator('.path [data-page="scaling"] .state')).to_have_text("Started")


def test_a_return_visit_offers_the_beat_reached(visitor, app):
    page = at_beat(visitor, app, "a-tie")
    visitor.open(f"{app.url}/knn").click("Continue where you left off")
    expect(page.locator(CARD)).to_have_attribute("data-beat", "a-tie")


def test_a_challenge_shows_its_goal_and_controls_and_outlasts_a_reload(visitor, app):
    page = visitor.open(f"{app.url}/knn?dataset=penguins&k=9").page
    with visitor.redrawing():
        visitor.click("Start the challenge")
    expect(page.locator(CARD)).to_contain_text("12% or less")
    expect(page.locator(CARD)).to_be_in_viewport()
    visitor.slider.fill("8")
    visitor.settled().page.reload()
    assert visitor.settled().query["k"] == "9" and "knn-challenge" not in progress(page)["answers"]
    visitor.click("Tools")
    visitor.click("Reset")
    expect(visitor.settled().page.locator(".won")).to_be_hidden()
    visitor.slider.fill("8")
    visitor.click("On", "radio")
    expect(page.locator(".won")).to_be_visible(**SLOW)
    assert progress(page)["answers"]["knn-challenge"]["right"]


def test_reading_other_options_and_double_clicks_are_not_tries(visitor, app):
    question = lesson("knn").questions[1]
    page = at_beat(visitor, app, question.id)
    wrong, card = list(question.wrong), page.locator(CARD)
    for text in (wrong[0], question.right):
        card.get_by_role("button", name=text).dblclick()
    card.get_by_role("button", name=wrong[1]).click()
    expect(card.locator(".feedback:visible")).to_contain_text("Not quite")
    saved = progress(page)["answers"][f"knn-{question.id}"]
    assert (saved["right"], saved["rightFirstTime"], saved["tries"]) == (True, False, 2)


def test_a_percentage_may_be_typed_with_its_sign(visitor, app):
    question = lesson("bayes-rule").questions[0]
    card = at_beat(visitor, app, question.id, "bayes-rule").locator(CARD)
    card.get_by_test_id("guess").fill(f"{question.answer:g} %")
    card.get_by_test_id("guess").press("Enter")
    expect(card.locator(".feedback:visible")).to_contain_text("Right.")


def test_a_term_is_defined_on_a_tap(new_visitor, app):
    page = at_beat(phone(new_visitor), app, "k-nearest-neighbours")
    page.locator(CARD).get_by_role("button", name="decision boundary").tap()
    definition = page.get_by_role("dialog", name="Definition")
    expect(definition).to_contain_text(lesson("knn").terms["Decision boundary"])
    expect(definition).to_be_in_viewport(ratio=1)


def test_the_keyboard_keeps_its_place_and_arrows_on_an_option_move_nothing(visitor, app):
    page = visitor.open(f"{app.url}/knn").page
    page.focus(NEXT)
    for _ in range(4):
        page.keyboard.press("Enter")
        expect(visitor.settled().page.locator(NEXT)).to_be_focused()
    at_beat(visitor, app, "challenge").locator(NEXT).press("Enter")
    expect(page.get_by_role("link", name="Next lesson: Scaling").last).to_be_focused()
    before = visitor.open(f"{app.url}/knn?mode=explore").query
    page.get_by_test_id("option").first.press("ArrowRight")
    assert visitor.settled().query == before


def swipe(page, start, shift):
    touch = page.context.new_cdp_session(page)
    path = [{"x": start[0] + shift[0] * n / 8, "y": start[1] + shift[1] * n / 8} for n in range(9)]
    for kind, point in zip(["touchStart"] + ["touchMove"] * 8, path, strict=True):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_swipe_up_over_a_chart_scrolls_and_one_sideways_scrubs(new_visitor, app):
    visitor = phone(new_visitor).open(f"{app.url}/knn?mode=explore")
    before, curves = visitor.query, visitor.page.locator(".canvas").last
    curves.scroll_into_view_if_needed()
    start = centre(curves)
    swipe(visitor.page, start, (5, -120))
    assert visitor.settled().query == before and centre(curves)[1] < start[1] - 40
    visitor.page.wait_for_timeout(800)  # the page goes on gliding
    curves.scroll_into_view_if_needed()
    swipe(visitor.page, centre(curves), (90, 3))
    assert int(visitor.settled().query["k"]) > int(before["k"])


def test_a_phones_menu_closes_over_the_chosen_lesson(new_visitor, app):
    visitor = phone(new_visitor).open(f"{app.url}/knn")
    page = visitor.page
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_test_id("stSidebar").get_by_role("link", name="Sampling").tap()
    expect(page.locator("h1")).to_have_text(lesson("sampling").question, **SLOW)
    expect(page.get_by_test_id("stSidebar")).not_to_be_in_viewport()


def test_the_data_is_drawn_dark_in_dark_mode(new_visitor, app):
    page = new_visitor(color_scheme="dark").open(f"{app.url}/knn?mode=explore").page
    page.get_by_text("Look at the data").click()
    corner = page.get_by_alt_text("A histogram of each").evaluate(
        """async (image) => {
          await image.decode();
          const context = new OffscreenCanvas(4, 4).getContext("2d");
          context.drawImage(image, 0, 0);
          return [...context.getImageData(2, 2, 1, 1).data];
        }"""
    )
    assert max(corner[:3]) < 60


def test_an_exported_page_tells_the_whole_story_with_no_network(new_visitor, tmp_path):
    reader = new_visitor(offline=True, reduced_motion="reduce").open(exported("knn", tmp_path))
    for beat in walking.walk(reader.page):
        assert walking.faults(reader.page) == [], beat
        if beat == "distance":
            with reader.redrawing():
                reader.click("Manhattan", "radio")
            assert reader.query == {"beat": "distance", "metric": "manhattan"}
            assert walking.faults(reader.page) == []
    with reader.redrawing():
        reader.click("Explore")
    assert "At k = " in reader.caption
