"""Messy support conversations, said in chat over some weeks, and questions about them."""

import json
from collections import defaultdict
from datetime import timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4

from benchmarks.harness import Bench, open_bench, parser_for, report
from memory import Scope, Verdict
from memory.core.turn import Turn

_ASKED_AFTER = timedelta(days=364, hours=1)  # Whole weeks, so that every customer asks on the same weekday.


def tell(bench: Bench, customer: dict[str, Any]) -> Scope:
    scope, asked_at = Scope(user=customer["user"]), bench.clock.now() + _ASKED_AFTER
    for message in customer["messages"]:
        bench.clock.advance(
            max(asked_at - timedelta(days=message["days_ago"]) - bench.clock.now(), timedelta(seconds=30))
        )
        bench.engine.ask(message["text"], scope=scope)
    bench.clock.advance(asked_at - bench.clock.now() - timedelta(hours=1))
    return scope


def is_right(question: dict[str, Any], turn: Turn) -> bool:
    reply = turn.reply.casefold()
    if any(word.casefold() in reply for word in question["not_expect"]):
        return False
    if question["expect"] is None:
        return turn.verdict is not Verdict.ANSWER
    return all(word.casefold() in reply for word in question["expect"])


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("path", type=Path, metavar="PATH")
    parser.add_argument("--misses", action="store_true", help="print the replies that are wrong")
    options = parser.parse_args()

    right, answered = defaultdict(list), []
    with open_bench(options.setup, options.without) as bench:
        bench.clock.advance(timedelta(days=2))  # To a Wednesday.
        for customer in json.loads(options.path.read_text(encoding="utf-8"))["customers"]:
            scope = tell(bench, customer)
            for question in customer["questions"]:
                turn = bench.engine.ask(question["question"], scope=scope, conversation=uuid4().hex)
                right[question["category"]].append(is_right(question, turn))
                answered.append(
                    is_right(question, turn) and (turn.verdict is Verdict.ANSWER or not question["expect"])
                )
                if options.misses and not answered[-1]:
                    print(f"{question['question']}  {turn.trace and turn.trace.gate.reason}\n{turn.reply}\n")
    for category, outcomes in sorted(right.items()):
        report(category, outcomes)
    report("replies right", (outcome for outcomes in right.values() for outcome in outcomes))
    report("the same, not counting an unsure reply", answered)


if __name__ == "__main__":
    main()
