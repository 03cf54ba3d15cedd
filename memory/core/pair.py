"""A pair of similar memories, with a label for how they relate. A label is only a proposal."""

from dataclasses import dataclass
from enum import StrEnum


class Label(StrEnum):
    DUPLICATE = "duplicate"
    UPDATE = "update"
    UNRELATED = "unrelated"


class Basis(StrEnum):
    """What a label rests on."""

    SAME_CLAIM = "same_claim"  # The only one that is transitive.
    MORE_DETAIL = "more_detail"
    OTHER_VALUE = "other_value"  # A number or a date.
    CHANGE = "change"  # It is close in meaning, and worded as a change.
    ATTRIBUTE = "attribute"  # Only in pairs stored by earlier releases.
    CONFLICT = "conflict"  # Noticed when it was written.
    DIFFERENT = "different"
    DOUBT = "doubt"  # The rules cannot tell, so it is unrelated unless a chat model says otherwise.
    MODEL = "model"
    MODEL_FAILED = "model_failed"


@dataclass(frozen=True, slots=True)
class Pair:
    ids: tuple[str, str]  # In ascending order.
    similarity: float | None  # None when no search found it.
    label: Label
    basis: Basis


def pair_ids(one: str, other: str) -> tuple[str, str]:
    return (one, other) if one <= other else (other, one)
