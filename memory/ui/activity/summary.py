"""The day's figures, who has been at work, and how to connect an agent."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from urllib.parse import urlencode, urlsplit

import streamlit as st
from markupsafe import Markup

from memory.core.scope import Scope
from memory.core.text import counted, noun
from memory.services.values import Act, Tally
from memory.ui import markup, words
from memory.ui.activity.event_list import who
from memory.ui.markup import div, span, tag
from memory.ui.session import View

_MOST_LISTED = 8


def figures(tallies: Sequence[Tally]) -> Markup:
    counts = _counts(tallies)
    recalls, agents = counts[Act.RECALL], {tally.agent for tally in tallies if tally.agent}
    answered = f", {sum(tally.answered for tally in tallies) / recalls:.0%} answered" if recalls else ""
    return markup.figures(
        (recalls, noun(recalls, "recall"), f"in 24 h{answered}"),
        (counts[Act.WRITE], noun(counts[Act.WRITE], "write"), "in 24 h"),
        (counts[Act.REFUSAL], "refused", "by the store gate"),
        (len(agents), noun(len(agents), "agent"), "that gave a name"),
    )


def callers(tallies: Sequence[Tally], now: datetime) -> None:
    by_caller: dict[str, list[Tally]] = {}
    for tally in sorted(tallies, key=lambda tally: tally.last_at, reverse=True):
        by_caller.setdefault(who(tally.agent, tally.origin), []).append(tally)
    if by_caller:
        listed = (_caller(name, own, now) for name, own in list(by_caller.items())[:_MOST_LISTED])
        markup.show(div("stack", div("heading", "At work in the last 24 h"), listed))


def other_users(view: View, others: Sequence[Scope]) -> None:
    def link(owner: Scope) -> Markup:
        address = urlencode({"workspace": view.place, "tenant": owner.tenant, "user": owner.user})
        return tag(
            "a",
            "one-line other-user",
            f"{owner.tenant} / {owner.user}",
            href=f"activity?{address}",
            target="_self",
        )

    if others:
        markup.show(div("stack section", div("heading", "Also active"), map(link, others[:_MOST_LISTED])))


def connecting(view: View) -> None:
    page = urlsplit(st.context.url or "")
    server = f"{page.scheme}://{page.netloc}"
    owner = view.scope.owner if view.place == "own" else Scope()
    named = {name: value for name in ("tenant", "user") if (value := getattr(owner, name)) != "default"}
    query = f"?{urlencode(named)}" if named else ""
    ways = {
        "MCP over HTTP": f"{server}/mcp{query}",
        "MCP for a desktop client": "memloupe mcp",
        "REST, with its openapi.json": f"{server}/api/v1",
        "OpenTelemetry, to watch another tool": f"{server}/v1/traces",
        "Python": "engine.hooks.before_llm_call(goal)",
    }
    listed = (div("", div("muted", name), div("prompt typed way", how)) for name, how in ways.items())
    markup.show(div("stack section", div("heading", "Connect an agent"), listed))


def _caller(name: str, tallies: Sequence[Tally], now: datetime) -> Markup:
    done = " · ".join(counted(count, act) for act in Act if (count := _counts(tallies)[act]))
    ago = span("end muted", f"{words.duration(now - tallies[0].last_at)} ago")
    return div("", div("row", span("one-line", name), ago), div("muted", done))


def _counts(tallies: Sequence[Tally]) -> Counter[Act]:
    return sum((Counter({tally.act: tally.count}) for tally in tallies), Counter())
