"""What a turn cost: its time, and the chat model's tokens as its server counted them."""

from collections.abc import Sequence

from markupsafe import Markup

from memory.core.text import counted
from memory.core.turn import Turn
from memory.core.usage import Usage
from memory.ui import markup, palette, words
from memory.ui.markup import div, span

_CUT = "The server counted too few tokens to have read a whole prompt. Raise its context limit."


def summary(turn: Turn) -> str:
    parts = [f"Retrieval {words.milliseconds(turn.retrieval_ms)}"] if turn.retrieval_ms else []
    parts += [f"Model {words.milliseconds(turn.model_ms)}"] if turn.prompt and turn.model_ms else []
    parts += [f"{counted(len(turn.usage), 'call')}: {_tokens(turn.usage)}"] if turn.usage else []
    return " · ".join(parts)


def calls(turn: Turn) -> Markup:
    rows = (
        div("row", span("", call.purpose.lower()), span("end muted", _tokens([call]))) for call in turn.usage
    )
    cut = markup.callout(_CUT, palette.UNSURE) if any(call.prompt_cut for call in turn.usage) else None
    return div("", div("heading", "Calls to the chat model"), rows, cut)


def _tokens(usage: Sequence[Usage]) -> str:
    sent, received = [call.prompt_tokens for call in usage], [call.completion_tokens for call in usage]
    if not any(sent + received):
        return "tokens not reported"
    at_least = "at least " if None in sent + received else ""
    return f"{at_least}{sum(filter(None, sent)):,} tokens in, {sum(filter(None, received)):,} out"
