"""Chat through any OpenAI-compatible endpoint, using only what they all support."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import cast

from openai import Omit, omit
from openai.types.chat import ChatCompletionMessageParam
from openai.types.shared_params import ResponseFormatJSONSchema
from pydantic import AliasChoices, BaseModel, Field, ValidationError

from memory.core.errors import InputTooLongError, ModelError, UnusableReplyError
from memory.core.message import Message
from memory.core.text import clean
from memory.core.usage import Usage
from memory.core.waiting import ask_to_wait
from memory.models.interfaces import T
from memory.models.loading import ModelState, ModelStatus
from memory.models.remote.connection import Connection, RequestRejectedError
from memory.models.remote.counts import Counts, ReportedCounts
from memory.models.remote.json_reply import parse_reply
from memory.models.remote.thinking import ThinkingFilter, without_thinking
from memory.models.settings import ModelSettings
from memory.models.usage import record

_REPLY = "reply"


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Words(BaseModel):
    content: str | list[_Part] | None = None  # Mistral sends a list, in which thinking is a part of its own.
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class _Choice(BaseModel):
    words: _Words | None = Field(default=None, validation_alias=AliasChoices("message", "delta"))
    finish_reason: str | None = None


class _Reply(BaseModel):
    """A whole reply or one chunk of a stream. The client does not validate what a server sends."""

    choices: list[_Choice] | None = None
    usage: ReportedCounts = None


class RemoteChatModel:
    def __init__(self, settings: ModelSettings) -> None:
        self.name = settings.chat_model
        self.status = ModelStatus("endpoint", self.name, ModelState.IDLE, "It has not been called yet.")
        self._connection = Connection(settings, self.name, "MEMLOUPE_CHAT_MODEL")
        self._thinking = ThinkingFilter(self.name)
        self._accepts_response_format = True
        self._accepts_stream = True
        self._accepts_stream_options = True
        self._accepts_system = True

    def stream(self, messages: Sequence[Message]) -> Iterator[str]:
        ask_to_wait()
        empty = True
        with self._noting_the_outcome():
            for piece in self._thinking.visible(self._pieces(messages)):
                empty = not piece
                yield piece
            if empty:
                raise self._unusable("gave an empty reply")

    def complete_json(self, messages: Sequence[Message], schema: type[T]) -> T:
        ask_to_wait()
        with self._noting_the_outcome():
            return self._parsed(self._complete_in_shape(messages, schema), schema)

    @contextmanager
    def _noting_the_outcome(self) -> Iterator[None]:
        try:
            yield
        except InputTooLongError:
            raise  # That is one prompt's fault, and the next may fit.
        except ModelError as error:
            self.status = ModelStatus(
                "endpoint", self.name, ModelState.FAILED, f"Its last call failed. {error}"
            )
            raise
        self.status = ModelStatus("endpoint", self.name, ModelState.READY, "Its last call succeeded.")

    def _parsed(self, whole: str, schema: type[T]) -> T:
        with suppress(ValidationError):  # First as it is, since a string in it may quote a think tag.
            return schema.model_validate_json(whole)
        if not (text := without_thinking(whole)):
            raise self._unusable("gave an empty reply")
        try:
            return parse_reply(text, schema)
        except ValidationError as error:
            problem = error.errors()[0]
            detail = self._connection.quote(" ".join([*map(str, problem["loc"]), problem["msg"]]))
            raise self._unusable(f"did not reply with the JSON that was asked for: {detail}") from None

    def _pieces(self, messages: Sequence[Message]) -> Iterator[str]:
        begun = False
        try:
            for piece in self._stream(messages) if self._accepts_stream else [self._complete(messages)]:
                begun = True
                yield piece
        except RequestRejectedError as error:
            if begun:
                raise
            if self._does_without(error):
                yield from self._pieces(messages)
            elif self._accepts_stream and self._accepts_stream_options:
                yield from self._pieces_without_usage(messages)
            else:
                raise

    def _pieces_without_usage(self, messages: Sequence[Message]) -> Iterator[str]:
        """Not every server that rejects `stream_options` names it, so it is blamed only if this succeeds."""
        self._accepts_stream_options = False
        try:
            yield from self._pieces(messages)
        except RequestRejectedError:
            self._accepts_stream_options = True
            raise

    def _does_without(self, rejection: RequestRejectedError) -> bool:
        """Leave out from now on what the server complained of. False if that is nothing it can spare."""
        if self._accepts_system and rejection.mentions("system"):
            self._accepts_system = False
        elif self._accepts_stream and rejection.mentions("stream(?!_?options)"):
            self._accepts_stream = False
        else:
            return False
        return True

    def _stream(self, messages: Sequence[Message]) -> Iterator[str]:
        finish_reason, refusal, counts = None, "", None
        with (
            self._connection.explaining_failures(),
            self._connection.client.chat.completions.create(
                model=self.name,
                messages=_prompt(messages, self._accepts_system),
                stream=True,
                stream_options={"include_usage": True} if self._accepts_stream_options else omit,
            ) as chunks,
        ):
            try:
                for chunk in chunks:
                    reply = _Reply.model_validate(chunk, from_attributes=True)
                    counts = reply.usage or counts  # Some servers send a running total with every chunk.
                    for choice in reply.choices or ():
                        words = choice.words or _Words()
                        finish_reason = choice.finish_reason or finish_reason
                        refusal += words.refusal or ""
                        yield words.text
            finally:
                record(_usage(counts, messages, _REPLY))
        self._check_ending(finish_reason, refusal)
        if finish_reason is None:
            raise ModelError(
                f"The reply from {self.name} was cut off before it finished. "
                "Try again, and check the server and OPENAI_BASE_URL if it keeps happening."
            )

    def _complete_in_shape(self, messages: Sequence[Message], schema: type[BaseModel]) -> str:
        # The prompt always carries the schema, because some servers accept `response_format` and ignore it.
        shape, purpose = schema.model_json_schema(), schema.__name__.lstrip("_")
        request = f"Reply with only a JSON object that follows this schema:\n{json.dumps(shape)}"
        messages = [*messages, Message("system", request)]
        try:
            return self._in_format(messages, shape, purpose)
        except RequestRejectedError as error:
            if not self._does_without(error):
                raise
            return self._in_format(messages, shape, purpose)

    def _in_format(self, messages: Sequence[Message], shape: dict[str, object], purpose: str) -> str:
        if not self._accepts_response_format:
            return self._complete(messages, purpose)
        try:
            return self._complete(
                messages,
                purpose,
                {"type": "json_schema", "json_schema": {"name": "reply", "schema": _plain(shape)}},
            )
        except RequestRejectedError:
            text = self._complete(messages, purpose)
            self._accepts_response_format = False
            return text

    def _complete(
        self,
        messages: Sequence[Message],
        purpose: str = _REPLY,
        response_format: ResponseFormatJSONSchema | Omit = omit,
    ) -> str:
        with self._connection.explaining_failures():
            response = self._connection.client.chat.completions.with_raw_response.create(
                model=self.name,
                messages=_prompt(messages, self._accepts_system),
                response_format=response_format,
            )
            reply = _Reply.model_validate_json(response.content)
        if not (choices := reply.choices):
            raise self._connection.unexpected_reply()
        record(_usage(reply.usage, messages, purpose))
        words = choices[0].words or _Words()
        self._check_ending(choices[0].finish_reason, words.refusal)
        return words.text

    def _check_ending(self, finish_reason: str | None, refusal: str | None) -> None:
        if refusal or finish_reason == "content_filter":
            reason = self._connection.quote(refusal or "content filter")
            raise UnusableReplyError(f"{self.name} refused to answer: {reason} Reword the request.")
        if finish_reason in ("abort", "error", "insufficient_system_resource"):
            raise ModelError(
                f"The server stopped {self.name} before it finished ({finish_reason}). "
                "Try again, or look at the server's log."
            )
        if finish_reason in ("length", "model_length"):
            raise UnusableReplyError(
                f"{self.name} reached its length limit before it finished. "
                "Ask for less, or raise the server's output or context limit."
            )

    def _unusable(self, problem: str) -> ModelError:
        return UnusableReplyError(
            f"{self.name} {problem}. Try again, or set MEMLOUPE_CHAT_MODEL to a stronger model."
        )


def _usage(counts: Counts | None, messages: Sequence[Message], purpose: str) -> Usage:
    # No prompt is empty, so a count of zero is what a server sends when it does not count.
    if counts is None or counts.prompt_tokens == 0:
        return Usage(None, (counts and counts.completion_tokens) or None, purpose)
    cut = counts.show_a_cut(message.content for message in messages)
    return Usage(counts.prompt_tokens, counts.completion_tokens, purpose, cut)


def _plain(shape: dict[str, object]) -> dict[str, object]:
    """Without the rules for strings that llama.cpp cannot make a grammar of. The reply is checked anyway."""

    def lenient(rules: dict[str, object]) -> dict[str, object]:
        # A field that is merely called "pattern" has a schema for its value.
        return {k: v for k, v in rules.items() if k not in ("pattern", "maxLength") or isinstance(v, dict)}

    return cast(dict[str, object], json.loads(json.dumps(shape), object_hook=lenient))


def _prompt(messages: Sequence[Message], with_system: bool) -> list[ChatCompletionMessageParam]:
    """Many chat templates allow only one system message, and only at the start. Some allow none."""
    turns = [message for message in messages if message.role != "system"]
    system = "\n\n".join(message.content for message in messages if message.role == "system")
    if system and turns and not with_system:
        turns[0] = Message(turns[0].role, f"{system}\n\n{turns[0].content}")
    elif system:
        turns.insert(0, Message("system", system))
    return [cast(ChatCompletionMessageParam, {"role": t.role, "content": clean(t.content)}) for t in turns]
