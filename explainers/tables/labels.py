"""Turn a column of text into labels, with one spelling for each."""

import re
import unicodedata
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explainers.tables.cells import MISSING
from explainers.tables.notes import quoted
from explainers.tables.numerals import flags

MISSING_SIGNS = pa.array(MISSING)
TEXT = pd.StringDtype("pyarrow", na_value=np.nan)
WORDS_THAT_LOOK_MISSING = ("Na", "Nan")  # sodium, and a name
CODE = re.compile(r"[A-Z]{2}|EMEA|APAC|LATAM")
GENOTYPE = re.compile(r"(?:([a-z])/?\1 ?)+")


def without_missing(texts: pa.Array, name: str, notes: list[str]) -> pa.Array:
    """Null in place of each sign of a missing value."""
    missing = flags(pc.is_in(pc.ascii_lower(texts), MISSING_SIGNS))
    if not missing.any():
        return texts
    signs = set(texts.filter(missing).unique().to_pylist()).difference(WORDS_THAT_LOOK_MISSING)
    if "NA" in signs and _are_codes(texts.filter(~missing).unique().to_pylist()):
        signs.remove("NA")
        notes.append(f"In {quoted(name)}, NA is taken as a code like the others, not as missing.")
    return pc.if_else(pc.is_in(texts, pa.array(signs, pa.string())), None, texts)


def as_labels(texts: pa.Array, name: str, notes: list[str]) -> pd.api.extensions.ExtensionArray:
    """Labels that differ only in capitals or Unicode form take the commonest of their spellings."""
    encoded = texts.dictionary_encode()
    spellings = encoded.dictionary
    keys = pc.utf8_normalize(spellings, "NFKD")
    if len(folded := pc.utf8_lower(keys).unique()) < len(spellings):
        keys = keys if _capitals_matter(folded.to_pylist()) else pc.utf8_lower(keys)
        counts = np.bincount(encoded.indices.drop_null())
        written, keys = spellings.to_pylist(), keys.to_pylist()
        usual: dict[str, str] = {}
        for place in np.argsort(-counts, kind="stable"):
            usual.setdefault(keys[place], unicodedata.normalize("NFC", written[place]))
        if len(usual) < len(written):
            texts = pa.array([usual[key] for key in keys]).take(encoded.indices)
            notes.append(
                f"In {quoted(name)}, labels that differ only in capitals or in Unicode form are "
                f"taken as one: {len(written):,} spellings of {len(usual):,}."
            )
    return pd.arrays.ArrowStringArray(texts, dtype=TEXT)


def _are_codes(labels: Collection[str]) -> bool:
    """Such as EU and AS, among which NA is North America, or Namibia."""
    in_capitals = all(label.isalpha() and label.isupper() for label in labels)
    answers = "YES" in labels or set(labels) <= {"NO", "SI", "JA", "OK"}
    return (
        in_capitals
        and not answers
        and 2 * sum(map(bool, map(CODE.fullmatch, labels))) >= len(labels)
    )


def _capitals_matter(folded: list[str]) -> bool:
    """They do in a column of genotypes (AA, Aa, AaBb), or of one gene's alleles (A, a)."""
    one_letter = len(folded) == 1 and len(folded[0]) == 1
    return one_letter or all(map(GENOTYPE.fullmatch, folded))
