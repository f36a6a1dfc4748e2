"""Values over a whole plane, drawn as images or contours: thousands of rectangles would be slow."""

import base64
import io
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from contourpy import contour_generator
from PIL import Image, ImageColor

from lessonkit.charts.axes import Axis
from lessonkit.charts.marks import Layer, line
from lessonkit.charts.palette import CLASSES, PALETTE
from lessonkit.declaration.frames import By

SHADES = 24
# A field is a translucent tint, which suits both themes.
STRONGEST = 0.42
Box = tuple[Any, Any, Any, Any]  # left, bottom, right, top
COARSE = 48
_HURRIED = ContextVar("hurried", default=False)


@contextmanager
def in_a_hurry(hurried: bool) -> Iterator[None]:
    """For a scene that is seen once, while others wait for theirs."""
    token = _HURRIED.set(hurried)
    try:
        yield
    finally:
        _HURRIED.reset(token)


def grid(x: Axis, y: Axis, size: int = 96, *, may_coarsen: bool = False) -> np.ndarray:
    """The centres of a panel's cells, (size * size, 2), row by row from the bottom left.

    With `may_coarsen`, a visitor's drawing gets at most 48 cells a side while the server is under load.
    """
    size = min(size, COARSE) if may_coarsen and _HURRIED.get() else size

    def centres(axis: Axis) -> np.ndarray:
        spaced = np.geomspace if axis.log else np.linspace
        return spaced(axis.low, axis.high, 2 * size + 1)[1::2]

    return np.stack(np.meshgrid(centres(x), centres(y)), axis=-1).reshape(-1, 2)


def whole(x: Axis, y: Axis) -> Box:
    """The box that fills a panel."""
    return x.low, y.low, x.high, y.high


def class_field(scores: Any, box: Box) -> Layer:
    """Shade each cell by its leading class, the deeper the larger its share. A tie stays blank.

    `scores` is votes or probabilities, (cells, classes) on a `grid`, or `by(...)` of that.
    """
    # One class at a time is several times faster than reducing over a short last axis.
    planes = np.moveaxis(np.asarray(_values(scores)), -1, 0).astype(np.float32, order="C")
    top, total = planes.max(axis=0), planes.sum(axis=0)
    leads = (planes == top).view(np.uint8)
    winner = sum(code * lead for code, lead in enumerate(leads))
    strength = (top / total * len(planes) - 1) / (len(planes) - 1)
    # Even the narrowest win is visible, so that the boundary is.
    shade = (strength * (SHADES - 6) + 5).astype(np.uint8)
    cells = (winner * SHADES + shade) * (leads.sum(axis=0, dtype=np.uint8) == 1)
    return _image(_square(cells), scores, CLASSES[: len(planes)], box)


def signed_field(
    values: Any, box: Box, *, colors: Sequence[str] = CLASSES[:2], name: str = ""
) -> Layer:
    """Shade from one colour at -1, through blank, to the other at 1.

    `values` is (cells,) on a `grid`, or (images, cells) with a box of arrays, or `by(...)` of those.
    """
    return _image(_square(_signed_shades(values)), values, colors, box, name=name)


def heat_field(values: Any, box: Box, *, color: str = "data") -> Layer:
    """Shade from blank at 0 to a colour at 1. Shapes are as for `signed_field`."""
    return signed_field(values, box, colors=(color, color))


def pixels(
    values: Any,
    box: Box,
    *,
    colors: Sequence[str] = ("class1", "data"),
    strongest: float = 1,
    name: str = "",
) -> Layer:
    """A matrix from -1 to 1 as sharp cells, first row on top: a digit, a map of rows, a kernel.

    `values` is (height, width), or (images, height, width) with a box of arrays, or `by(...)`.
    `colors` are for negative values and for positive ones.
    """
    cells = _signed_shades(values)[..., ::-1, :]
    return _image(cells, values, colors, box, strongest=strongest, mark="pixels", name=name)


def photographs(images: Any, box: Box, *, exact: bool = False, name: str = "photograph") -> Layer:
    """Pictures in their own colours, first row on top. `exact` keeps every pixel, sharp and unchanged.

    `images` is red, green and blue from 0 to 255: (height, width, 3), or (images, height, width, 3)
    with a box of arrays, or `by(...)` of those.
    """
    array = np.asarray(_values(images), dtype=np.uint8)
    *leading, height, width, _ = array.shape
    column, file = Image.fromarray(array.reshape(-1, width, 3)), io.BytesIO()
    # A JPEG is a fifth of the size, and the sheet's readers tell the format from its bytes.
    column.save(file, "PNG" if exact else "JPEG", quality=78, subsampling=0, compress_level=3)
    numbers = np.arange(np.prod(leading, dtype=int)).reshape(leading)
    tile = By(images.sweeps, numbers) if isinstance(images, By) else numbers
    columns = dict(zip(("x", "y", "x2", "y2"), box, strict=True)) | {"tile": tile, "hover": False}
    sheet = {"png": base64.b64encode(file.getvalue()).decode(), "width": width, "height": height}
    return Layer("pixels" if exact else "image", columns, sheet=sheet | {"dark": None}, name=name)


