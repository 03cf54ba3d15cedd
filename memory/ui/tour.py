"""The demo's guided tour. Each step does what a visitor could do by hand, and shows the real result."""

from collections.abc import Callable
from dataclasses import dataclass

import streamlit as st

from memory.core.draft import Draft
from memory.core.errors import InvalidInputError, MemloupeError
from memory.core.plan import Job
from memory.core.record import Tier
from memory.core.turn import Turn
from memory.services.values import Story
from memory.ui import links, markup, notices, preview, sidebar
from memory.ui.chat import composer
from memory.ui.markup import div
from memory.ui.session import Notice, Touring, View

_CHAT = "pages/chat.py"


@dataclass(frozen=True, slots=True)
class _Guide:
    view: View
    story: Story
    tour: Touring

    def tell_and_ask(self) -> None:
        draft = Draft(text=self.story.tour.note, tier=Tier.SHORT)
        self.tour.memory_id = self.view.services.memories.remember(draft, self.view.scope).memory_id or ""
        self.ask()

    def ask(self) -> None:
        composer.send(self.view, self.story.tour.question)
        self.tour.asked = self.view.state.answering
        self._open_chat()

    def show_evidence(self) -> None:
        st.switch_page("pages/retrieval.py", query_params=sidebar.address() | {"turn": self._turn.id})

    def move_clock(self) -> None:
        services = self.view.services
        services.sandbox.advance_clock(2 * services.settings.policy().short_lifetime)
        self._open_chat()

    def ask_why_not(self) -> None:
        links.open_why_not(self._turn.id, self.tour.memory_id)

    def restore(self) -> None:
        services, scope, trace = self.view.services, self.view.scope, self._turn.trace
        fix = trace and services.why_not.explain(trace, scope, memory_id=self.tour.memory_id).fix
        if fix and fix.plan:
            services.plans.apply(fix.plan, scope)
        self.ask()

    def summarize(self) -> None:
        preview.show_job(self.view, Job.SUMMARIZE)

    def collect(self) -> None:
        self.view.state.notices.clear()  # So that the next step can only undo this one.
        preview.show_job(self.view, Job.GC)

    def undo(self) -> None:
        receipts = [notice.receipt_id for notice in self.view.state.notices if notice.receipt_id]
        if not receipts:
            raise InvalidInputError("There is no GC here to undo. Press Run GC, apply it, then press Undo.")
        notices.undo(self.view, receipts[-1])
        self._open_chat()

    @property
    def _turn(self) -> Turn:
        assert self.tour.asked is not None
        return self.tour.asked.turn.result()

    def _open_chat(self) -> None:
        st.switch_page(_CHAT, query_params=sidebar.address())


@dataclass(frozen=True, slots=True)
class _Step:
    text: str
    button: str
    act: Callable[[_Guide], None]


_STEPS = (
    _Step(
        "The agent jots down a passing remark: “{note}” Then you ask about it.", "Ask", _Guide.tell_and_ask
    ),
    _Step(
        "The answer cites its memory. See how that one beat the rest.",
        "See the evidence",
        _Guide.show_evidence,
    ),
    _Step("Passing remarks last a few hours. Let that time go by.", "Move the clock", _Guide.move_clock),
    _Step("More memories have expired. Is the remark one of them?", "Ask again", _Guide.ask),
    _Step("It has been forgotten. Find the stage that lost it.", "Ask why not", _Guide.ask_why_not),
    _Step("The fix on show was proven by asking again with it.", "Restore it and ask", _Guide.restore),
    _Step(
        "It is back. Now condense old talk into cards, and apply the preview.",
        "Preview a summary",
        _Guide.summarize,
    ),
    _Step(
        "GC moves what has expired to the trash. Read its cost, then apply it.", "Preview GC", _Guide.collect
    ),
    _Step("Every job can be taken back.", "Undo the GC", _Guide.undo),
)


def show(view: View, story: Story) -> None:
    state = view.state
    if state.tour is None:
        st.button(
            "Take the tour", icon=":material/tour:", width="stretch", on_click=_set, args=(view, Touring())
        )
        return
    step = _STEPS[state.tour.step] if state.tour.step < len(_STEPS) else None
    with st.container(border=True, gap="xsmall", key="tour"):
        if step is None:
            markup.show(
                div("stack", markup.title("Tour", "done"), "Ask anything here, or open My workspace.")
            )
            st.button("Close", width="stretch", on_click=_set, args=(view, None))
            return
        heading = markup.title("Tour", f"{state.tour.step + 1} of {len(_STEPS)}")
        markup.show(div("stack", heading, step.text.format(note=story.tour.note)))
        with st.container(horizontal=True, wrap=False, gap="xsmall"):
            st.button(step.button, type="primary", width="stretch", on_click=_take, args=(state.tour,))
            st.button("End", type="tertiary", on_click=_set, args=(view, None))


def carry_out(view: View, story: Story) -> None:
    """Run the step that was pressed. A callback may neither change the page nor open a dialog."""
    if (tour := view.state.tour) and tour.pressed:
        tour.pressed = False
        try:
            _STEPS[tour.step - 1].act(_Guide(view, story, tour))
        except MemloupeError as error:
            view.state.notices.append(Notice(str(error), failed=True))


def _take(tour: Touring) -> None:
    tour.step, tour.pressed = tour.step + 1, True


def _set(view: View, tour: Touring | None) -> None:
    view.state.tour = tour
