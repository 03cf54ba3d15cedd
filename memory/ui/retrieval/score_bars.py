"""A score, split into the factors that multiply to it."""

from collections.abc import Iterable
from dataclasses import asdict

from markupsafe import Markup

from memory.core.trace import Candidate, Score
from memory.ui import markup
from memory.ui.markup import div, span

MEANINGS = {
    "relevance": "How well it matches the query",
    "freshness": "Falls with age",
    "confidence": "How far its source is trusted",
    "importance": "How much it matters",
    "currency": "A newer memory may have replaced it",
}
NAMES = {
    "relevance": "Relev.",
    "freshness": "Fresh.",
    "confidence": "Conf.",
    "importance": "Import.",
    "currency": "Recency",
}


def in_play(candidates: Iterable[Candidate]) -> list[str]:
    outdated = any(candidate.score and candidate.score.currency < 1 for candidate in candidates)
    return [name for name in MEANINGS if name != "currency" or outdated]


def bars(score: Score) -> Markup:
    shown = {name: value for name, value in asdict(score).items() if name != "currency" or value < 1}
    return div(
        "factors",
        (
            markup.tag(
                "div",
                "",
                span("", "recency" if name == "currency" else name),
                div("", f"{value:.2f}"),
                markup.bar(value),
                title=MEANINGS[name],
            )
            for name, value in shown.items()
        ),
    )
