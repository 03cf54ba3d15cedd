"""A project is a task that lasts. What is said in one stays there, unless it is about the person."""

from dataclasses import replace
from datetime import datetime

from memory.core.draft import Draft
from memory.core.record import Factuality, Kind, SourceType
from memory.core.scope import Scope
from memory.understanding.about_person import is_about_the_person
from memory.understanding.signals import assess


def in_its_place(draft: Draft, scope: Scope, now: datetime) -> tuple[Draft, Scope]:
    if not scope.in_project:
        return draft, scope
    is_said = draft.source.type is SourceType.CHAT
    kind = draft.kind or (assess(draft.text, now).kind if is_said else None)
    may_be = is_said and kind in (Kind.FACT, Kind.PREFERENCE) and draft.factuality is not Factuality.QUOTED
    if draft.about_person or (draft.about_person is None and may_be and is_about_the_person(draft.text)):
        return draft, replace(scope, task=None)
    # A preference would hold in every task. How one project is to be worked on is a decision of its own.
    return replace(draft, kind=Kind.DECISION) if kind is Kind.PREFERENCE else draft, scope
