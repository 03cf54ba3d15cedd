"""The reader that needs no model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from memory.core.language.dates import names_a_time
from memory.core.language.patterns import EN_AUXILIARY, KO_PAST, any_of, normalise, rule
from memory.core.language.terms import content_words, terms
from memory.core.message import Message
from memory.core.reading import NOT_KEPT, Act, Reading, ReadSentence
from memory.core.record import Stance
from memory.core.text import sentences, shorten
from memory.understanding import markers
from memory.understanding.acts import act_of, is_specific
from memory.understanding.cues import FIRST_PERSON
from memory.understanding.questions import EN_WH, is_question, is_request
from memory.understanding.signals import assess
from memory.understanding.small_talk import gist

CONTEXT_LENGTH = 300

_SHORT = 5  # Words. A reply or a correction this short seldom names its subject.
_LONGEST_CUT = 20  # Words. A longer sentence is kept whole, since a wrong cut would drop its end.
_SEAM = rule(rf"""(?i)
    [,;] \s | \s [-–—] \s | \.{{2,3}} \s
  | \s (?= (?:(?:so|and|but)\s)? {EN_WH} (?: '?s | (?:\s[a-z]+)? \s {EN_AUXILIARY} ) \s (?:i|we|my|our) \b )
  | (?<= [는은인한]데 | {KO_PAST}어 | 있어 | [어아해에예]요 | 니다 | 이야 | 거든 | 살아 ) \s
""")
_SUBORDINATOR = any_of(
    "if, when, after, before, since, as, given, based, assuming, while, in, on, for, about"
)
_FULL_CLAUSE = rule(
    rf"(?!{_SUBORDINATOR}\b) (?: [a-z]\S* (?:\s\S+){{2}} | \S+ \s .{{0,300}} [데어요다야든아해임음함] $ )"
)


class RuleReader:
    def read(self, message: str, before: Sequence[Message], said_at: datetime) -> Reading:
        last_words = sentences(before[-1].content)[-1:] if before and before[-1].role == "assistant" else []
        prompt = next((words for words in last_words if words.endswith("?")), None)
        return Reading(tuple(_read(message, last_said(before, said_at), prompt, said_at)))


def last_said(before: Sequence[Message], at: datetime) -> ReadSentence | None:
    """The user's latest sentence that is more than small talk."""
    previous = None
    for earlier in before:
        if earlier.role == "user":
            said = [] if earlier.content == NOT_KEPT else _read(earlier.content, previous, None, at)
            previous = _last_with_content(said) or (previous if said else None)
    return previous


def stance_of(text: str) -> Stance:
    """The label for a text that is stored whole. It is stated unless none of its sentences is."""
    acts = [act for act, _ in map(act_of, _clauses(text)) if act is not Act.SMALL_TALK]
    # "Give me a window seat" was stored on purpose, and is no question.
    if acts and all(act is Act.ASKS for act in acts) and ("?" in text or is_question(gist(normalise(text)))):
        return Stance.ASKED
    stances = {act.stance or Stance.STATED for act in acts if act is not Act.ASKS}
    if markers.PRETENDING.found_in(gist(normalise(text))):
        return Stance.SUPPOSED
    return stances.pop() if len(stances) == 1 else Stance.STATED


def standing_alone(sentence: ReadSentence) -> str:
    """The sentence after its own context, as the context of the next."""
    return shorten(f"{sentence.context or ''} {sentence.text}", CONTEXT_LENGTH)


def _read(
    message: str, previous: ReadSentence | None, prompt: str | None, at: datetime
) -> list[ReadSentence]:
    """`previous` ended the user's last message, and `prompt` is a question that they were asked since."""
    read: list[ReadSentence] = []
    pretending = previous is not None and _only_opens_a_game(previous)
    for text in _clauses(message):
        (act, why), signals = act_of(text), assess(text, at)
        sentence = ReadSentence(text=text, act=act, why=why, kind=signals.kind, tier=signals.tier)
        if pretending and act is Act.TELLS:
            sentence = replace(sentence, act=Act.SUPPOSES, why="It is part of a game or a story.")
        elif act is Act.TELLS and read and _goes_on(read[-1], text):
            sentence = replace(
                sentence, why="It goes on from the words before it.", context=standing_alone(read[-1])
            )
        elif act is Act.TELLS:
            sentence = _after(sentence, _last_with_content(read) or previous, None if read else prompt)
        pretending |= markers.PRETENDING.found_in(gist(normalise(text)))
        read.append(sentence)
    return read


def _goes_on(last: ReadSentence, text: str) -> bool:
    """Within one message: the rest of a correction, or "Where is order 12? It was a lamp"."""
    if last.act is Act.CORRECTS:
        return markers.MILD_CORRECTION.found_in(normalise(text)) and not markers.CORRECTION.search(text)
    return last.act is Act.ASKS and markers.LEANS_BACK.found_in(normalise(text))


def _after(sentence: ReadSentence, previous: ReadSentence | None, prompt: str | None) -> ReadSentence:
    """A statement, given what came before it."""
    line = normalise(sentence.text)
    rest = gist(normalise(markers.CORRECTION.sub("", sentence.text)))
    leans = markers.LEANS_BACK.found_in(line) or markers.LEANS_BACK.found_in(rest)
    is_bare = len(rest.split()) <= _SHORT and not FIRST_PERSON.found_in(rest)
    if previous and (previous.act.stance or previous.act is Act.ASKS):
        has_value = is_specific(sentence.text) or names_a_time(line)
        repeats = not set(terms(rest)).isdisjoint(terms(previous.text))
        is_marked = markers.CORRECTION.search(line) or (has_value and markers.MILD_CORRECTION.found_in(line))
        if is_marked and (leans or is_bare or repeats):
            why = "It takes back what came just before it."
            return replace(sentence, act=Act.CORRECTS, why=why, context=standing_alone(previous))
        if leans and previous.act.stance:
            act = Act.SUPPOSES if previous.act is Act.SUPPOSES else sentence.act
            return replace(
                sentence, act=act, why="It leans on the words before it.", context=standing_alone(previous)
            )
    if prompt and (leans or is_bare):
        return replace(sentence, why="It answers a question.", context=shorten(prompt, CONTEXT_LENGTH))
    return sentence


def _last_with_content(read: Sequence[ReadSentence]) -> ReadSentence | None:
    return next((sentence for sentence in reversed(read) if sentence.act is not Act.SMALL_TALK), None)


def _only_opens_a_game(sentence: ReadSentence) -> bool:
    return (
        markers.PRETENDING.found_in(gist(normalise(sentence.text))) and len(content_words(sentence.text)) <= 3
    )


def _clauses(message: str) -> Iterator[str]:
    """The sentences, each cut where it turns to a correction or a question."""
    opening = ""
    for sentence in sentences(message):
        turn = markers.CORRECTION.search(sentence)
        told = sentence[: turn.start()].rstrip(" ,;—–-…") if turn else ""
        if turn and not content_words(told + sentence[turn.end() :]):  # "No wait." belongs to what follows.
            opening += f"{sentence} "
        elif turn and len(content_words(told)) > 1 and not sentence[: turn.start()].rstrip()[-1].isalnum():
            yield from (opening + told, sentence[turn.start() :])
            opening = ""
        else:
            yield from _told_then_asked(opening + sentence)
            opening = ""
    if opening:
        yield opening.strip()


def _told_then_asked(sentence: str) -> list[str]:
    """The two halves of "I moved to Porto, where do I live?", or the sentence whole."""
    if len(sentence.split()) > _LONGEST_CUT:
        return [sentence]
    for seam in _SEAM.finditer(sentence):
        told, asked = sentence[: seam.start()].strip(), sentence[seam.end() :].strip()
        core = gist(normalise(asked))
        # The question mark of "…, right?" belongs to the whole sentence, and "…, who is a nurse" tells.
        asks = (is_question(core) or is_request(core)) and (
            "?" in asked or not core.startswith(("which", "who"))
        )
        if (
            asks
            and _FULL_CLAUSE.match(gist(normalise(told)))
            and act_of(told)[0] is Act.TELLS
            and act_of(asked)[0].asks
        ):
            return [told, asked]
    return [sentence]
