"""What Suggest a policy gains on held-out LoCoMo questions. PATH is a file laid out like locomo10.json."""

from pathlib import Path

from benchmarks import locomo
from benchmarks.harness import open_bench, parser_for, sample
from memory import Scope
from memory.core.check import Check, Expected


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("path", type=Path, metavar="PATH")
    parser.add_argument("--conversation", type=int, default=0, help="by the order in which they end, from 0")
    parser.add_argument("--sample", type=int, default=100, help="of its own questions")
    parser.add_argument("--to-decline", type=int, default=20, help="of the other conversations' questions")
    options = parser.parse_args()

    conversations, scope = locomo.read(options.path), Scope()
    chosen = conversations.pop(options.conversation)
    with open_bench(options.setup, options.without) as bench:
        questions = locomo.load(bench, chosen, scope)
        memories = {memory.id: Expected.of(memory) for memory in bench.engine.find(scope=scope)}
        checks = [
            # A message that was refused keeps its label, which no memory matches.
            Check(
                question=q.text,
                scope=scope,
                must=tuple(memories.get(a or "") or Expected(f"{a}") for a in q.answers),
            )
            for q in sample(questions, options.sample)
        ]
        foreign = [text for other in conversations for text, _ in other.questions]
        checks += [
            Check(question=text, scope=scope, must_decline=True)
            for text in sample(foreign, options.to_decline)
        ]
        found = bench.engine._services.evaluation.suggest_policy(checks)

    print(f"{len(chosen.messages)} messages. On {found.searched_on} checks it found {dict(found.tried)}.")
    for name, run in (("default", found.before), ("found", found.after)):
        print(f"{name:<10}{run.passed} of {len(run.outcomes)} pass", run.figures())
    print(f"{found.summary} (p = {found.chance:.2f})")


if __name__ == "__main__":
    main()
