"""Told, then asked a week later: LongMemEval's plain and changed facts, said in chat.

PATH is longmemeval_s.json cut to the user's turns, as gzipped JSON lines: see docs/benchmarks.md.
"""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from pathlib import Path

from benchmarks.harness import Bench, open_bench, parser_for, report, sample
from memory import Scope, Verdict
from memory.core.turn import Turn

_TYPES = {"single-session-user": False, "knowledge-update": True}
_OPENING = 30  # Characters of a memory, by which the message that it came from is known.
_APART = timedelta(weeks=1)
_BETWEEN_MESSAGES = timedelta(seconds=30)


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    changed: bool
    question: str
    answer: str
    conversations: list[list[str]]
    gold: list[str]  # The messages that answer it. The engine is never told which they are.

    def is_in(self, text: str) -> bool:
        return self.answer.casefold() in text.casefold()

    def is_gold(self, memory_text: str) -> bool:
        return any(memory_text[:_OPENING] in message for message in self.gold)


def read(path: Path) -> Iterator[Case]:
    """The questions whose answer is a literal span of the last message that answers them."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for entry in (entry for entry in map(json.loads, lines) if entry["type"] in _TYPES):
            said = [message for message in entry["messages"] if message["gold_conversation"]]
            by_conversation = groupby(said, key=lambda message: message["conversation_id"])
            case = Case(
                entry["id"],
                _TYPES[entry["type"]],
                entry["question"],
                str(entry["answer"]),
                [[message["content"] for message in messages] for _, messages in by_conversation],
                [message["content"] for message in said if message["gold"]],
            )
            if case.gold and case.is_in(case.gold[-1]):
                yield case


def tell(bench: Bench, case: Case) -> Scope:
    scope = Scope(user=case.id)
    for number, conversation in enumerate(case.conversations):
        for message in conversation:
            # A chat model's reply would take far longer than its reading, and changes nothing that is stored.
            say = bench.engine.learn if bench.models.chat else bench.engine.ask
            say(message, scope=scope, conversation=f"told-{number}")
            bench.clock.advance(_BETWEEN_MESSAGES)
        bench.clock.advance(_APART)
    return scope


def cited_first(case: Case, turn: Turn) -> bool:
    if turn.verdict is not Verdict.ANSWER or not turn.citations or turn.trace is None:
        return False
    return any(case.is_in(e.text) for e in turn.trace.evidence if e.number == turn.citations[0].number)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("path", type=Path, metavar="PATH")
    parser.add_argument("--sample", type=int, help="how many questions to ask (default: all)")
    options = parser.parse_args()

    kept: list[bool] = []
    first: dict[bool, list[bool]] = {False: [], True: []}
    with open_bench(options.setup, options.without) as bench:
        for case in sample(list(read(options.path)), options.sample):
            scope = tell(bench, case)
            kept.append(any(case.is_in(memory.text) for memory in bench.engine.find(scope=scope)))
            turn = bench.engine.ask(case.question, scope=scope, conversation="asked")
            first[case.changed].append(cited_first(case, turn))
    report("kept a week on", kept)
    report("plain facts cited first", first[False])
    report("changed facts cited first", first[True])


if __name__ == "__main__":
    main()
