"""The dialog that edits a memory. It saves only the fields that were touched, and detects conflicts."""

from dataclasses import dataclass
from datetime import UTC, timedelta
from typing import Any

import streamlit as st

from memory.core.days import is_plain_date
from memory.core.errors import MemloupeError
from memory.core.metadata import as_json, parsed
from memory.core.policy import LONGEST_LIFETIME
from memory.core.record import Factuality, Kind, MemoryRecord, Sensitivity, Stance, Tier
from memory.services.values import ConflictError, Edit
from memory.ui import dialogs, markup, notices, palette, words
from memory.ui.markup import div
from memory.ui.memories.add_dialog import KINDS, spaced
from memory.ui.memories.history import differences
from memory.ui.session import View


@dataclass(slots=True)
class _Versions:
    opened: MemoryRecord
    seen: MemoryRecord  # The latest version that this person has been shown.


def show(view: View, memory: MemoryRecord) -> None:
    _dialog(view, _Versions(memory, memory))


@dialogs.dialog("Edit", width="medium")
def _dialog(view: View, versions: _Versions) -> None:
    with st.form("edit", border=False):
        touched = _form(view, versions.opened)
        problem = st.container()
        if not st.form_submit_button("Save", type="primary"):
            return
    try:
        if "metadata" in touched:
            touched["metadata"] = parsed("Metadata", touched["metadata"].strip() or "{}")
        _save(view, versions.seen, Edit(**touched))
    except ConflictError as conflict:
        theirs = div("stack", differences(versions.seen, conflict.current))
        problem.html(div("callout stack", str(conflict), theirs, colour=palette.UNSURE))
        versions.seen = conflict.current
    except MemloupeError as error:
        problem.html(markup.callout(str(error), palette.BAD))
    else:
        st.rerun()


def _save(view: View, seen: MemoryRecord, edit: Edit) -> None:
    receipt = view.services.memories.update(seen.id, edit, view.scope, opened=seen)
    if receipt.skipped:  # It changed between the plan and its writing.
        raise ConflictError(view.services.memories.get(seen.id, view.scope))
    with notices.reporting(view):
        notices.announce(view, "Saved." if receipt.id else "Nothing was changed.", receipt)


def _form(view: View, memory: MemoryRecord) -> dict[str, Any]:
    is_card, put_away = memory.card is not None, memory.retired_at is not None
    zone = UTC if is_plain_date(memory.occurred_at) else words.viewer_zone()
    start: dict[str, Any] = {
        **{name: getattr(memory, name) for name in ("text", "kind", "tier", "factuality", "sensitivity")},
        "stance": memory.stance,
        "pinned": memory.pinned,
        "done": memory.done,
        "importance": round(memory.importance, 2),
        "confidence": round(memory.confidence, 2),
        "tags": memory.tags,
        "metadata": as_json(memory.metadata) if memory.metadata else "",
        "speaker": memory.source.speaker or "",
        "title": memory.source.title or "",
        "rationale": memory.rationale or "",
        "context": memory.context or "",
        "occurred_at": memory.occurred_at.astimezone(zone).replace(second=0, microsecond=0, tzinfo=None),
    }
    now = dict(start)

    def choose(name: str, label: str, options: list[Any], *, disabled: bool) -> None:
        now[name] = st.selectbox(label, options, options.index(start[name]), spaced, disabled=disabled)

    now["text"] = st.text_area("Text", start["text"], height=130, disabled=is_card)
    with st.grid(3, min_column_width=150, gap="xsmall"):
        choose("kind", "Kind", list(Kind) if is_card else KINDS, disabled=is_card)
        choose("factuality", "Factuality", list(Factuality), disabled=is_card)
        choose("stance", "Stance", list(Stance), disabled=is_card)
        known = dict.fromkeys((*memory.tags, *view.services.browsing.common_values("tags", view.scope)))
        options: dict[str, Any] = {"accept_new_options": True, "select_all": False, "placeholder": "None"}
        now["tags"] = tuple(st.multiselect("Tags", list(known), memory.tags, **options))
        choose("tier", "Tier", list(Tier), disabled=put_away)
        choose("sensitivity", "Time sensitivity", list(Sensitivity), disabled=put_away)
        days = st.number_input(
            "Expire in, days", 1, LONGEST_LIFETIME.days, None, placeholder="As it is", disabled=put_away
        )
        now["speaker"] = st.text_input("Speaker", start["speaker"], disabled=is_card)
        now["title"] = st.text_input("Title", start["title"])
        now["occurred_at"] = st.datetime_input("Said", start["occurred_at"], disabled=is_card)
        for name in ("importance", "confidence"):
            now[name] = st.slider(name.capitalize(), 0.0, 1.0, start[name], 0.01)
        with st.container(gap="xxsmall"):
            now["pinned"] = st.checkbox("Pinned", start["pinned"], disabled=put_away)
            if memory.kind is Kind.PLAN:
                now["done"] = st.checkbox("Done", start["done"])
    if memory.kind is Kind.DECISION or memory.rationale:
        now["rationale"] = st.text_input("Rationale", start["rationale"])
    if memory.context:
        now["context"] = st.text_input("In answer to", start["context"])
    now["metadata"] = st.text_input(
        "Metadata, as JSON", start["metadata"], placeholder='{"channel": "email"}'
    )

    touched = {name: value for name, value in now.items() if value != start[name]}
    if touched.get("occurred_at"):
        touched["occurred_at"] = touched["occurred_at"].replace(tzinfo=zone)
    return touched | {"ttl": timedelta(days=days) if days else None}
