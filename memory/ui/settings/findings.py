"""Shows the result of testing a model, the database or the index."""

from markupsafe import Markup

from memory.services.values import Finding, State
from memory.ui import palette
from memory.ui.markup import div, span

_STATES = {
    State.OK: ("Works.", palette.GOOD),
    State.WARNING: ("Limited.", palette.UNSURE),
    State.FAILED: ("Failed.", palette.BAD),
}


def callout(finding: Finding) -> Markup:
    word, colour = _STATES[finding.state]
    return div("callout typed", span("heading", word), " ", finding.detail, colour=colour)
