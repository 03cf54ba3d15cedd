"""Makes another tool's search fit to be stored: masked, cut to size, and plain data."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic_core import to_jsonable_python

from memory.core.intake import MAX_QUERY_LENGTH
from memory.core.masking import MASK, mask_secrets
from memory.core.text import clean
from memory.core.watching import Call, Record, WatchedSearch

MOST_RECORDS = 100
LONGEST_TEXT = 4_000

_LONGEST_NAME = 200
_OVERHANG = 2_000  # Masked along with a text that is cut, so that a secret across the cut is still known.


def masked_search(search: WatchedSearch) -> WatchedSearch:
    call = search.call
    filters, options, threshold = (_plain(value) for value in (call.filters, call.options, call.threshold))
    kept = Call(
        query=masked_text(call.query, MAX_QUERY_LENGTH),
        k=call.k,
        filters=_masked_value("", filters),
        threshold=threshold,
        options=_masked_value("", options),
    )
    return replace(
        search,
        retriever=masked_text(search.retriever, _LONGEST_NAME),
        call=kept,
        altered=kept != replace(call, query=clean(call.query)),
        records=masked_records(search.records),
        reranked=masked_records(search.reranked),
        error=search.error and masked_text(search.error, _LONGEST_NAME),
    )


def masked_records(records: Sequence[Record] | None) -> tuple[Record, ...] | None:
    return None if records is None else tuple(map(masked_record, records[:MOST_RECORDS]))


def masked_record(record: Record) -> Record:
    score = record.score if record.score is not None and math.isfinite(record.score) else None
    return Record(masked_text(record.id, _LONGEST_NAME), masked_text(record.text), score)


def masked_text(text: str, longest: int = LONGEST_TEXT) -> str:
    masked = mask_secrets(clean(text[: longest + _OVERHANG]))
    return masked if len(masked) <= longest else masked[: longest - 1] + "…"


def _plain(value: object) -> Any:
    return to_jsonable_python(value, inf_nan_mode="null", fallback=lambda other: type(other).__name__)


def _masked_value(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        return {masked_text(key): _masked_value(key, inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_masked_value(name, inner) for inner in value]
    if not isinstance(value, str):
        return value
    # Its name may be all that shows a value to be a secret.
    return MASK if MASK in masked_text(f"{name}={value}").removeprefix(name) else masked_text(value)
