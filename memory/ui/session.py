"""What one browser tab is looking at, and has in hand."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from datetime import datetime
from typing import cast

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
    step: int = 0
    pressed: bool = False  # The step before this one has yet to be run.
    memory_id: str = ""
    asked: Answering | None = None


@dataclass(slots=True)
class Desk:
    """Kept for each workspace and scope, so that nothing of one is shown in, or applied to, another."""

    conversation: str
    turn_id: str | None = None  # None follows the latest turn.
    evidence: int | None = None
    turns_shown: int = 20
    answering: Answering | None = None
    importing: Importing | None = None
    tour: Touring | None = None
    unsent: str | None = None  # A message that failed, to go back in the box.
    notices: list[Notice] = field(default_factory=list)

    def select(self, turn_id: str | None, evidence: int | None = None) -> None:
        self.turn_id, self.evidence = turn_id, evidence


@dataclass(frozen=True, slots=True)
class View:
    place: Place
    services: Services
    scope: Scope
    now: datetime
    desk: Desk


def view() -> View:
    return cast(View, st.session_state["view"])


def set_view(current: View) -> None:
    st.session_state["view"] = current


def desks() -> dict[tuple[Place, Scope], Desk]:
    return cast(dict[tuple[Place, Scope], Desk], st.session_state.setdefault("desks", {}))


def forget(place: Place) -> None:
    """Drop what this tab has in hand for a sandbox that is gone."""
    st.session_state["desks"] = {key: desk for key, desk in desks().items() if key[0] != place}
