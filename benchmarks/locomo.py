"""Recall and abstention on LoCoMo's long conversations. PATH is a file laid out like locomo10.json."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import ablation
from benchmarks.harness import Bench, Question, Result, open_bench, parser_for, report, sample
from memory import Scope

_ADVERSARIAL = 5  # The category whose questions have no answer in the evidence.
_BETWEEN_MESSAGES = timedelta(seconds=30)
_MESSAGE_ID = re.compile(r"D\d+:\d+")


@dataclass(frozen=True, slots=True)
class Conversation:
    messages: list[dict[str, str]]
    questions: list[tuple[str, list[str]]]  # Each with the ids of its evidence.
    answers: list[tuple[str, str]]  # Each question with its gold answer.

    @property
    def ends_at(self) -> datetime:
        return datetime.fromisoformat(self.messages[-1]["timestamp"])


def read(path: Path) -> list[Conversation]:
    """In the order in which they end, since a clock only moves forward."""
    conversations = [
        Conversation(
            list(_messages(entry["conversation"])), list(_questions(entry["qa"])), _answers(entry["qa"])
        )
        for entry in json.loads(path.read_text(encoding="utf-8"))
    ]
    return sorted(conversations, key=lambda conversation: conversation.ends_at)


def load(bench: Bench, conversation: Conversation, scope: Scope) -> list[Question]:
    """Import the conversation a day after it ends, and return its questions."""
    bench.clock.advance(max(conversation.ends_at + timedelta(days=1) - bench.clock.now(), timedelta(0)))
    with TemporaryDirectory() as folder:
        log = Path(folder, "conversation.jsonl")
        log.write_text("\n".join(map(json.dumps, conversation.messages)), encoding="utf-8")
        bench.engine.import_file(log, scope=scope)
    # Every message has a time of its own. One that was refused keeps its label, and counts as missed.
    by_time = {memory.occurred_at.isoformat(): memory.id for memory in bench.engine.find(scope=scope)}
    ids = {m["id"]: by_time[m["timestamp"]] for m in conversation.messages if m["timestamp"] in by_time}
    return [
        Question(text, scope, frozenset(ids.get(label, label) for label in evidence))
        for text, evidence in conversation.questions
    ]


def rounds(bench: Bench, path: Path) -> Iterator[tuple[list[Question], list[Question]]]:
    """For each conversation, once it is loaded: its own questions, and those of the others."""
    conversations = read(path)
    for number, conversation in enumerate(conversations):
        scope = Scope(user=f"conversation-{number}")
        others = [other for other in conversations if other is not conversation]
        foreign = [Question(text, scope) for other in others for text, _ in other.questions]
        yield load(bench, conversation, scope), foreign


def _messages(conversation: dict[str, Any]) -> Iterator[dict[str, str]]:
    for part in count(1):
        if f"session_{part}" not in conversation:
            return
        written = conversation[f"session_{part}_date_time"]
        start = datetime.strptime(written, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        for number, turn in enumerate(conversation[f"session_{part}"]):
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            yield {
                "id": turn["dia_id"],
                "conversation_id": f"part-{part}",
                "role": "user",
                "name": turn["speaker"],
                "content": turn["text"] + photo,
                "timestamp": (start + number * _BETWEEN_MESSAGES).isoformat(),
            }


def _questions(entries: Sequence[dict[str, Any]]) -> Iterator[tuple[str, list[str]]]:
    for entry in entries:
        evidence = _MESSAGE_ID.findall(" ".join(entry["evidence"]))
        if entry["category"] != _ADVERSARIAL and evidence:
            yield entry["question"], evidence


def _answers(entries: Sequence[dict[str, Any]]) -> list[tuple[str, str]]:
    return [(e["question"], str(e["answer"])) for e in entries if e["category"] != _ADVERSARIAL]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("path", type=Path, metavar="PATH")
    parser.add_argument("--sample", type=int, help="questions per conversation for recall (default: all)")
    parser.add_argument("--gate-sample", type=int, default=20, help="the same, for each figure of the gate")
    parser.add_argument("--mem0", action="store_true", help="also ask mem0 (needs `uv run --group compare`)")
    options = parser.parse_args()

    ranked: list[Result] = []
    gated: dict[str, list[Result]] = {"recall": [], "ask": []}
    with open_bench(options.setup, options.without) as bench:
        for own, foreign in rounds(bench, options.path):
            ranked += [bench.recall(question, k=10) for question in sample(own, options.sample)]
            # From the end of the order, as the gate was fitted on its start.
            mixed = [q for group in (own, foreign) for q in sample(group, None)[-options.gate_sample :]]
            gated["recall"] += map(bench.recall, mixed)
            gated["ask"] += map(bench.ask, mixed)
        if options.mem0:
            ablation.report_mem0(bench, ranked, 10)

    ablation.report_stages(ranked, 10)
    report("recall@5", (result.recall_at(5) for result in ranked))
    report("recall@10", (result.recall_at(10) for result in ranked))
    for way, results in gated.items():
        report(f"answerable, answered by {way}", (r.answered for r in results if r.question.answers))
        report(
            f"unanswerable, declined by {way}", (not r.answered for r in results if not r.question.answers)
        )


if __name__ == "__main__":
    main()
