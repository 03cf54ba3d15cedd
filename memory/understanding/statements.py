"""From a reading to what is stored: which sentences make one memory, and what may be kept of the message."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from memory.core.draft import Draft
from memory.core.reading import NOT_KEPT, Act, ReadBy, Reading, ReadSentence
from memory.core.record import Stance
from memory.core.text import count_tokens, language_of
from memory.understanding.acts import is_bare_request
from memory.understanding.signals import overall_kind

# Tokens in the average sentence. Short sentences are a list of facts, each to be replaced or forgotten alone.
# Long ones are running prose, in which each explains the others.
_PROSE = 15


def statements(reading: Reading) -> list[list[int]]:
    """The places of the sentences that make each memory."""
    told = [(place, sentence) for place, sentence in enumerate(reading.sentences) if sentence.act.stance]
    is_prose = bool(told) and fmean(count_tokens(sentence.text) for _, sentence in told) > _PROSE
    groups: list[list[int]] = []
    for place, sentence in told:
        last = reading.sentences[groups[-1][-1]] if groups else None
        goes_on = last and last.act.stance is sentence.act.stance and sentence.act is not Act.CORRECTS
        if last and goes_on and (is_prose or sentence.context or last.text.endswith(":")):
            groups[-1].append(place)
        else:
            groups.append([place])
    return groups


def draft_of(sentences: Sequence[ReadSentence], conversation: str) -> Draft:
    first = sentences[0]
    # The rules took it for a statement, and a model for a question with no fact in it.
    only_asks = all(
        s.act is Act.TELLS_IN_QUESTION and s.by is ReadBy.MODEL and not s.facts for s in sentences
    )
    return Draft(
        text=" ".join(sentence.text for sentence in sentences),
        kind=overall_kind([sentence.kind for sentence in sentences]),
        tier=max((sentence.tier for sentence in sentences), key=lambda tier: tier.rank),
        stance=Stance.ASKED if only_asks else first.act.stance,
        context=first.context,
        wordings=tuple(fact.wording for sentence in sentences for fact in sentence.facts),
        conversation=conversation,
    )


def keepable(message: str, reading: Reading) -> tuple[str, Reading]:
    """The message and its reading as they may be stored.

    No rule can tell how far "don't save this" reaches, so it withholds the whole message. Said alone, it is
    about the message before it, and so is a request to forget that.
    """
    request = next(iter(reading.having(Act.DO_NOT_KEEP)), None)
    if request is None:
        return message, reading
    if is_bare_request(message):
        return message, replace(reading, sentences=(replace(request, text=message, act=Act.FORGET),))
    withheld = ReadSentence(text=NOT_KEPT, act=Act.DO_NOT_KEEP, why=request.why, by=request.by)
    return NOT_KEPT, replace(reading, sentences=(withheld,), language=language_of(message))
