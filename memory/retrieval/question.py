"""What a question asks for, read before any search: a period, and one answer, all of them or an order."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from memory.core.language.patterns import normalise
from memory.core.language.periods import RELATIVE, Period, periods_in
from memory.core.language.terms import content_words
from memory.core.trace import Wants
from memory.understanding.question_form import OF_THE_PAST, WANTS, WANTS_ONE


@dataclass(frozen=True, slots=True)
class Question:
    topic: str  # Without the words of its period: an old memory's "yesterday" is another day.
    keywords: str  # With them, unless they are relative. A message's date is among its terms.
    period: Period | None
    wants: Wants

    @classmethod
    def read(cls, asked: str, at: datetime) -> Self:
        line, topic, periods = normalise(asked), asked, []
        for mention, period in periods_in(line, at, ahead=not OF_THE_PAST.found_in(line)):
            words = rf"(?i)(?:\b(?:in|on|during|from)\s)?{re.escape(mention[0].strip())}(?:에[는서]?)?\s?"
            topic = re.sub(words, "", topic)
            periods.append(period)
        if not (periods and content_words(topic)):
            topic = asked
        span = (min(start for start, _ in periods), max(end for _, end in periods)) if periods else None
        return cls(
            topic,
            topic if RELATIVE.search(line) else asked,
            span,
            _wanted(normalise(topic).rstrip("?.! "), in_a_period=bool(periods)),
        )


def _wanted(line: str, *, in_a_period: bool) -> Wants:
    # Many things may have happened in a period.
    usual = Wants.ALL if in_a_period and not WANTS_ONE.found_in(line) else Wants.ONE
    return next((wants for wants, cue in WANTS.items() if cue.found_in(line)), usual)
