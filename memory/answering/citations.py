"""Checks each sentence of a model's reply against the evidence that it cites."""

import re
from collections.abc import Callable, Iterable, Sequence

from memory.core.language.terms import terms, words
from memory.core.text import language_of, sentences, written_date
from memory.core.trace import Evidence
from memory.core.turn import CheckedSentence, Citation, Grounding

MARKER = re.compile(r"\[(\d{1,4}(?:, ?\d{1,4}){0,20})\]")

_OPENING_MARKERS = re.compile(rf"(?:{MARKER.pattern}[ .]?)+")
_LIST_NUMBER = re.compile(r"^\d+[.)](?: |$)")
_NUMBER = re.compile(r"\d+(?:,\d{3})*")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n['’]t\b|\b(?:안|못) |않|없|아니", re.IGNORECASE)

_WORDS_IN_COMMON = 0.5
_NEARLY_A_QUOTE = 0.9
_SAME_MEANING = 0.6

Similarity = Callable[[str, str], float]


def without_markers(text: str) -> str:
    return MARKER.sub("", text)


def check_sentences(
    reply: str, evidence: Sequence[Evidence], similarity: Similarity
) -> tuple[CheckedSentence, ...]:
    by_number = {item.number: item for item in evidence}
    checked = []
    for sentence in _with_their_markers(sentences(reply)):
        numbers = tuple(dict.fromkeys(int(n) for found in MARKER.findall(sentence) for n in found.split(",")))
        cited = [by_number[number] for number in numbers if number in by_number]
        if not numbers:
            grounding = Grounding.UNCITED
        elif cited and _supports(cited, _LIST_NUMBER.sub("", without_markers(sentence)), similarity):
            grounding = Grounding.SUPPORTED
        else:
            grounding = Grounding.UNSUPPORTED
        checked.append(CheckedSentence(sentence, grounding, numbers))
    return tuple(checked)


def citations_in(checked: Sequence[CheckedSentence], evidence: Sequence[Evidence]) -> tuple[Citation, ...]:
    ids = {item.number: item.memory_id for item in evidence}
    supported = {
        n for sentence in checked if sentence.grounding is Grounding.SUPPORTED for n in sentence.numbers
    }
    numbers = dict.fromkeys(number for sentence in checked for number in sentence.numbers)
    return tuple(
        Citation(number, ids.get(number), number in ids and number in supported) for number in numbers
    )


def _with_their_markers(split: Iterable[str]) -> list[str]:
    """Models often put the number after the full stop, where it would open the next sentence."""
    joined: list[str] = []
    for sentence in split:
        if joined and (markers := _OPENING_MARKERS.match(sentence)):
            joined[-1] += " " + markers[0].strip()
            sentence = sentence[markers.end() :].strip()
        if sentence:
            joined.append(sentence)
    return joined


def _supports(cited: Sequence[Evidence], claim: str, similarity: Similarity) -> bool:
    said = "\n".join(item.text for item in cited)
    known = "\n".join((said, *(detail for item in cited for detail in _details(item))))
    if not _numbers(claim) <= _numbers(known):
        return False
    share = _share_found(claim, known)
    if share >= _NEARLY_A_QUOTE and _NEGATION.search(claim) and not _NEGATION.search(said):
        return False
    if share >= _WORDS_IN_COMMON:
        return True
    # Words cannot be compared across languages. Within one, an embedding would pass a swapped name.
    return language_of(claim) != language_of(said) and similarity(claim, said) >= _SAME_MEANING


def _details(evidence: Evidence) -> list[str]:
    """What the prompt gave beside the quote, which a sentence may fairly repeat."""
    memory = evidence.memory
    days = [quote.occurred_at for quote in evidence.quotes]
    dates = [f"{written_date(day)} {day:%B %Y-%m-%d}" for day in days]
    given = (
        memory.source.speaker,
        memory.source.title,
        memory.source.section,
        memory.context,
        memory.rationale,
    )
    return [*dates, *filter(None, given)]


def _numbers(text: str) -> set[str]:
    return {number.replace(",", "").lstrip("0") for number in _NUMBER.findall(text)}


def _share_found(claim: str, known: str) -> float:
    known_terms = set(terms(known))
    # A Korean word changes its ending between speakers, so its opening is what must match.
    found = [not known_terms.isdisjoint(word[1:2] or word) for word in words(claim)]
    return sum(found) / len(found) if found else 0.0
