"""The import report for one source: its format, a sample, and why records were left out."""

import json
from collections.abc import Iterator, Sequence
from functools import partial

import streamlit as st
from markupsafe import Markup

from memory.core.import_report import Format, ImportReport, Skip
from memory.core.record import Factuality, MemoryRecord
from memory.core.text import counted, shorten
from memory.services.values import Reading
from memory.ui import markup, palette, words
from memory.ui.importing.background import Pending
from memory.ui.markup import div, span
from memory.ui.session import View

_MOST_REASONS = 10
_MOST_PLACES = 30
_MOST_NOTES = 5


def heading(source: Pending) -> Markup:
    form = markup.badge(source.report.format.label, "var(--accent)") if source.report else None
    extent = (
        ", ".join(_extent(source.reading, source.report))
        if source.report and source.reading is not None
        else ""
    )
    return div("row", span("heading one-line", source.name), form, span("end muted", extent))


def notes(view: View, report: ImportReport) -> None:
    lines = [*report.notes[:_MOST_NOTES]]
    lines += [f"…and {more:,} more."] if (more := len(report.notes) - len(lines)) else []
    if early := report.expiring_early:
        long = words.duration(view.services.settings.policy().long_lifetime)
        why = "What goes stale quickly, such as a price, has a shorter life, as do the short and work tiers."
        lines.append(
            f"{early:,} of {counted(report.stored, 'new record')} will expire in under {long}. {why}"
        )
    if lines:
        markup.show(div("stack", (markup.callout(line, palette.UNSURE) for line in lines)))


def sample(view: View, report: ImportReport) -> None:
    if not report.sample:
        return
    if report.format is Format.MEMLOUPE:
        lifetime = "Each keeps its id, state, expiry and history."
    else:
        long = words.duration(view.services.settings.policy().long_lifetime)
        lifetime = f"The long tier lives {long} from today."
    rows = (_memory(memory, view) for memory in report.sample)
    markup.show(div("stack sample", markup.title("The first memories", lifetime), rows))


def left_out(source: Pending, report: ImportReport) -> None:
    groups = [*_by_reason("refused", report.refusals), *_by_reason("skipped", report.skips)]
    if not groups:
        return
    groups.sort(key=lambda group: len(group[2]), reverse=True)
    more = sum(len(places) for _, _, places in groups[_MOST_REASONS:])
    rest = div("muted", f"…and {more:,} for other reasons.") if more else None
    markup.show(
        div("stack reasons", div("heading", "Left out"), (_reason(*g) for g in groups[:_MOST_REASONS]), rest)
    )
    st.download_button(
        "Download the whole list",
        partial(_as_json, report),
        file_name="left-out.json",
        mime="application/json",
        icon=":material/download:",
        type="tertiary",
        key=f"left-out-{id(source)}",
        on_click="ignore",
    )


def _extent(reading: Reading, report: ImportReport) -> Iterator[str]:
    if reading.conversations:
        yield counted(len(reading.conversations), "conversation")
    yield counted(report.total, "record")
    if reading.period:
        yield " to ".join(dict.fromkeys(map(words.said_on, reading.period)))


def _memory(memory: MemoryRecord, view: View) -> Markup:
    about = [
        memory.source.speaker or memory.source.section,
        words.said_on(memory.occurred_at) if memory.said_on else None,
        "generated" if memory.factuality is Factuality.GENERATED else None,
        f"until {words.until(memory.expires_at, view.now)}" if memory.expires_at else "pinned",
    ]
    note = " · ".join(shorten(part, 24) for part in about if part)
    return markup.memory_line(memory, memory.status if memory.retired_at else note)


def _by_reason(outcome: str, left: Sequence[Skip]) -> Iterator[tuple[str, str, list[str]]]:
    places: dict[str, list[str]] = {}
    for skip in left:
        places.setdefault(skip.reason, []).append(skip.where)
    return ((outcome, reason, where) for reason, where in places.items())


def _reason(outcome: str, reason: str, places: Sequence[str]) -> Markup:
    count = markup.badge(
        f"{len(places):,} {outcome}", palette.UNSURE if outcome == "refused" else palette.EXPIRED
    )
    listed = [*places[:_MOST_PLACES], *(["…"] if len(places) > _MOST_PLACES else [])]
    summary = markup.tag("summary", "", count, " ", f"{reason[:1].upper()}{reason[1:].rstrip('.')}.")
    return markup.tag(
        "details", "", summary, div("preview muted", (div("one-line", where) for where in listed))
    )


def _as_json(report: ImportReport) -> str:
    left = {"refused": report.refusals, "skipped": report.skips}
    rows = [
        {"outcome": name, "where": s.where, "reason": s.reason} for name, skips in left.items() for s in skips
    ]
    return json.dumps(rows, ensure_ascii=False, indent=1)
