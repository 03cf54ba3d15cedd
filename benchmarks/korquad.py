"""Recall on Korean Wikipedia paragraphs, one memory each. PATH is KorQuAD_v1.0_dev.json."""

import json
from pathlib import Path

from benchmarks import ablation
from benchmarks.harness import Bench, Question, open_bench, parser_for, report, sample
from memory import Scope


def load(bench: Bench, path: Path) -> list[Question]:
    scope, questions = Scope(user="korquad"), []
    for article in json.loads(path.read_text(encoding="utf-8"))["data"]:
        for paragraph in article["paragraphs"]:
            written = bench.engine.remember(paragraph["context"], scope=scope)
            answers = frozenset({written.memory_id})
            questions += [Question(entry["question"], scope, answers) for entry in paragraph["qas"]]
    return questions


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("path", type=Path, metavar="PATH")
    parser.add_argument("--sample", type=int, help="how many questions to ask (default: all)")
    parser.add_argument("--mem0", action="store_true", help="also ask mem0 (needs `uv run --group compare`)")
    options = parser.parse_args()

    with open_bench(options.setup, options.without) as bench:
        results = [bench.recall(question) for question in sample(load(bench, options.path), options.sample)]
        if options.mem0:
            ablation.report_mem0(bench, results, 1)
    ablation.report_stages(results, 1)
    report("recall@1", (result.recall_at(1) for result in results))
    report("recall@5", (result.recall_at(5) for result in results))
    report("answered", (result.answered for result in results))


if __name__ == "__main__":
    main()
