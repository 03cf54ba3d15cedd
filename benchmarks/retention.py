"""What summaries and GC keep of LoCoMo's long conversations. PATH is a file laid out like locomo10.json."""

import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate
from pathlib import Path
from statistics import mean

from benchmarks import locomo
from benchmarks.harness import models_for, parser_for, sample
from memory import Scope
from memory.core.draft import Draft
from memory.core.language.terms import words
from memory.core.policy import LONGEST_LIFETIME, Policy
from memory.core.record import Source, Tier
from memory.core.text import count_tokens
from memory.lifecycle.cards.background import plan_due_summaries
from memory.lifecycle.cards.summarize import plan_summarize
from memory.lifecycle.forgetting.gc import plan_gc
from memory.lifecycle.jobs import Planner
from memory.models.registry import Models
from memory.retrieval.request import Request
from memory.sandbox.replay import FORGETTING_OFF, Replay, Step, open_replay, retention

_EVERYTHING = "keep everything"
_EVIDENCE_TOKENS = 1000
_LASTING_CARDS = Policy(long_lifetime=LONGEST_LIFETIME)
_BY_HAND = (plan_summarize, plan_gc)


@dataclass(frozen=True, slots=True)
class Outcome:
    tokens: int
    retained: list[float]  # For each question.


@dataclass(frozen=True, slots=True)
class Trial:
    """One conversation and its questions, which are asked a day after it ends."""

    conversation: locomo.Conversation
    questions: Sequence[tuple[str, str]]  # Each with its gold answer.
    models: Models
    k: int

    def as_messages(self) -> Iterator[tuple[str, Outcome]]:
        steps = [_step(message) for message in self.conversation.messages]
        yield _EVERYTHING, self._replayed(steps, FORGETTING_OFF)
        yield "background summaries", self._replayed(steps, (plan_due_summaries, plan_gc))
        summarised = self._replayed(steps, _BY_HAND)
        yield "Summarize each day", summarised
        yield "keep the newest", self._replayed(_newest(steps, summarised.tokens), FORGETTING_OFF)

    def as_an_import(self) -> Iterator[tuple[str, Outcome]]:
        yield _EVERYTHING, self._imported(FORGETTING_OFF)
        yield "Summarize once", self._imported(_BY_HAND)

    def _replayed(self, steps: Sequence[Step], jobs: Sequence[Planner]) -> Outcome:
        with self._open(steps[0].at, jobs) as replay:
            replay.play(steps)
            return self._questioned(replay)

    def _imported(self, jobs: Sequence[Planner]) -> Outcome:
        log = "\n".join(map(json.dumps, self.conversation.messages)).encode()
        with self._open(self.conversation.ends_at, jobs) as replay:
            replay.workspace.import_upload("conversation.jsonl", log, replay.scope)
            return self._questioned(replay)

    def _open(self, start: datetime, jobs: Sequence[Planner]) -> AbstractContextManager[Replay]:
        return open_replay(start, Scope(), policy=_LASTING_CARDS, models=self.models, jobs=jobs)

    def _questioned(self, replay: Replay) -> Outcome:
        replay.rest(until=self.conversation.ends_at + timedelta(days=1))
        retained = []
        for question, answer in self.questions:
            request = Request(query=question, k=self.k, token_budget=_EVIDENCE_TOKENS)
            retained.append(retention(answer, replay.workspace.retriever.recall(request, replay.scope)))
        return Outcome(replay.live_tokens, retained)


def _step(message: dict[str, str]) -> Step:
    """As `Engine.remember` would store it: with a speaker and a time, and no conversation."""
    said_at = datetime.fromisoformat(message["timestamp"])
    source = Source(speaker=message["name"])
    return Step.saying(Draft(text=message["content"], tier=Tier.SHORT, source=source, occurred_at=said_at))


def _newest(steps: Sequence[Step], tokens: int) -> Sequence[Step]:
    totals = accumulate(count_tokens(step.text) for step in reversed(steps))
    return steps[-max(sum(total <= tokens for total in totals), 1) :]


def _report(outcomes: dict[str, list[Outcome]]) -> None:
    def totals(of: Sequence[Outcome]) -> tuple[int, float]:
        return sum(o.tokens for o in of), mean(share for o in of for share in o.retained)

    whole = outcomes[_EVERYTHING]
    all_tokens, all_retained = totals(whole)
    print(f"{sum(len(outcome.retained) for outcome in whole)} questions")
    print(f"{'':<22}{'tokens':>9}{'of all':>8}{'retention':>11}{'of all':>8}   by conversation")
    for name, own in outcomes.items():
        tokens, retained = totals(own)
        each = " ".join(f"{mean(o.retained) / mean(w.retained):.0%}" for o, w in zip(own, whole, strict=True))
        print(
            f"{name:<22}{tokens:>9,}{tokens / all_tokens:>8.1%}"
            f"{retained:>11.1%}{retained / all_retained:>8.1%}   {each}"
        )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("path", type=Path, metavar="PATH")
    parser.add_argument("--sample", type=int, help="questions per conversation (default: all)")
    parser.add_argument("--imported", action="store_true", help="import each conversation whole instead")
    parser.add_argument("-k", type=int, default=40, help="enough that the token budget is what cuts")
    options = parser.parse_args()

    models = models_for(options.setup)
    outcomes: dict[str, list[Outcome]] = {}
    for conversation in locomo.read(options.path):
        scorable = [(question, answer) for question, answer in conversation.answers if words(answer)]
        trial = Trial(conversation, sample(scorable, options.sample), models, options.k)
        for name, outcome in trial.as_an_import() if options.imported else trial.as_messages():
            outcomes.setdefault(name, []).append(outcome)
    _report(outcomes)


if __name__ == "__main__":
    main()
