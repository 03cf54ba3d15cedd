"""How a result goes to `Client`: as the engine's own value, and not as the smaller JSON that is public."""

from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from memory.core.record import MemoryRecord
from memory.core.trace import Trace

WHOLE_RESULT = "application/vnd.memloupe.result+json"


@cache
def adapter_for(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def packed(result: Any) -> bytes:
    """`result` is a dataclass, or a tuple of memories."""
    kind: type = tuple[MemoryRecord, ...] if isinstance(result, tuple) else type(result)
    return adapter_for(kind).dump_json(_trimmed(result))


def _trimmed(value: Any) -> Any:
    """A trace leaves with the text only of what it gave, and without the operator's masking patterns."""
    if isinstance(value, Trace):
        given = [item.memory for item in value.evidence] + [item.memory for item in value.background]
        policy = {name: rule for name, rule in value.policy.items() if name != "mask_patterns"}
        return replace(value, memories={memory.id: memory for memory in given}, policy=policy)
    if is_dataclass(value) and not isinstance(value, type | MemoryRecord):
        return replace(value, **{field.name: _trimmed(getattr(value, field.name)) for field in fields(value)})
    return value
