"""The Retrieval page's state: a question, the settings being tried, and their cached results."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, TypeVar, cast

import streamlit as st
from cachetools import LRUCache

from memory.core.policy import Policy
from memory.core.scope import Scope
from memory.core.trace import Filters, Trace
from memory.services.values import Fix, Request, request_of
from memory.ui.session import View

T = TypeVar("T")

TAB_KEY = "tab"
RANKING, WHY_NOT, COMPARE, REPLAY, MAP = "Ranking", "Why not?", "Compare", "Replay", "Map"

_LINK_NAMES = ("trace", "turn", "q", "of_agent", "in_task", "memory")
_RESULTS_KEPT = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Setup:
    """One position of all the controls."""

    changes: Mapping[str, Any] = field(default_factory=dict)  # To the saved policy.
    limits: Mapping[str, Any] = field(default_factory=dict)  # A trace's caller's own, such as its k.
    filters: Filters = field(default_factory=Filters)
    rerank: bool = True
    ahead: timedelta = timedelta(0)

    def policy(self, saved: Policy) -> Policy:
        return saved.changed(**{**self.limits, **self.changes})

    def to_save(self, saved: Policy) -> Policy:
        """Only what the person changed. One caller's k is no rule for everyone."""
        return saved.changed(**self.changes)

    def with_fix(self, fix: Fix) -> "Setup":
        limits = {name: fix.policy.get(name, value) for name, value in self.limits.items()}
        changes = {
            name: value for name, value in fix.policy.items() if name not in limits or name in self.changes
        }
        filters = replace(self.filters, **fix.filters)
        return replace(self, changes={**self.changes, **changes}, limits=limits, filters=filters)


@dataclass(slots=True)
class Workbench:
    scope: Scope  # A stored trace brings its own task and agent.
    question: Request | None = None
    setup: Setup = field(default_factory=Setup)
    baseline: Setup = field(default_factory=Setup)  # What Compare sets it against.
    trace_id: str | None = None  # The stored trace that the question came from.
    live: bool = True  # False while that trace is shown as it was stored.
    selected: str | None = None
    expected: str | None = None  # The memory that Why not? last explained.
    all_rows: bool = False
    link: Mapping[str, str] | None = None  # What the address last named.
    round: int = 0  # In every widget's key, so that raising it redraws them from this state.
    results: LRUCache[str, Any] = field(default_factory=lambda: LRUCache(_RESULTS_KEPT))

    def ask(self, query: str, scope: Scope) -> None:
        if self.trace_id:  # Its caller's filters and k were for that question alone.
            self.setup = replace(self.setup, limits={}) if self.live else Setup()
            self.baseline = Setup()
        self.question, self.scope, self.trace_id, self.selected = Request(query=query), scope, None, None
        self.live = True
        self.round += 1

    def open(self, trace: Trace, saved: Policy) -> None:
        request = request_of(trace, saved)
        limits = {name: value for name, value in request.policy or () if value != getattr(saved, name)}
        self.setup = self.baseline = Setup(limits=limits, filters=trace.filters, rerank=trace.rerank)
        self.question, self.scope = None if trace.hashed else request, trace.scope
        self.trace_id, self.live, self.selected = trace.id, False, None
        self.round += 1

    def move(self, setup: Setup) -> None:
        """Follow the controls. From here on the question is asked of today's store."""
        self.setup, self.live = setup, self.question is not None or self.trace_id is None
        # A stored trace stays in the address, since it has the agent, the task and the filters.
        if self.trace_id and "turn" not in current_link():
            self.put_in_the_address(trace=self.trace_id)

    def adopt(self, setup: Setup) -> None:
        """Move the controls themselves."""
        self.move(setup)
        self.round += 1

    def put_in_the_address(self, **link: str) -> None:
        """So that a reload keeps it. Each change adds to the browser's history, so a repeat is skipped."""
        if not link.items() <= current_link().items():
            for name in _LINK_NAMES:
                st.query_params.pop(name, None)
            st.query_params.update(link)
        self.link = current_link()

    def select(self, memory_id: str | None, tab: str | None = None) -> None:
        self.selected = memory_id
        if tab:
            st.session_state[TAB_KEY] = tab

    def request(self, view: View, setup: Setup) -> Request:
        assert self.question is not None
        return replace(
            self.question,
            filters=setup.filters,
            rerank=setup.rerank,
            policy=setup.policy(view.services.settings.policy()),
            at=view.now + setup.ahead if setup.ahead else None,
        )

    def run(self, view: View, setup: Setup) -> Trace:
        request = self.request(view, setup)
        key = ("recall", replace(request, at=None), setup.ahead)
        return self.cached(view, key, lambda: view.services.retrieval.recall(request, self.scope, log=False))

    def cached(self, view: View, key: object, compute: Callable[[], T]) -> T:
        """A result that holds until the store, the policy, the models or the minute changes."""
        state = view.services.revision(), view.services.models.status(), f"{view.now:%F %R}"
        name = repr((key, self.scope, state))
        if name not in self.results:
            self.results[name] = compute()
        return cast(T, self.results[name])


def current_link() -> dict[str, str]:
    return {name: value for name in _LINK_NAMES if (value := st.query_params.get(name))}


def bench_of(view: View) -> Workbench:
    """Starts afresh when the workspace or the scope changes."""
    state, bench = st.session_state.get("bench", (None, None))
    if state is not view.state:
        bench = Workbench(view.scope, round=bench.round + 1 if bench else 0)
        st.session_state["bench"] = view.state, bench
    return cast(Workbench, bench)
