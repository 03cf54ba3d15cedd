"""The dialog that saves a question as a check, or edits its check."""

from collections.abc import Iterable
from dataclasses import dataclass

import streamlit as st

from memory.core.check import Check, Expected, identity_of
from memory.core.errors import InvalidInputError
from memory.core.intake import admitted
from memory.core.record import new_id
from memory.core.scope import Scope
from memory.core.trace import Filters, Trace, Verdict
from memory.services.values import Request
from memory.ui import dialogs, markup, notices, palette, session
from memory.ui.markup import div, tag
from memory.ui.session import Notice, View

_ANSWER, _MUST, _MUST_NOT = "The answer", "Must retrieve", "Must not"
_OTHERS_OFFERED = 5
_LONGEST_WORDS = 500


@dataclass(frozen=True, slots=True)
class _Draft:
    id: str  # In each widget's key, so that one dialog's choices never reach the next.
    trace: Trace
    choices: dict[Expected, str | None]
    must_decline: bool
    must_say: tuple[str, ...]  # Only a file sets it.


def save_check_button(
    question: str, *, filters: Filters, answer_id: str | None = None, key: str, scope: Scope | None = None
) -> None:
    """`answer_id` names the memory that should answer. By default it is the one that answers today."""
    if st.button("Save as a check", key=key, icon=":material/fact_check:"):
        view = session.view()
        edit(view, question, scope or view.scope, filters, answer_id)


def edit(view: View, question: str, scope: Scope, filters: Filters, answer_id: str | None = None) -> None:
    with st.spinner("Asking…"):
        trace = view.services.retrieval.recall(Request(query=question, filters=filters), scope, log=False)
    asked = identity_of(trace.query, scope, filters)
    saved = next((c for c in view.services.checks.saved(scope).values() if c.identity == asked), None)
    answer = saved.answer if saved else trace.lead and Expected.of(trace.lead.memory)
    for memory in view.services.memories.by_id([answer_id] if answer_id else [], scope).values():
        answer = Expected.of(memory)

    choices: dict[Expected, str | None] = {answer: _ANSWER} if answer else {}
    for choice, named in ((_MUST, saved.must), (_MUST_NOT, saved.must_not)) if saved else ():
        choices |= {expected: choice for expected in named if expected != answer}
    known = {expected.memory_id for expected in choices}
    close = (c.memory_id for c in trace.candidates[: len(trace.evidence) + _OTHERS_OFFERED])
    offered = dict.fromkeys((*(item.memory_id for item in trace.evidence), *close))
    choices |= {Expected.of(trace.memories[id_]): None for id_ in offered if id_ not in known}
    must_decline = not answer and (saved.must_decline if saved else True)
    _dialog(view, _Draft(new_id(), trace, choices, must_decline, saved.must_say if saved else ()))


@dialogs.dialog("Save as a check", width="large")
def _dialog(view: View, draft: _Draft) -> None:
    trace = draft.trace
    today = "Today it is answered." if trace.verdict is Verdict.ANSWER else "Today it is declined."
    markup.show(div("", div("heading typed", trace.query), div("muted", f"{today} {trace.gate.reason}")))
    must_decline = st.toggle("It must be declined", draft.must_decline, key=f"{draft.id}-decline")
    with st.container(height=290 if len(draft.choices) > 6 else "content", border=False, gap="xxsmall"):
        chosen = {expected: _choose(draft, expected, number) for number, expected in enumerate(draft.choices)}
    with st.container(horizontal=True):
        typed = {
            choice: st.text_input(label, max_chars=_LONGEST_WORDS, key=f"{draft.id}-{choice}")
            for choice, label in (
                (_ANSWER, "Words the answer must have"),
                (_MUST, "Words it must retrieve"),
                (_MUST_NOT, "Words it must not retrieve"),
            )
        }
    chosen |= {Expected(words): c for c, text in typed.items() if (words := admitted(text, what="text"))}

    if st.button("Save the check", type="primary", key="confirm-check"):
        try:
            answer, *others = _with(_ANSWER, chosen.items()) or (None,)
            if others:
                raise InvalidInputError(f"A reply leads with one memory. Mark the others “{_MUST}”.")
            check = Check(
                question=trace.query,
                scope=trace.scope,
                filters=trace.filters,
                answer=answer,
                must=_with(_MUST, chosen.items()),
                must_not=_with(_MUST_NOT, chosen.items()),
                must_decline=must_decline,
                must_say=() if must_decline else draft.must_say,
            )
            view.services.checks.save([check], check.scope)
        except InvalidInputError as error:
            markup.show(markup.callout(str(error), palette.BAD))
            return
        with notices.reporting(view):
            failures = tuple(view.services.checks.run(check).failures)
            outcome = "it fails under the saved policy" if failures else "it passes"
            text = f"Saved the check, and {outcome}."
            view.state.notices.append(Notice(text, failed=bool(failures), details=failures))
        st.rerun()


def _choose(draft: _Draft, expected: Expected, number: int) -> str | None:
    retrieved = any(map(expected.is_in, draft.trace.evidence))
    leads = draft.trace.lead is not None and expected.is_in(draft.trace.lead)
    today = "answers today" if leads else "retrieved" if retrieved else "left out"
    state = markup.badge(today, palette.GOOD if retrieved else palette.EXPIRED)
    text = in_words(expected)
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        markup.show(div("row candidate", state, tag("span", "one-line", text, title=text)))
        return st.segmented_control(
            f"Memory {number + 1}",
            (_ANSWER, _MUST, _MUST_NOT),
            default=draft.choices[expected],
            key=f"{draft.id}-{number}",
            label_visibility="collapsed",
            size="small",
        )


def in_words(expected: Expected) -> str:
    if expected.memory_id is None:
        return f"Any memory with “{expected.text}”"
    return f"{expected.speaker}: {expected.text}" if expected.speaker else expected.text


def _with(choice: str, chosen: Iterable[tuple[Expected, str | None]]) -> tuple[Expected, ...]:
    return tuple(expected for expected, its in chosen if its == choice)
