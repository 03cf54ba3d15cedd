"""The store gate: keeps out text that could only ever be noise."""

import re
from datetime import datetime

from memory.core.draft import Draft
from memory.core.language.terms import terms
from memory.core.policy import Policy
from memory.core.record import SourceType
from memory.core.text import language_of
from memory.understanding.acts import is_filler
from memory.understanding.signals import assess

_WEB_ADDRESS = re.compile(r"https?://[^\s/]+", re.IGNORECASE)


def refusal(draft: Draft, policy: Policy, now: datetime) -> str | None:
    """Why the draft is refused, or None if it passes."""
    if not draft.text:
        return "The text is empty."
    # "Yes" is an answer when the question comes with it, and any value may stand under a key.
    if not (draft.context or draft.key) and is_filler(draft.text):
        return "It is filler: a greeting or an acknowledgement, with nothing to remember."
    if draft.source.type is SourceType.WEB and not _WEB_ADDRESS.match(draft.source.uri or ""):
        return "Web text needs an http or https uri, so that it can be cited."
    if draft.source.type in (SourceType.WEB, SourceType.TOOL):
        if len(draft.text) < policy.scrap_length and not assess(draft.text, now).has_fact:
            return f"It is a scrap: under {policy.scrap_length} characters, with no fact in it."
        if draft.goal and _is_unrelated(f"{draft.source.title or ''} {draft.text}", draft.goal):
            return "It is unrelated to the goal: they have no word in common."
    return None


def _is_unrelated(text: str, goal: str) -> bool:
    # Words say nothing across languages, and a wrong refusal costs more than a stray memory.
    wanted = set(terms(goal))
    return bool(wanted) and language_of(text) == language_of(goal) and wanted.isdisjoint(terms(text))
