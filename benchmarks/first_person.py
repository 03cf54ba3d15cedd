"""Everyday facts said in chat, questions about them, and near misses that nothing answers."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from benchmarks import locomo
from benchmarks.harness import Bench, Question, Result, open_bench, parser_for, report
from memory import Scope
from memory.core.text import language_of

PEOPLE = Path(__file__).with_name("first_person.json")
_LANGUAGES = ("en", "ko")

Person = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Questions:
    same_language: list[Question]
    other_language: list[Question]
    near_misses: list[Question]


def read(path: Path, split: str) -> list[Person]:
    """A file holds a list of people, or is itself one person."""
    content = json.loads(path.read_text(encoding="utf-8"))
    return [person for person in content.get("people", [content]) if person.get("split", split) == split]


def load(bench: Bench, person: Person, scope: Scope) -> Questions:
    """Say each of the person's memories in chat."""
    questions = Questions([], [], [])
    for memory in person["memories"]:
        turn = bench.engine.ask(memory["text"], scope=scope)
        answers = frozenset([written.memory_id for written in turn.written] or [None])
        for language in _LANGUAGES:
            same = language == language_of(memory["text"])
            group = questions.same_language if same else questions.other_language
            group.append(Question(memory[f"question_{language}"], scope, answers))
    for near_miss in person["unanswerable"]:
        questions.near_misses.extend(Question(near_miss[f"question_{name}"], scope) for name in _LANGUAGES)
    return questions


def stores(
    bench: Bench, people: Sequence[Person], *, size: int | None = None, beside: Path | None = None
) -> Iterator[Questions]:
    """A store for each person, or for each `size` of their memories, with the near misses shared out."""
    for person in people:
        parts = -(-len(person["memories"]) // size) if size else 1
        for part in range(parts):
            scope = Scope(user=uuid4().hex)
            if beside:
                locomo.load(bench, locomo.read(beside)[0], scope)
            share = {key: person[key][part::parts] for key in ("memories", "unanswerable")}
            yield load(bench, share, scope)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("path", type=Path, nargs="?", default=PEOPLE, metavar="PATH")
    parser.add_argument("--split", choices=("held-out", "calibration"), default="held-out")
    parser.add_argument("--size", type=int, help="put only this many memories in each store")
    parser.add_argument("--beside", type=Path, metavar="LOCOMO", help="import a long conversation first")
    options = parser.parse_args()

    same: list[Result] = []
    other: list[Result] = []
    near: list[Result] = []
    with open_bench(options.setup, options.without) as bench:
        people = read(options.path, options.split)
        for questions in stores(bench, people, size=options.size, beside=options.beside):
            same += map(bench.ask, questions.same_language)
            other += map(bench.ask, questions.other_language)
            near += map(bench.ask, questions.near_misses)

    report("answered, right memory first", (result.answered and result.right_first for result in same))
    report("right memory first, whatever the verdict", (result.right_first for result in same))
    report("across languages: answered, right first", (r.answered and r.right_first for r in other))
    report("near misses declined", (not result.answered for result in near))


if __name__ == "__main__":
    main()
