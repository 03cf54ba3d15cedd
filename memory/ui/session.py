"""The workspace and scope selected in this browser tab, and the tab's state."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import datetime
from typing import cast
from weakref import WeakKeyDictionary

import streamlit as st

from memory.core.scope import Scope
from memory.core.turn import Turn
from memory.services import Services
from memory.services.runtime import Place


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    failed: bool = False
    receipt_id: str | None = None  # What Undo would reverse.
    details: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Answering:
    message: str
    turn: Future[Turn]
    pieces: list[str]  # Of the reply so far, added to by the worker.


@dataclass(slots=True)
class Importing:
    outcome: Future[list[Notice]] = field(init=False)
    done: int = 0
    total: int = 0


@dataclass(slots=True)
class Touring:
    began: str  # An id that was made then, to tell later journal entries by.
    step: int = 0
    step_began: str = ""
    pressed: bool = False  # The step has yet to be run.
    memory_id: str = ""
    asked: Answering | None = None


@dataclass(slots=True)
class TabState:
    """A browser tab has one for each workspace and scope, so that nothing leaks from one to another."""

    conversation: str
    turn_id: str | None = None  # None follows the latest turn.
    evidence: int | None = None
    turns_shown: int = 20
    answering: Answering | None = None
    importing: Importing | None = None
    unsent: str | None = None  # A message that failed, to go back in the box.
    notices: list[Notice] = field(default_factory=list)  # Of the last action.
    page: str = ""  # The one that the notices belong to.

    def select(self, turn_id: str | None, evidence: int | None = None) -> None:
        self.turn_id, self.evidence = turn_id, evidence


@dataclass(frozen=True, slots=True)
class View:
    place: Place
    services: Services
    scope: Scope
    now: datetime
    state: TabState


@dataclass(slots=True)
class Ongoing:
    """What outlives a reload, since every tab on one workspace and scope shares it."""

    answers: dict[str, Answering] = field(default_factory=dict)  # By conversation, until each has ended.
    tour: Touring | None = None


_ongoing: WeakKeyDictionary[Services, dict[Scope, Ongoing]] = WeakKeyDictionary()


def ongoing(services: Services, scope: Scope) -> Ongoing:
    return _ongoing.setdefault(services, {}).setdefault(scope, Ongoing())


def view() -> View:
    return cast(View, st.session_state["view"])


def set_view(current: View) -> None:
    st.session_state["view"] = current


def states() -> dict[tuple[Place, Scope], TabState]:
    return cast(dict[tuple[Place, Scope], TabState], st.session_state.setdefault("tab-states", {}))


def forget(place: Place) -> None:
    """Drop this browser tab's state for a sandbox that is gone."""
    st.session_state["tab-states"] = {key: state for key, state in states().items() if key[0] != place}
