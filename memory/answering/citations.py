"""Checks each sentence of a model's reply against the evidence that it cites."""

import logging
import re
from collections.abc import Iterable, Sequence

from memory.answering.entailment import Similarity, bears_on, supports
from memory.answering.nli_check import entails
from memory.core.errors import ModelError
from memory.core.text import sentences
from memory.core.trace import Evidence
from memory.core.turn import CheckedSentence, Checker, Citation, Grounding
from memory.models.interfaces import Entailer

log = logging.getLogger(__name__)

# Evidence is numbered from 1, so `items[0]` cites nothing.
MARKER = re.compile(r"\[([1-9]\d{0,3}(?:, ?\d{1,4}){0,20})\]")

_CODE_BLOCK = re.compile(r"^ *(`{3,}|~{3,})[^`\n]*\n.*?(?:^ *\1|\Z)", re.S | re.M)
_CODE_SPAN = re.compile(r"(`{1,3})[^`\n]+\1")
_OPENING_MARKERS = re.compile(rf"(?:{MARKER.pattern}[ .]?)+")
_LIST_NUMBER = re.compile(r"^\d+[.)](?: |$)")


def without_markers(text: str) -> str:
    return MARKER.sub("", text)


def leading_claim(reply: str) -> str:
    """The first sentence that cites evidence, or else the first: the answer, before any "but earlier…"."""
    said = _with_their_markers(sentences(reply))
    return without_markers(next(filter(MARKER.search, said), said[0] if said else ""))


def check_sentences(
    reply: str, evidence: Sequence[Evidence], similarity: Similarity, model: Entailer | None
) -> tuple[CheckedSentence, ...]:
    by_number = {item.number: item for item in evidence}
    checked = []
    for sentence in _with_their_markers(sentences(_CODE_BLOCK.sub("", reply))):
        markers = MARKER.findall(_CODE_SPAN.sub("", sentence))
        numbers = tuple(dict.fromkeys(int(n) for found in markers for n in found.split(",")))
        cited = [by_number[number] for number in numbers if number in by_number]
        if cited:
            claim = _LIST_NUMBER.sub("", without_markers(sentence))
            upheld, checker = _judged(claim, cited, similarity, model)
            grounding = Grounding.SUPPORTED if upheld else Grounding.UNSUPPORTED
        else:
            grounding, checker = Grounding.UNSUPPORTED if numbers else Grounding.UNCITED, None
        checked.append(CheckedSentence(sentence, grounding, numbers, checker=checker))
    return tuple(checked)


def _judged(
    claim: str, cited: Sequence[Evidence], similarity: Similarity, model: Entailer | None
) -> tuple[bool, Checker]:
    try:
        if model and (follows := entails(cited, claim, model)) is not None:
            return follows, Checker.MODEL
    except ModelError as error:
        log.warning("A citation is checked by its words alone: %s", error)
    return supports(cited, claim, similarity), Checker.WORDS


def citations_in(checked: Sequence[CheckedSentence], evidence: Sequence[Evidence]) -> tuple[Citation, ...]:
    by_number = {item.number: item for item in evidence}
    supported: dict[int, bool] = {}
    for sentence in checked:
        for number in sentence.numbers:
            upheld = (
                sentence.grounding is Grounding.SUPPORTED
                and number in by_number
                and (
                    len(sentence.numbers) == 1 or bears_on(by_number[number], without_markers(sentence.text))
                )
            )
            supported[number] = supported.get(number, False) or upheld
    return tuple(
        Citation(number, by_number[number].memory_id if number in by_number else None, upheld)
        for number, upheld in supported.items()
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
