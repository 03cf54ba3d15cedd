"""Makes test questions from a conversation: half of a statement's words should retrieve the other half."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from memory.core.language.terms import content_words
from memory.core.text import sentences
from memory.sandbox.replay import Step
from memory.understanding.signals import assess

_FEWEST_WORDS = 4  # Two to ask with, and two to look for.


@dataclass(frozen=True, slots=True)
class Probe:
    said_at: datetime
    question: str
    answer: str


def probes(steps: Sequence[Step], *, most: int) -> list[Probe]:
    """Spread evenly over the conversation, with no regard to what a summary would keep."""
    found = [probe for step in steps for probe in _probes_of(step)]
    return found if len(found) <= most else [found[n * len(found) // most] for n in range(most)]


def _probes_of(step: Step) -> Iterator[Probe]:
    for sentence in sentences(step.text):
        words = list(dict.fromkeys(content_words(sentence)))
        if len(words) >= _FEWEST_WORDS and assess(sentence, step.at).has_fact:
            yield Probe(step.at, " ".join([step.speaker or "", *words[::2]]).strip(), " ".join(words[1::2]))
