"""How far the chat model's other answers to the same prompt agree with its reply."""

from markupsafe import Markup

from memory.core.turn import Turn
from memory.ui import markup, palette
from memory.ui.markup import div

_VOTES = {True: ("agrees", palette.GOOD), False: ("differs", palette.BAD), None: ("failed", palette.EXPIRED)}


def badge(turn: Turn) -> Markup | None:
    if turn.agreement is None:
        return None
    votes = [other.agrees for other in turn.other_answers if other.agrees is not None]
    colour = palette.GOOD if all(votes) else palette.UNSURE if turn.agreement >= 0.5 else palette.BAD
    return markup.badge(f"Other answers: {sum(votes)} of {len(votes)} agree", colour)


def answers(turn: Turn) -> Markup:
    entries = [(("reply", palette.ACCENT), turn.reply)]
    entries += [(_VOTES[other.agrees], other.text) for other in turn.other_answers]
    return div(
        "stack",
        div("muted", "The same prompt was sent again. Answers that differ are a sign of guessing."),
        (
            div("evidence stack", div("row", markup.badge(*vote)), div("typed", text))
            for vote, text in entries
        ),
    )
