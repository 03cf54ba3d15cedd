"""The Replay tab: a stored trace beside the same question asked today."""

from collections.abc import Iterator

from memory.core.errors import InvalidInputError
from memory.core.trace import Trace
from memory.services.values import Cause, policy_of
from memory.ui import markup, palette, policy_controls, words
from memory.ui.markup import div
from memory.ui.retrieval import fates, side_by_side
from memory.ui.retrieval.workbench import Workbench
from memory.ui.session import View

_CAUSES = {
    Cause.GONE: "it has been purged or erased",
    Cause.EXPIRED: "it has expired",
    Cause.TRASHED: "it was moved to the trash",
    Cause.ARCHIVED: "it was archived",
    Cause.SUPERSEDED: "a newer memory replaced it",
    Cause.NEW: "it is new",
    Cause.RESTORED: "it was restored",
    Cause.EDITED: "it was edited",
    Cause.POLICY: "the policy changed",
    Cause.MODELS: "a model was out for one of the two",
    Cause.OTHERS: "other memories came, went or changed",
    Cause.TIME: "memories have aged",
}


def show(view: View, bench: Workbench, stored: Trace | None) -> None:
    if stored is None:
        hint = "Open one from Recent or from Chat, to see what today's store makes of its question."
        markup.show(div("empty", div("heading", "A replay needs a stored trace"), hint))
        return
    try:
        result = bench.cached(view, ("replay", stored.id), lambda: view.services.retrieval.replay(stored))
    except InvalidInputError as error:
        markup.show(markup.callout(str(error), palette.UNSURE))
        return
    today = result.today
    if today.verdict is not stored.verdict:
        cause = ", because the policy changed" if result.verdict_by_policy else ""
        change = f"The verdict went from {fates.VERDICTS[stored.verdict]} to {fates.VERDICTS[today.verdict]}"
        markup.show(markup.callout(f"{change}{cause}. {today.gate.reason}", palette.VERDICTS[today.verdict]))
    elif not result.causes:
        markup.show(markup.callout("Today gives the same evidence, in the same order.", palette.GOOD))
    markup.show(side_by_side.tally(stored, today))
    chart = side_by_side.chart(
        side_by_side.Side(words.day_and_time(stored.at), stored, _rules(stored, today)),
        side_by_side.Side("Today", today, _rules(today, stored)),
        {memory_id: _CAUSES[cause] for memory_id, cause in result.causes.items()},
    )
    markup.linked(chart, key="replayed")


def _rules(trace: Trace, other: Trace) -> Iterator[str]:
    own, others = policy_of(trace), policy_of(other)
    for name in policy_controls.RECALL_RULES:
        if getattr(own, name) != getattr(others, name):
            yield f"{policy_controls.title(name)} {policy_controls.in_words(name, own)}"
