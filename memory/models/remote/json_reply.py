"""Finding the JSON object in a reply. Small models wrap it in a code fence, or in words of their own."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from pydantic import ValidationError

from memory.models.interfaces import T

_OBJECT_START = re.compile(r'\{\s*"')
_DECODER = json.JSONDecoder()


def parse_reply(text: str, schema: type[T]) -> T:
    """The last object that fits the schema, since a draft or an echo of the schema comes first."""
    fields = set(schema.model_json_schema().get("properties", ()))
    found = [source for source, keys in _objects(text) if keys & fields]
    for source in reversed(found):
        with suppress(ValidationError):
            return schema.model_validate_json(source)
    # An object with none of the fields may be valid too. If not, this says what is wrong.
    return schema.model_validate_json(found[-1] if found else text[text.find("{") : text.rfind("}") + 1])


def _objects(text: str) -> Iterator[tuple[str, set[str]]]:
    """The text and the keys of each outermost object."""
    end = 0
    while start := _OBJECT_START.search(text, end):
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            end = max(error.pos, start.end())  # A part of a broken object must not pass for the whole.
        except (RecursionError, ValueError):  # Nested too deeply, or a number too long to read.
            return
        else:
            yield text[start.start() : end], set(value)
