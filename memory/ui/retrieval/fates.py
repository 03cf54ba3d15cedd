"""One name and one colour for each way that a memory's recall can end."""

import math

from memory.core.trace import Candidate, Fate, Origin, Trace, Verdict, excerpt_of
from memory.services.values import candidate_in, places
from memory.ui import palette

VERDICTS = {
    Verdict.ANSWER: "Answer",
    Verdict.SEARCH_MORE: "Unsure",
    Verdict.ASK_USER: "Declined",
    Verdict.USE_TOOL: "Use a tool",
}
ORIGINS = {
    Origin.PYTHON: "Python",
    Origin.CLI: "the command line",
    Origin.CHAT: "chat",
    Origin.HOOK: "an agent's hook",
    Origin.REST: "the REST API",
    Origin.MCP: "MCP",
    Origin.WATCHED: "a watched retriever",
}
REMOVED = {
    Fate.OTHER_TASK: "in another task",
    Fate.OTHER_AGENT: "another agent's",
    Fate.EXPIRED: "expired",
    Fate.TRASHED: "trashed",
    Fate.ARCHIVED: "archived",
    Fate.SUPERSEDED: "superseded",
    Fate.FILTERED: "filtered out",
}
NAMES = REMOVED | {
    Fate.REPEATS: "repeats live memories",
    Fate.NOT_RERANKED: "fused too low",
    Fate.CUT_BY_K: "cut by k",
    Fate.CUT_BY_BUDGET: "cut by budget",
    Fate.EVIDENCE: "evidence",
}
ERASED = "This memory has since been erased, purged or reworded."

# Lines that cross need hues of their own. None of these is a tier's.
_EVIDENCE_HUES = ("#2f7df6", "#db4d9b", "#22a559", "#a560e8", "#e8702a")
_REMOVED_HUE = "#e5484d"
_NEAR_THE_TOP = 3


def name_of(memory_id: str, trace: Trace) -> str:
    if number := places(trace).get(memory_id):
        return f"evidence {number}"
    candidate = candidate_in(trace, memory_id)
    return NAMES[candidate.fate] if candidate else "not a candidate"


def colours(trace: Trace) -> dict[str, str]:
    """By memory: a hue for evidence, red for what a filter removed, and grey for the rest."""
    lost = {c.memory_id: _REMOVED_HUE if c.fate in REMOVED else palette.EXPIRED for c in trace.candidates}
    return lost | {id_: hue(n) for id_, n in places(trace).items()}


def hue(rank: int) -> str:
    return _EVIDENCE_HUES[(rank - 1) % len(_EVIDENCE_HUES)]


def led_a_search(candidate: Candidate) -> bool:
    return search_ranks(candidate)[0] <= _NEAR_THE_TOP


def left_out(trace: Trace) -> list[Candidate]:
    """What a filter took from the top of a search, best first: often the reason for a missing answer."""
    known = (candidate for candidate in trace.candidates if candidate.memory_id in trace.memories)
    lost = (candidate for candidate in known if candidate.fate in REMOVED and led_a_search(candidate))
    return sorted(lost, key=search_ranks)


def search_ranks(candidate: Candidate) -> list[float]:
    """The better one first."""
    return sorted(hit.rank if hit else math.inf for hit in (candidate.dense, candidate.keyword))


def text_of(candidate: Candidate, trace: Trace) -> str:
    """The part of its text that was judged."""
    memory = trace.memories.get(candidate.memory_id)
    return excerpt_of(memory.text, candidate.excerpt) if memory else ERASED


def searched_words(trace: Trace) -> str:
    return "" if trace.hashed else trace.query
