"""The page's headline: what the recall gave, and where the trace came from."""

import streamlit as st
from markupsafe import Markup

from memory.core.text import count_tokens
from memory.core.trace import Trace, Verdict
from memory.core.turn import Turn
from memory.ui import links, markup, palette, words
from memory.ui.chat import reply_text
from memory.ui.markup import div, tag
from memory.ui.retrieval import detail, fates
from memory.ui.retrieval.workbench import Workbench
from memory.ui.session import View


def show(view: View, bench: Workbench, trace: Trace, stored: Trace | None) -> None:
    gate, tokens = trace.gate, sum(count_tokens(item.text) for item in trace.evidence)
    candidates = f"of {len(trace.candidates):,} candidates"
    if gate.verdict is Verdict.ANSWER:
        figures = markup.figures(
            (len(trace.evidence), "kept", candidates), (tokens, "tokens", "given as evidence")
        )
    else:
        figures = markup.figures((0, "good enough", candidates))
    heading = tag("b", "", f"{fates.VERDICTS[gate.verdict]}. ")
    verdict = div("callout", heading, gate.reason, colour=palette.VERDICTS[gate.verdict])
    turn = view.services.chat.turn_of(stored, view.scope) if stored else None
    reply = _reply(trace, None if bench.live else turn)
    markup.show(
        div(
            "stack",
            div("verdict", figures, verdict),
            detail.how_it_was_read(trace),
            reply,
            markup.caution(*trace.degraded) if trace.degraded else None,
        )
    )

    with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="small", key="source"):
        source = _asked(bench, trace) if bench.live else _stored(trace, turn)
        markup.show(tag("div", "muted one-line", source, title=source))
        if stored and bench.live:
            as_stored = (stored, view.services.settings.policy())
            st.button(
                "As it was", type="tertiary", icon=":material/history:", on_click=bench.open, args=as_stored
            )
        elif stored and bench.question:
            again = (bench.setup,)
            st.button(
                "Run it again", type="tertiary", icon=":material/refresh:", on_click=bench.adopt, args=again
            )
        if turn:
            links.to_turn(turn.id)


def _reply(trace: Trace, turn: Turn | None) -> Markup | None:
    if turn and turn.reply:
        label, text = "The reply was", reply_text.one_line(turn)
    elif trace.lead:
        label, text = "A quoted reply leads with", f"“{trace.lead.excerpt}” [{trace.lead.number}]"
    else:
        return None
    return tag("div", "one-line reply", tag("span", "muted", f"{label}: "), text, title=text)


def _asked(bench: Workbench, trace: Trace) -> str:
    when = f"as it will be on {words.day_and_time(trace.at)}" if bench.setup.ahead else "as it is now"
    return f"Asked of the store {when}{_context(trace)}. Nothing is renewed or logged."


def _stored(trace: Trace, turn: Turn | None) -> str:
    source = f"Stored trace from {fates.ORIGINS[trace.origin]}, {words.day_and_time(trace.at)}"
    if trace.hashed:
        return f"{source}{_context(trace)}. Only a hash of its query was kept."
    typed = f", rewritten from “{turn.message}”" if turn and trace.query not in turn.message else ""
    return f"{source}{typed}{_context(trace)}."


def _context(trace: Trace) -> str:
    notes = [f"in the task {trace.scope.task}"] if trace.scope.task else []
    notes += [f"by the agent {trace.scope.agent}"] if trace.scope.agent else []
    notes += [f"also searched as “{text}”" for text in trace.rewordings if not trace.hashed]
    return "".join(f", {note}" for note in notes)
