"""The Users tab: who in the tenant is getting bad answers, and which answers those were."""

from collections.abc import Sequence

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from memory.core.scope import MAX_NAME_LENGTH, Scope
from memory.core.text import counted, noun
from memory.services.values import BadTurn, UserSummary
from memory.ui import links, markup, palette, tables, words
from memory.ui.markup import div, span, tag
from memory.ui.quality.period import Period
from memory.ui.session import View

_PAGE = 10
_BAD_TURNS = 20
_PICKED = "users-picked"
_PROBLEMS = {
    "declined": ("Declined", "Questions that were not answered, and watched searches that returned nothing."),
    "thumbs_down": ("Thumbs-down", "Answers that someone rated as unhelpful."),
    "unsupported": ("Unsupported", "Citations, and sentences of a watched answer, that the evidence lacks."),
    "failing_checks": ("Failing checks", "In the user's last run of checks."),
}
_LIMITS = "Only what is still logged is counted. Bare recalls, agents' turns and watched searches expire."


def _headline(view: View, period: Period, users: Sequence[UserSummary]) -> Markup:
    troubled, questions = sum(user.problems > 0 for user in users), sum(user.questions for user in users)
    return markup.figures(
        (len(users), noun(len(users), "user"), f"in {view.scope.tenant}"),
        (troubled, "with problems", period.name),
        (questions, noun(questions, "question"), f"{sum(user.declined for user in users):,} declined"),
        (sum(user.model_tokens for user in users), "model tokens", period.name),
    )


def show(view: View, period: Period, figures: DeltaGenerator) -> None:
    users = view.services.users.ranked(view.scope.owner, period.start)
    figures.html(_headline(view, period, users))
    if not users:
        hint = "Each user who has a memory or has asked a question is listed here."
        markup.show(div("empty", div("heading", "This tenant has no users yet"), hint))
        return
    typed = st.text_input(
        "Find a user",
        placeholder="Find a user",
        icon=":material/search:",
        max_chars=MAX_NAME_LENGTH,
        label_visibility="collapsed",
    )
    found = [user for user in users if typed.strip().casefold() in user.user.casefold()]
    listing, offset = st.container(), tables.page_start(len(found), key="users", size=_PAGE)
    page = found[offset : offset + _PAGE]
    picked = st.session_state.get(_PICKED)
    picked = picked if any(user.user == picked for user in page) else None

    def pick(number: int) -> None:
        st.session_state[_PICKED] = None if page[number].user == picked else page[number].user

    with listing:
        rows = [_user(number, user, picked) for number, user in enumerate(page)]
        markup.linked(div("logged", _heads(), rows), key="ranked-users", on_cite=pick)
    _bad_turns(view, period, picked)


def _bad_turns(view: View, period: Period, user: str | None) -> None:
    scope = Scope(tenant=view.scope.tenant, user=user or view.scope.user)
    turns = view.services.users.bad_turns(scope, period.start, all_users=user is None, limit=_BAD_TURNS)
    hint = "Click one for its Why not?" if turns else f"There were none {period.name}."
    markup.show(markup.title(f"The latest bad turns of {user or 'all users'}", hint))
    # The log moves on under the page, so a click means the row that was drawn, not the one there now.
    drawn, st.session_state["bad-turns-drawn"] = st.session_state.get("bad-turns-drawn", []), turns
    clicked = links.clicked(div("logged", map(_turn, range(len(turns)), turns)), key="bad-turns")
    markup.show(div("muted", _LIMITS))
    if clicked is not None and clicked < len(drawn):
        turn = drawn[clicked]
        named = {"turn": turn.turn_id} if turn.turn_id else {"trace": turn.trace_id}
        links.open_why_not_for(Scope(tenant=scope.tenant, user=turn.user), **named)


def _heads() -> Markup:
    problems = (tag("span", "", name, title=meaning) for name, meaning in _PROBLEMS.values())
    others = (span("", name) for name in ("Questions", "Memories", "Mean time", "Model tokens"))
    return div("ranked-user heads muted", span("", "User"), problems, others)


def _user(number: int, user: UserSummary, picked: str | None) -> Markup:
    problems = (getattr(user, name) for name in _PROBLEMS)
    time = "–" if user.mean_ms is None else words.milliseconds(user.mean_ms)
    return tag(
        "button",
        f"ranked-user{' picked' * (user.user == picked)}",
        span("one-line", user.user),
        (
            span("", markup.badge(f"{count:,}", palette.BAD)) if count else span("muted", "0")
            for count in problems
        ),
        (
            span("", text)
            for text in (f"{user.questions:,}", f"{user.memories:,}", time, f"{user.model_tokens:,}")
        ),
        data_cites=str(number),
    )


def _turn(number: int, turn: BadTurn) -> Markup:
    claim = "sentence" if turn.retriever else "citation"
    problems = {
        f"nothing from {turn.retriever}" if turn.retriever else "declined": turn.declined,
        "thumbs-down": turn.thumbs_down,
        counted(turn.unsupported, f"unsupported {claim}"): turn.unsupported,
    }
    return tag(
        "button",
        "bad-turn",
        span("muted one-line", turn.user),
        div("one-line", turn.text) if turn.text else div("muted", "Its words were not kept"),
        div("row", (markup.badge(name, palette.BAD) for name, has in problems.items() if has)),
        span("muted", words.day_and_time(turn.at)),
        data_cites=str(number),
    )
