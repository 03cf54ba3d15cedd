"""What each stage of a recall adds, and mem0 on the same memories and questions."""

from collections.abc import Sequence

from benchmarks.harness import Bench, Result, report
from benchmarks.rival import open_rival

_STAGES = {
    "dense": "dense search alone",
    "keyword": "keyword search alone",
    "fused": "fused",
    "reranked": "in the reranker's order",
}


def report_stages(results: Sequence[Result], k: int) -> None:
    """A trace holds every stage's order, so one run gives them all."""
    for stage, name in _STAGES.items():
        report(f"recall@{k}, {name}", (r.question.share_in(_order(r, stage)[:k]) for r in results))


def report_mem0(bench: Bench, results: Sequence[Result], k: int) -> None:
    """It is given the very texts that Memloupe embedded, speakers included."""
    questions = [result.question for result in results]
    for keywords, name in ((False, "mem0"), (True, "mem0 with its keyword search")):
        with open_rival(bench.models.embedder(), keywords=keywords) as rival:
            ours = {
                rival.add(memory.search_text, user=scope.user): memory.id
                for scope in dict.fromkeys(question.scope for question in questions)
                for memory in bench.engine.find(scope=scope, statuses=("live", "expired"))
            }
            found = ((q, rival.search(q.text, user=q.scope.user, k=k)) for q in questions)
            report(f"recall@{k}, {name}", (q.share_in([ours[id_] for id_ in ids]) for q, ids in found))


def _order(result: Result, stage: str) -> list[str]:
    ranks = {c.memory_id: hit.rank for c in result.trace.candidates if (hit := getattr(c, stage))}
    return sorted(ranks, key=ranks.__getitem__)
