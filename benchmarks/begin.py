"""The citation check on BEGIN: does it pass the replies that their evidence supports, and flag the others?"""

import json
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.harness import Bench, open_bench, report
from memory import Scope
from memory.answering.citations import check_sentences
from memory.core.text import sentences
from memory.core.turn import Checker, Grounding


def passes(bench: Bench, row: dict[str, str], scope: Scope, checker: Checker) -> bool:
    """Whether every sentence of the reply is supported, when each cites the evidence."""
    bench.engine.remember(row["evidence"], scope=scope)
    evidence = bench.engine.recall(row["evidence"][:200], scope=scope).evidence
    marker = f"[{', '.join(str(item.number) for item in evidence)}]"
    reply = "\n".join(f"{sentence} {marker}" for sentence in sentences(row["reply"]))
    model = bench.models.entailer() if checker is Checker.MODEL else None
    # All of it is English, so no similarity across languages is needed.
    checked = check_sentences(reply, evidence, lambda *_: 0.0, model)
    return all(sentence.grounding is Grounding.SUPPORTED for sentence in checked)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="JSON lines, each with evidence, reply and supported")
    lines = parser.parse_args().path.read_text(encoding="utf-8").splitlines()
    # The first line and every second one after it were looked at while the check was designed.
    rows = [json.loads(line) for line in lines[1::2]]
    with open_bench("light") as bench:
        for checker in Checker:
            right: dict[bool, list[bool]] = {True: [], False: []}
            for number, row in enumerate(rows):
                passed = passes(bench, row, Scope(user=f"reader-{number}"), checker)
                right[row["supported"]].append(passed == row["supported"])
            report(f"By {checker}: supported, passed", right[True])
            report(f"By {checker}: unsupported, flagged", right[False])
            balanced = 50 * sum(sum(outcomes) / len(outcomes) for outcomes in right.values())
            print(f"{f'By {checker}: balanced accuracy':<44}{balanced:5.1f}")


if __name__ == "__main__":
    main()
