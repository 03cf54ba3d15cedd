"""The demo's guided tour. Each step does what a visitor could do by hand, and shows the real result."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from memory.core.draft import Draft
from memory.core.plan import Job, Plan
from memory.core.record import Tier, new_id
from memory.core.text import language_of
from memory.core.turn import Turn
from memory.services.values import Entry, Story
from memory.ui import links, markup, notices, preview, session, sidebar
from memory.ui.chat import composer
from memory.ui.markup import div, span
from memory.ui.session import Touring, View
from memory.ui.tour_words import TOUR_WORDS, TourWords


@dataclass(frozen=True, slots=True)
class _Guide:
    view: View
    story: Story
    tour: Touring

    def tell_and_ask(self) -> None:
        draft = Draft(text=self.story.tour.note, tier=Tier.SHORT)
        self.tour.memory_id = self.view.services.memories.remember(draft, self.view.scope).memory_id or ""
        plans = self.view.services.plans
        plans.apply(self._for_the_note(plans.unpin), self.view.scope)  # An earlier tour may have pinned it.
        self.ask()

    def ask(self) -> None:
        composer.send(self.view, self.story.tour.question)
        self.tour.asked = self.view.state.answering
        self.go_on()

    def show_evidence(self) -> None:
        address = sidebar.address() | {"turn": self._turn.id}
        self.go_on()
        st.switch_page("pages/retrieval.py", query_params=address)

    def move_clock(self) -> None:
        services = self.view.services
        services.sandbox.advance_clock(2 * services.settings.policy().short_lifetime)
        self.go_on()
        st.rerun()  # The page's time was read before the clock moved.

    def ask_why_not(self) -> None:
        turn_id = self._turn.id
        self.go_on()
        links.open_why_not(turn_id, self.tour.memory_id)

    def restore(self) -> None:
        plans = self.view.services.plans
        plans.apply(self._for_the_note(plans.restore), self.view.scope)
        self.ask()

    def pin(self) -> None:
        plans = self.view.services.plans
        notices.announce(
            self.view, "Pinned 1 memory.", plans.apply(self._for_the_note(plans.pin), self.view.scope)
        )
        self.go_on()

    def preview(self, job: Job) -> None:
        """The step ends when its plan is applied, and not when the preview closes."""
        plan = self.view.services.plans.job(job, self.view.scope)
        if not plan:
            self.go_on()
        preview.show(self.view, lambda _: plan)

    def undo(self) -> None:
        if (collected := self.ran(Job.GC, since=self.tour.began)) and not collected.undone_at:
            notices.undo(self.view, collected.id)
        self.go_on()

    def go_on(self) -> None:
        self.tour.step, self.tour.step_began = self.tour.step + 1, new_id()

    def ran(self, job: Job, *, since: str) -> Entry | None:
        latest = self.view.services.plans.journal(self.view.scope, jobs=[job], limit=1)
        return next((entry for entry in latest if entry.id > since), None)  # Ids sort by creation.

    def _for_the_note(self, planner: Callable[..., Plan]) -> Plan:
        return planner(self.view.scope, memory_ids=[self.tour.memory_id])

    @property
    def _turn(self) -> Turn:
        assert self.tour.asked is not None
        return self.tour.asked.turn.result()


@dataclass(frozen=True, slots=True)
class _Step:
    act: Callable[[_Guide], None]
    on_chat: bool = True
    awaits: Job | None = None


_STEPS = (
    _Step(_Guide.tell_and_ask),
    _Step(_Guide.show_evidence, on_chat=False),
    _Step(_Guide.move_clock),
    _Step(_Guide.ask),
    _Step(_Guide.ask_why_not, on_chat=False),
    _Step(_Guide.restore),
    _Step(_Guide.pin),
    *(_Step(partial(_Guide.preview, job=job), awaits=job) for job in (Job.SUMMARIZE, Job.GC)),
    _Step(_Guide.undo),
)


def offer(view: View, story: Story) -> None:
    if _ongoing(view).tour is None:
        start = partial(_set, view, Touring(began=new_id()))
        st.button(_words(story).offer, icon=":material/tour:", type="primary", size="small", on_click=start)


def show(view: View, story: Story, *, on_chat: bool) -> None:
    if (tour := _ongoing(view).tour) is None:
        return
    _carry_out(_Guide(view, story, tour), on_chat=on_chat)
    said, stop = _words(story), partial(_set, view, None)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="tour"):
        if tour.step == len(_STEPS):
            markup.show(div("", said.done))
            st.button(said.close, size="small", on_click=stop)
            return
        text, button = said.steps[tour.step]
        heading = span("heading", f"{said.heading} {tour.step + 1}/{len(_STEPS)} ")
        markup.show(div("", heading, text.format(note=story.tour.note)))
        take = partial(_take, tour, tour.step)
        st.button(button, key=f"tour-step-{tour.step}", type="primary", size="small", on_click=take)
        st.button(said.end, type="tertiary", size="small", on_click=stop)


def _carry_out(guide: _Guide, *, on_chat: bool) -> None:
    """Run the step that was pressed. A callback may neither change the page nor open a dialog."""
    tour = guide.tour
    if tour.step == len(_STEPS):
        return
    step = _STEPS[tour.step]
    if step.awaits and guide.ran(step.awaits, since=tour.step_began):
        tour.pressed = False
        guide.go_on()
    elif tour.pressed:
        if step.on_chat and not on_chat:
            st.switch_page("pages/chat.py", query_params=sidebar.address())
        tour.pressed = False
        with notices.reporting(guide.view):
            step.act(guide)


def _take(tour: Touring, step: int) -> None:
    tour.pressed = tour.step == step  # A second click, or another tab, may be a step behind.


def _set(view: View, tour: Touring | None) -> None:
    _ongoing(view).tour = tour


def _ongoing(view: View) -> session.Ongoing:
    return session.ongoing(view.services, view.scope)


def _words(story: Story) -> TourWords:
    return TOUR_WORDS[language_of(story.tour.question)]
