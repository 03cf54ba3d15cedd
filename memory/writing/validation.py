"""Checks a draft's arguments. A mistake by the caller is an error; poor text is for the gate to refuse."""

from dataclasses import replace

from memory.core.arguments import check_period, check_share
from memory.core.arguments import checked_time as checked_time
from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.intake import admitted
from memory.core.metadata import admitted_metadata
from memory.core.record import Kind
from memory.core.text import shorten

_MAX_FIELD_LENGTH = 2_000
_MAX_NAME_LENGTH = 200
_MAX_TAGS = 50


def validated(draft: Draft) -> Draft:
    """The draft with every text in it cleaned and masked."""
    if draft.kind is Kind.SUMMARY:
        raise InvalidInputError("A summary is made by the summarize job. Store this text as a note instead.")
    check_period("lifetime (ttl)", draft.ttl)
    check_share("importance", draft.importance)
    check_share("confidence", draft.confidence)
    check_type("pinned", draft.pinned, bool)
    source = replace(
        draft.source,
        uri=_field("uri", draft.source.uri),
        title=_field("title", draft.source.title),
        section=_field("section", draft.source.section),
        speaker=_field("speaker", draft.source.speaker, _MAX_NAME_LENGTH),
    )
    return replace(
        draft,
        text=admitted(draft.text, what="text"),
        source=source,
        occurred_at=checked_time("occurred_at", draft.occurred_at),
        conversation=_field("conversation", draft.conversation, _MAX_NAME_LENGTH),
        context=_field("context", draft.context),
        wordings=tuple(filter(None, (_field("wording", wording) for wording in draft.wordings))),
        rationale=_field("rationale", draft.rationale),
        key=checked_key(draft.key),
        goal=_field("goal", draft.goal),
        tags=checked_tags(draft.tags),
        metadata=admitted_metadata(draft.metadata),
    )


def check_type(name: str, value: object, expected: type) -> None:
    if not isinstance(value, expected):
        raise InvalidInputError(f"{name} must be a {expected.__name__}, not {shorten(repr(value), 60)}.")


def checked_tags(tags: tuple[str, ...]) -> tuple[str, ...]:
    if len(tags) > _MAX_TAGS:
        raise InvalidInputError(f"There are {len(tags)} tags. Use at most {_MAX_TAGS}.")
    return tuple(dict.fromkeys(filter(None, (_field("tag", tag, _MAX_NAME_LENGTH) for tag in tags))))


def checked_key(key: str | None) -> str | None:
    return _field("key", key, _MAX_NAME_LENGTH)


def _field(what: str, value: str | None, limit: int = _MAX_FIELD_LENGTH) -> str | None:
    return None if value is None else admitted(value, what=what, limit=limit) or None