def contours(values: Any, cells: np.ndarray, levels: Sequence[float], **style: Any) -> Layer:
    """Lines of equal value. `values` is (cells,) on the `grid` given, or `by(...)` of that."""
    across, up = _square(cells.T)

    def trace(frame: Any) -> np.ndarray:
        generator = contour_generator(across, up, _square(np.asarray(frame)), line_type="Separate")
        paths: list[Any] = [path for level in levels for path in generator.lines(level)]
        tagged = [np.column_stack([path, np.full(len(path), n)]) for n, path in enumerate(paths)]
        return np.concatenate(tagged or [np.empty((0, 3))]).T

    style = {"color": "muted", "width": 1, "hover": False, "name": "contours"} | style
    if not isinstance(values, By):
        x, y, group = trace(values)
        return line(x, y, group=group.astype(int), **style)
    traced = values.map(trace)
    groups = traced.map(lambda path: path[2].astype(int))
    return line(traced.map(lambda p: p[0]), traced.map(lambda p: p[1]), group=groups, **style)


def _values(value: Any) -> Any:
    return value.values if isinstance(value, By) else value


def _signed_shades(value: Any) -> np.ndarray:
    """Places in a palette of two colours, the one for negative values first."""
    array = np.asarray(_values(value), dtype=np.float32)
    if np.isnan(array).any():
        raise FloatingPointError("a field holds NaN")
    shade = (np.abs(array).clip(0, 1) * (SHADES - 1) + 0.5).astype(np.uint8)
    return shade + (array > 0) * np.uint8(SHADES)


def _square(cells: np.ndarray) -> np.ndarray:
    size = round(cells.shape[-1] ** 0.5)
    return cells.reshape(*cells.shape[:-1], size, size)


def _image(
    cells: np.ndarray,
    source: Any,
    colors: Sequence[str],
    box: Box,
    strongest: float = STRONGEST,
    mark: str = "image",
    name: str = "",
) -> Layer:
    """All frames as tiles of one palette PNG, which the browser decodes once."""
    *leading, height, width = cells.shape
    count = int(np.prod(leading))
    # Browsers refuse very tall images, so tiles fill rows of a roughly square sheet.
    across = int(np.ceil(np.sqrt(count)))
    tiles = np.zeros((-(-count // across) * across, height, width), np.uint8)
    tiles[:count] = cells.reshape(count, height, width)[:, ::-1]
    sheet = tiles.reshape(-1, across, height, width).swapaxes(1, 2).reshape(-1, across * width)
    image = Image.fromarray(sheet)
    light, dark = ([ImageColor.getrgb(PALETTE[c][theme]) for c in colors] for theme in (0, 1))
    alphas = np.linspace(0, 255 * strongest, SHADES).round().astype(int).tolist()
    image.putpalette([part for color in light for a in alphas for part in (*color, a)], "RGBA")
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=3)
    numbers = np.arange(count).reshape(leading)
    tile = By(source.sweeps, numbers) if isinstance(source, By) else numbers
    columns = dict(zip(("x", "y", "x2", "y2"), box, strict=True)) | {"tile": tile, "hover": False}
    packed = {"png": base64.b64encode(file.getvalue()).decode(), "width": width, "height": height}
    # Pixels are the picture, not a tint behind it, so they follow the theme.
    patch = _palette_patch(file.getvalue(), dark) if mark == "pixels" else None
    return Layer(
        mark,
        columns,
        sheet=packed | {"dark": patch},
        name=name or ("field" if mark == "image" else mark),
    )


def _palette_patch(png: bytes, colors: Sequence[Sequence[int]]) -> dict[str, Any]:
    """The bytes that give a PNG these colours instead, and where they go: far less than a copy."""
    start = png.index(b"PLTE")
    length = int.from_bytes(png[start - 4 : start])
    chunk = b"PLTE" + b"".join(bytes(color) * SHADES for color in colors).ljust(length, b"\0")
    return {"at": start, "bytes": base64.b64encode(chunk + zlib.crc32(chunk).to_bytes(4)).decode()}
