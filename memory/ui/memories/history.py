"""The Versions tab: what each revision of a memory changed."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher

from markupsafe import Markup

from memory.core.metadata import as_json
from memory.core.record import MemoryRecord, Status
from memory.services.values import Revision
from memory.ui import markup, plan_words, words
from memory.ui.markup import div, span
from memory.ui.session import View

_MOST_SHOWN = 50
_PIECE = re.compile(r"\w+|\s+|.")
_FIELDS: dict[str, Callable[[MemoryRecord], object]] = {
    "Status": lambda m: Status.LIVE if m.status is Status.EXPIRED else m.status,
    "Kind": lambda m: m.kind.replace("_", " "),
    "Tier": lambda m: m.tier,
    "Expires": lambda m: words.day_and_time(m.expires_at) if m.expires_at else "never",
    "Task": lambda m: m.scope.task,
    "Tags": lambda m: ", ".join(m.tags),
    "Metadata": lambda m: as_json(m.metadata) if m.metadata else None,
    "Factuality": lambda m: m.factuality,
    "Stance": lambda m: m.stance,
    "Time sensitivity": lambda m: m.sensitivity,
    "Importance": lambda m: f"{m.importance:.2f}",
    "Confidence": lambda m: f"{m.confidence:.2f}",
    "Speaker": lambda m: m.source.speaker,
    "Title": lambda m: m.source.title,
    "Said": lambda m: words.said_at(m.occurred_at),
    "Rationale": lambda m: m.rationale,
    "In answer to": lambda m: m.context,
    "Done": lambda m: "yes" if m.done else "no",
}


def show(view: View, memory: MemoryRecord) -> None:
    revisions = view.services.browsing.edits(memory, view.scope, limit=_MOST_SHOWN)
    is_whole = bool(revisions) and revisions[-1].before is None
    earlier = None if is_whole else div("muted", "Earlier changes, if it had any, are not shown.")
    markup.show(div("stack", map(_revision, revisions), earlier))


def cause(revision: Revision) -> str:
    if revision.is_undo:
        return "Undo"
    return plan_words.JOB_NAMES[revision.job] if revision.job else "Changed" if revision.before else "Stored"


def differences(old: MemoryRecord, new: MemoryRecord) -> Iterator[Markup]:
    if old.text != new.text:
        yield div("typed diff", text_diff(old.text, new.text))
    for name, value in _FIELDS.items():
        if value(old) != value(new):
            yield div("typed", span("muted", f"{name} "), f"{value(old) or 'none'} → {value(new) or 'none'}")


def text_diff(old: str, new: str) -> Iterator[str]:
    """The new text, with what it lost in `del` elements and what it gained in `ins`."""
    before, after = _PIECE.findall(old), _PIECE.findall(new)
    for change, start, end, new_start, new_end in SequenceMatcher(str.isspace, before, after).get_opcodes():
        lost, gained = "".join(before[start:end]), "".join(after[new_start:new_end])
        if change == "equal":
            yield gained
        else:
            yield from (markup.tag(name, "", text) for name, text in (("del", lost), ("ins", gained)) if text)


def _revision(revision: Revision) -> Markup:
    old, new = revision.before, revision.after
    body = differences(old, new) if old else [div("typed", new.text)]
    return div("revision", markup.title(cause(revision), words.day_and_time(revision.at)), body)
