"""Which models are in use, and how far their first download has come."""

import streamlit as st

from memory.services.models import ModelService
from memory.services.values import ModelState, ModelStatus
from memory.ui import markup, palette, refresh
from memory.ui.markup import div, span

_COLOURS = {
    ModelState.IDLE: palette.UNSURE,
    ModelState.LOADING: palette.UNSURE,
    ModelState.READY: palette.GOOD,
    ModelState.FAILED: palette.BAD,
}


def show(models: ModelService) -> None:
    if any(status.state is ModelState.IDLE for status in models.status()):
        models.start_loading()
    states = _states(models)

    def draw() -> bool:
        markup.show(div("section", div("heading", "Models"), _chat(models), map(_status, models.status())))
        return ModelState.LOADING in states - _states(models)

    refresh.watch(draw, every=1 if ModelState.LOADING in states else None)
    if ModelState.FAILED in states:
        st.button("Try loading again", on_click=models.start_loading, width="stretch")


def warning(models: ModelService) -> str | None:
    """What a search has to do without just now."""
    for status in models.status():
        if status.state is not ModelState.READY:
            effect = (
                "Searching by keyword only" if status.role == "embedder" else "Searching without reranking"
            )
            if status.state is ModelState.FAILED:
                return f"{effect}, as the {status.role} is not working. {status.detail}"
            return f"{effect} until the {status.role} has loaded."
    return None


def is_nearly_ready(models: ModelService) -> bool:
    """Whether a model is being read from disk, which takes seconds, and none is being downloaded."""
    loading = [status for status in models.status() if status.state is ModelState.LOADING]
    return bool(loading) and all(status.progress is None for status in loading)


def _states(models: ModelService) -> set[ModelState]:
    return {status.state for status in models.status()}


def _chat(models: ModelService) -> str:
    if (status := models.chat_status) is None:
        return _line("Chat", "none, so answers quote memory", palette.EXPIRED)
    line = _line("Chat", status.name, _COLOURS[status.state])
    if status.state is ModelState.FAILED:
        return div("chat-model", line, markup.caution(status.detail))
    return div("chat-model", line, div("muted", status.detail) if status.state is ModelState.IDLE else None)


def _status(status: ModelStatus) -> str:
    line = _line(status.role.capitalize(), status.name.rsplit("/", 1)[-1], _COLOURS[status.state])
    if status.state is not ModelState.LOADING:
        return line
    return div("", line, div("muted", status.detail), markup.bar(status.progress or 0))


def _line(role: str, name: str, colour: str) -> str:
    named = markup.tag("span", "one-line muted", name, title=name)
    return div("row model", span("dot", colour=colour), span("", role), named)
