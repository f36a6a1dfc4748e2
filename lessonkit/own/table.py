"""A visitor's table, with their choice of columns."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from explainers.tables.kinds import Kind, codes_classes
from explainers.tables.usable import as_labels

GLANCE = 1000


@dataclass(frozen=True)
class Tracing:
    """What keeps a drawing steady from one stroke to the next. Rows go by the table's index.

    The first `traced` rows came from a dataset, whose view held back `held` when it split by `split`
    (its share and seed). `touched` lists the rows that strokes made or changed, oldest first.
    """

    traced: int
    classes: tuple[str, ...] = ()
    held: frozenset[int] = frozenset()
    split: tuple[float | None, int] | None = None
    touched: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class OwnTable:
    """A column that `kinds` does not name is a quantity if it holds numbers, and else a category.

    `published` is the name under which a course gives it to the whole class.
    """

    table: pd.DataFrame
    features: Sequence[str]
    target: str | None
    _: KW_ONLY
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    tracing: Tracing | None = None
    published: str = ""
    drags: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)
    fits: dict[Any, Any] = field(default_factory=dict, init=False, repr=False)

    def kind(self, name: str) -> Kind:
        return self._kinds[name]

    def of_kind(self, *kinds: Kind) -> list[str]:
        """The features and target of these kinds, in the table's order."""
        used = {*self.features, self.target}
        return [name for name, kind in self._kinds.items() if name in used and kind in kinds]

    def place(self, name: str) -> int:
        """What a link calls a column, since its name is the visitor's own."""
        return self._places[name]

    def column(self, name: str) -> pd.Series:
        """A quantity as numbers, and anything else as text."""
        return self._typed(self.table[name])

    def columns(self, names: Sequence[str], rows: pd.Index) -> pd.DataFrame:
        """Each is as `column` gives it."""
        table = self.table.loc[rows]
        return pd.DataFrame({name: self._typed(table[name]) for name in names}, table.index)

    def _typed(self, column: pd.Series) -> pd.Series:
        is_quantity = self.kind(str(column.name)) == "quantity"
        return _as_numbers(column) if is_quantity else as_labels(column)

    @property
    def glance(self) -> pd.Index:
        """Rows from all through the table, enough to tell what a column is like."""
        return self.table.index[:: max(1, len(self.table) // GLANCE)]

    @cached_property
    def size(self) -> int:
        """In bytes."""
        cells = (column.memory_usage(index=False, deep=True) for _, column in self.table.items())
        return sum(cells) + self.table.index.memory_usage()

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.table.columns, start=1)}

    @cached_property
    def _kinds(self) -> dict[str, Kind]:
        kinds: dict[str, Kind] = {
            name: "quantity" if dtype.kind in "iuf" else "category"
            for name, dtype in zip(self.table.columns, self.table.dtypes, strict=True)
        }
        numeric_target = self.target is not None and kinds[self.target] == "quantity"
        if self.target and numeric_target and codes_classes(self.table[self.target]):
            kinds[self.target] = "category"
        return kinds | dict(self.kinds)


def compact(table: pd.DataFrame) -> pd.DataFrame:
    """The same values in less memory. `OwnTable.columns` gives them back in their usual types."""

    def shrunk(column: pd.Series) -> pd.Series:
        if column.dtype.kind == "i":
            return pd.to_numeric(column, downcast="integer")
        repeats = column.dtype == "str" and 10 * column.nunique() < len(column)
        return column.astype("category") if repeats else column

    return pd.DataFrame({name: shrunk(column) for name, column in table.items()})


def _as_numbers(column: pd.Series) -> pd.Series:
    """Words among them become missing."""
    if column.dtype.kind in "iuf":
        return column.astype(int) if column.dtype.kind == "i" else column
    return pd.to_numeric(column.astype("str"), errors="coerce").astype(float)
