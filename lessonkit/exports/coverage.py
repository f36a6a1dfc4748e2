"""Which scenes a copy with no server carries."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from lessonkit.computing.setup import Setup
from lessonkit.declaration.controls import Choice, Seed
from lessonkit.declaration.lesson import Lesson
from lessonkit.declaration.private_text import PrivateText
from lessonkit.own.names import is_private
from lessonkit.story.stops import stops
from lessonkit.story.words import CHALLENGE

Query = dict[str, str]
# A view with more combinations of settings than this, for one sample, gets only single changes.
MOST_COMBINATIONS = 400
# One file carries so many values of a setting that a beat lets the learner change.
CARRIED_VALUES = 4


def for_one_file(setup: Setup) -> list[Query]:
    """This scene, the other views, and the story."""
    lesson = setup.lesson
    # The other views open on the lesson's own data, which is sure to suit them.
    base = {} if setup.own else setup.query
    views = [view for view in lesson.views if view is not setup.view]
    others = [Setup.of(lesson, base | {"view": view.name}).query for view in views]
    return _distinct([setup.query, *others, *_story(lesson)])


def for_a_site(lesson: Lesson, start: Mapping[str, str], samples: int) -> list[Query]:
    """Every combination of settings, or in a view with too many, each single change from its beats."""
    anchors = [Setup.of(lesson, start), *(stop.setup for stop in stops(lesson).values())]
    queries = [*(setup.query for setup in anchors), *_story(lesson)]
    for view in lesson.views:
        opening = Setup.of(lesson, {"view": view.name})
        tables = [Setup.of(lesson, opening.query | {"dataset": name}) for name in lesson.tables]
        every = list(islice(_combinations(opening), MOST_COMBINATIONS + 1))
        centres = [opening, *tables]
        if len(every) > MOST_COMBINATIONS:
            every, centres = [opening], centres + [one for one in anchors if one.view is view]
        queries += [query for setup in every for query in _samples(setup, samples)]
        for centre in centres:
            queries += [setup.query for setup in _changes(centre, centre.offered)]
            queries += _samples(centre, samples)
    # Views of one model stand together, so that whichever process trains it draws them all.
    return sorted(_distinct(queries), key=lambda q: sorted(i for i in q.items() if i[0] != "view"))


def one_change_from(setup: Setup) -> list[Setup]:
    """Each other value of each menu, and the next sample."""
    following = [Setup.of(setup.lesson, query) for query in _samples(setup, 2)[1:]]
    return [*_changes(setup, setup.offered), *following]


def whole_view(opening: Setup) -> Iterator[Setup]:
    """Every sample of every combination of its menus. There may be millions."""
    for setup in _combinations(opening):
        yield from (Setup.of(setup.lesson, query) for query in _samples(setup))


def _story(lesson: Lesson) -> Iterator[Query]:
    for stop in stops(lesson).values():
        links = [{}, lesson.link(stop.beat.controls)] if stop.beat.solution else [{}]
        # Nobody can type in such a copy, so its ready-made texts are all there is.
        replaced = [c.replaces for c in stop.setup.offered.values() if isinstance(c, PrivateText)]
        for name in stop.controls if stop.beat.id != CHALLENGE else ():
            if isinstance(menu := stop.setup.offered.get(name), Choice):
                most = None if name in replaced else CARRIED_VALUES
                links += [{name: value} for value in _values(name, menu)[:most]]
        yield from (Setup.of(lesson, stop.setup.query | link).query for link in links)


def _combinations(setup: Setup, settled: int = 0) -> Iterator[Setup]:
    """Each choice of the view's menus from the `settled`-th on. One may depend on those before it."""
    names = list(setup.view.settings.controls)
    if settled == len(names):
        yield setup
        return
    for choice in [setup, *_changes(setup, [names[settled]])]:
        yield from _combinations(choice, settled + 1)


def _changes(setup: Setup, names: Iterable[str]) -> Iterator[Setup]:
    """Each other value of these settings, where they are menus. What is typed needs the app."""
    query = setup.query
    for name in names:
        if name != "view" and type(menu := setup.offered.get(name)) is Choice:
            others = [value for value in _values(name, menu) if value != query[name]]
            yield from (Setup.of(setup.lesson, query | {name: value}) for value in others)


def _samples(setup: Setup, count: int | None = None) -> list[Query]:
    """The scene, and those that New sample brings next: so many in all, or else every one."""
    query = setup.query
    for name, control in setup.offered.items():
        if isinstance(control, Seed):
            seeds = _values(name, control)
            first = seeds.index(query[name])
            following = [*seeds[first:], *seeds[:first]][:count]
            return [Setup.of(setup.lesson, query | {name: seed}).query for seed in following]
    return [query]


def _values(name: str, menu: Choice[Any]) -> list[str]:
    return [text for text in map(menu.spell, menu.options) if not is_private({name: text})]


def _distinct(queries: Sequence[Query]) -> list[Query]:
    return list({frozenset(query.items()): query for query in queries}.values())
