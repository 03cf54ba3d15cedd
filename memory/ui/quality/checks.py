"""The Checks tab: the saved checks, to run, change, export and import."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

import streamlit as st
from markupsafe import Markup

from memory.core.check import Check
from memory.core.intake import MAX_QUERY_LENGTH, admitted
from memory.core.text import counted
from memory.core.trace import Filters
from memory.services.values import MOST_BYTES, Result, read_checks
from memory.ui import links, markup, notices, palette, tables, words
from memory.ui.markup import div, span, tag
from memory.ui.quality import check_dialog
from memory.ui.session import Notice, View

_PAGE = 20
_RUN = "checks-run"
_FRESH_FOR = timedelta(minutes=30)  # Memories expire without any change to the store.
_EMPTY = (
    "A check is a question with the memory that must answer it, or that it must be declined. Checks run "
    "here, before a job or a policy is applied, and in your CI. Type a question above to make the first."
)


@dataclass(frozen=True, slots=True)
class _Run:
    state: object  # Its results hold only while this does.
    at: datetime
    results: Mapping[Check, Result]


def show(view: View) -> None:
    checks = view.services.checks.saved(view.scope)
    state = view.place, view.scope.owner, view.services.revision()
    _new_check(view)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        pressed = st.button(
            "Run the checks", type="primary", icon=":material/play_arrow:", disabled=not checks
        )
        exported = partial(view.services.checks.export, view.scope)
        st.download_button(
            "Export",
            exported,
            "checks.json",
            "application/json",
            on_click="ignore",
            disabled=not checks,
            icon=":material/download:",
        )
        with st.popover("Import", icon=":material/upload:"):
            _importer(view)
        summary = st.empty()
    if not checks:
        markup.show(div("empty", div("heading", "No check is saved yet"), _EMPTY))
        return
    if pressed:
        results = {}
        for number, check in enumerate(checks.values()):
            summary.progress(number / len(checks), f"Check {number + 1} of {len(checks)}")
            results[check] = view.services.checks.run(check)
        view.services.evaluation.keep(list(results.values()), view.scope, name="One user's checks")
        st.session_state[_RUN] = _Run(state, view.now, results)

    run: _Run | None = st.session_state.get(_RUN)
    if run is None or run.state != state or abs(view.now - run.at) > _FRESH_FOR:
        run = _Run(state, view.now, {})
    ran = {id_: run.results[check] for id_, check in checks.items() if check in run.results}
    failed = {id_ for id_, result in ran.items() if not result.passed}
    summary.html(_summary(len(checks), len(ran), len(failed), run.at))
    for reason in dict.fromkeys(reason for result in ran.values() for reason in result.trace.degraded):
        markup.show(markup.caution(reason))
    newest_first = list(checks)[::-1]
    ids = sorted(newest_first, key=lambda id_: id_ not in failed)
    listing, offset = st.container(gap="xsmall"), tables.page_start(len(ids), key="checks", size=_PAGE)
    with listing:
        for id_ in ids[offset : offset + _PAGE]:
            _row(view, id_, checks[id_], ran.get(id_))


def _new_check(view: View) -> None:
    with (
        st.form("new-check", border=False, clear_on_submit=True),
        st.container(horizontal=True, wrap=False, gap="xsmall"),
    ):
        typed = st.text_input(
            "Question",
            placeholder="A question to turn into a check",
            max_chars=MAX_QUERY_LENGTH,
            label_visibility="collapsed",
        )
        submitted = st.form_submit_button("New check", icon=":material/add:")
    if submitted and (question := admitted(typed, what="question")):
        check_dialog.edit(view, question, view.scope, Filters())


def _importer(view: View) -> None:
    key = f"checks-file-{view.place}-{view.scope}"

    def load() -> None:
        if file := st.session_state[key]:
            with notices.reporting(view):
                checks = read_checks(file.getvalue(), file.name, view.scope.owner)
                view.services.checks.save(checks, view.scope)
                others = sum(check.scope.user != view.scope.user for check in checks)
                whose = f", {others} of them for other users" if others else ""
                view.state.notices.append(Notice(f"Imported {counted(len(checks), 'check')}{whose}."))

    label = "A file of checks. Each replaces any saved check of the same question."
    st.file_uploader(
        label, ["json", "csv", "tsv"], key=key, on_change=load, max_upload_size=MOST_BYTES // 10**6
    )


def _summary(saved: int, ran: int, failed: int, at: datetime) -> Markup:
    if not ran:
        return div(
            "muted", f"{counted(saved, 'check')}, in all of this user's tasks. Running them renews nothing."
        )
    return div(
        "row",
        markup.badge(f"{ran - failed} passing", palette.GOOD),
        markup.badge(f"{failed} failing", palette.BAD) if failed else None,
        markup.badge(f"{saved - ran} not run", palette.EXPIRED) if saved > ran else None,
        span("muted", words.day_and_time(at)),
    )


def _row(view: View, check_id: str, check: Check, result: Result | None) -> None:
    if result is None:
        state = markup.badge("not run", palette.EXPIRED)
    else:
        state = markup.badge("passes", palette.GOOD) if result.passed else markup.badge("fails", palette.BAD)
    failures = (markup.callout(failure, palette.BAD) for failure in (result.failures if result else ()))
    question = div(
        "row", state, span("heading one-line", check.question), span("muted one-line", _context(check))
    )
    with st.container(border=True, horizontal=True, wrap=False, gap="xsmall", key=f"check-{check_id}"):
        markup.show(div("check", question, div("demands", _demands(check)), failures))
        is_unmet = result and (result.wrong_answer or not result.answered)
        sought = (result.missing or (check.needed if is_unmet else ())) if result else ()
        memory_id = next((expected.memory_id for expected in sought if expected.memory_id), None)
        if st.button("Why not?" if memory_id else "Inspect", key=f"inspect-{check_id}", size="small"):
            links.open_question(view, check.question, check.scope, check.filters, memory_id)
        if st.button("Edit", key=f"edit-{check_id}", size="small"):
            check_dialog.edit(view, check.question, check.scope, check.filters)
        with st.popover("Delete", key=f"deleting-{check_id}", size="small"):
            st.button(
                "Delete this check for good",
                key=f"delete-{check_id}",
                on_click=_delete,
                args=(view, check_id),
            )


def _context(check: Check) -> str:
    notes = [
        f"{name} {value}"
        for name, value in (("task", check.scope.task), ("agent", check.scope.agent))
        if value
    ]
    return " · ".join([*notes, *(["with filters"] if check.filters != Filters() else [])])


def _demands(check: Check) -> Iterator[Markup]:
    demands = {
        "must be the answer": (check.answer,) if check.answer else (),
        "must retrieve": check.must,
        "must not retrieve": check.must_not,
    }
    for label, memories in demands.items():
        for expected in memories:
            text = check_dialog.in_words(expected)
            yield span("muted", label) + tag("span", "one-line", text, title=text)
    for said in check.must_say:
        yield span("muted", "must say") + span("one-line", said)
    if check.must_decline:
        yield span("muted", "must decline") + span("")


def _delete(view: View, check_id: str) -> None:
    with notices.reporting(view):
        view.services.checks.delete(check_id, view.scope)
        view.state.notices.append(Notice("Deleted the check."))
