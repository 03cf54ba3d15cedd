"""Reads what an agent's loop reports: the prompt that it sent, and the statements that it vouches for."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from memory.answering.tool_output import as_bytes, digest_of
from memory.core.errors import InvalidInputError
from memory.core.intake import MAX_TEXT_LENGTH, admitted
from memory.core.message import Message

Prompt = str | Sequence[object]
Statements = str | Iterable[str | Mapping[str, str | None]]

_LONGEST_TOOL_MESSAGE = 300
_LONGEST_MESSAGE = 20_000
_MOST_STATEMENTS = 100
_MOST_LEARNED = 2_000


class Statement(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    text: str
    source: str | None = None
    rationale: str | None = None


class _Part(BaseModel):
    type: str = "part"
    text: str | None = None


class _Function(BaseModel):
    name: str
    arguments: str = ""


class _ToolCall(BaseModel):
    function: _Function | None = None


class SentMessage(BaseModel):
    """A message of the Chat Completions API. Its other fields are ignored."""

    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | list[_Part] | None = None
    tool_calls: list[_ToolCall] | None = None


_MESSAGES = TypeAdapter(list[SentMessage])
_STATEMENTS = TypeAdapter(list[str | Statement])


def statements_in(given: Statements, what: str) -> list[Statement]:
    shape = "strings, or mappings with a text and optionally a source and a rationale"
    items = _validated(_STATEMENTS, [given] if isinstance(given, str) else given, what, shape)
    if len(items) > _MOST_STATEMENTS:
        raise InvalidInputError(f"There are {len(items):,} {what}. Give at most {_MOST_STATEMENTS}.")
    return [Statement(text=item) if isinstance(item, str) else item for item in items]


def messages_in(prompt: Prompt) -> tuple[Message, ...]:
    """As it was sent, but with secrets masked, and tools' output and very long text cut short."""
    given = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    sent = _validated(_MESSAGES, given, "prompt", "a string, or chat messages that each have a role")
    if not sent:
        return ()
    first, *rest = sent
    opening = _recorded(first)
    latest: list[Message] = []
    room = MAX_TEXT_LENGTH - len(opening.content)
    for message in map(_recorded, reversed(rest)):
        if (room := room - len(message.content) - 1) < 0:
            latest.append(Message("system", f"[{len(rest) - len(latest):,} earlier messages are not kept]"))
            break
        latest.append(message)
    return opening, *reversed(latest)


def conversation_in(messages: Prompt) -> list[Message]:
    """What the user and the assistant said to each other, with secrets masked."""
    given = [{"role": "user", "content": messages}] if isinstance(messages, str) else messages
    sent = _validated(_MESSAGES, given, "messages", "a string, or chat messages that each have a role")
    if len(sent) > _MOST_LEARNED:
        raise InvalidInputError(
            f"There are {len(sent):,} messages, and the limit is {_MOST_LEARNED:,}. "
            "Send the latest ones, or import them as a file."
        )
    said = []
    for message in sent:
        parts = message.content or ()
        text = parts if isinstance(parts, str) else "\n".join(part.text for part in parts if part.text)
        if message.role == "user":
            said.append(Message("user", admitted(text, what="message")))
        elif message.role == "assistant":  # Only its last question matters.
            said.append(Message("assistant", admitted(text[-_LONGEST_MESSAGE:], what="message")))
    return [message for message in said if message.content]


def cut_short(text: object, limit: int, what: str) -> str:
    if not isinstance(text, str):
        return admitted(text, what=what)
    # Masked before it is cut, with room for a secret that runs over the cut.
    masked = admitted(text[: limit + _LONGEST_MESSAGE], what=what, limit=len(text))
    if len(masked) <= limit and len(text) <= limit + _LONGEST_MESSAGE:
        return masked
    return f"{masked[:limit]}…\n[{len(text):,} characters in all, SHA-256 {digest_of(as_bytes(text))}]"


def _recorded(message: SentMessage) -> Message:
    text = "\n".join(_pieces(message))
    if message.role == "tool" or message.role == "function":
        return Message("tool", cut_short(text, _LONGEST_TOOL_MESSAGE, "prompt"))
    role = "system" if message.role == "developer" else message.role
    return Message(role, cut_short(text, _LONGEST_MESSAGE, "prompt"))


def _pieces(message: SentMessage) -> Iterator[str]:
    if isinstance(message.content, str):
        yield message.content
    else:
        yield from (part.text or f"[{part.type}]" for part in message.content or ())
    for call in message.tool_calls or ():
        if call.function:
            yield f"Calls {call.function.name}({call.function.arguments})"


def _validated(adapter: TypeAdapter[list[Any]], given: object, what: str, shape: str) -> list[Any]:
    try:
        return adapter.validate_python(given, from_attributes=True)
    except ValidationError as error:
        problem = error.errors()[-1]
        where = f"Item {problem['loc'][0]} of the {what}" if problem["loc"] else f"The {what}"
        raise InvalidInputError(f"{where} cannot be read: {problem['msg']}. Give {shape}.") from None
