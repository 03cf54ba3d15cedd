"""What a sentence does, and so which parts of a message to remember and which to answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from memory.core.language.follow_up import is_follow_up
from memory.core.language.patterns import EN_AUXILIARY, EN_PAST, KO_PAST, Cue, any_of, normalise, rule
from memory.core.language.questions import (
    EN_WH,
    STANDING_INSTRUCTION,
    asks_to_remember,
    is_question,
    is_request,
)
from memory.core.language.small_talk import gist, is_small_talk
from memory.core.text import sentences

__all__ = ["Act", "Parts", "act_of", "is_bare_question", "is_filler", "is_follow_up", "split_message"]

_SEAMS_TRIED = 6  # Each try reads the whole sentence, so a bound keeps the work linear.

_QUESTION_MARK = rule(r"\? [^\w?]{0,20} [ㄱ-ㅣ]{0,20} (?:lol|haha|thanks)? \W{0,20} $")
_REMINISCENCE = rule(r"remember \s (?:my|our|the|me) \b")
_PROPOSAL = rule(r"let \s us \b | (?:how|what) \s about \s we \b | why \s do \s not \s we \b")
_SEAM = rule(rf"""(?i)
    [,;] \s | \s [-–—] \s | \.{{2,3}} \s
  | \s (?= (?:(?:so|and|but)\s)?
           (?: {EN_WH} (?: '?s | (?:\s[a-z]+)? \s {EN_AUXILIARY} ) \s (?:i|we|my|our|you) \b
             | (?:can|could|do) \s you \b | any \s (?:ideas|tips|suggestions) ) )
  | (?<= [는은인한]데 | {KO_PAST}어 | 있어 | [어아해에예]요 | 니다 | 이야 | 거든 | 살아 ) \s
""")
_SUBORDINATOR = any_of("if, when, after, before, since, as, given, based, assuming, while, once, because")
_FULL_CLAUSE = rule(rf"""
    (?! {_SUBORDINATOR} \b )
    (?: (?:i|we) \s \S+ \s \S | (?:\S+\s){{1,6}} (?: {EN_AUXILIARY} | {EN_PAST} | lives | works ) \s \S
      | let \s us \b | remember \b | \S+ \s .{{0,300}} [데어요다야든아해임음함] $ )
""")
_LEANS_BACK = Cue(
    english="""
        ^(?:and|but|so|or|because|cause|since|then|which|otherwise|however|therefore|instead|plus|both),
        ^(?:that|this|these|those)(?! (?:morning|afternoon|evening|week|weekend|month|year|sprint|days)),
        he, she, him, his, her, they, them, their, it(?! is (?:raining|snowing|sunny|cold|hot)),
        there(?! (?:is|are|was|were)), ^the reason, remember (?:this|that)\\W?$
    """,
    korean=r"""
        ^(?:그래서|그리고|그런데|근데|하지만|그러니까|그래도|왜냐|대신|이유는|이름은|나이는|둘 다),
        때문(?:이야|이다|입니다|이에요|임)\W?$,
        (?<![가-힣])(?:그거|그건|그게|그걸|그것|거기|거긴|그때|그날|걔|그분|그녀|그는|이건|이게|이거|그\s),
        ^(?:꼭 )?(?:기억해|잊지 마)
    """,
)
_LEANS_FORWARD = rule(r"(?: : | ^ (?:please\s)? remember \s this \W? ) $")


class Act(StrEnum):
    STATEMENT = "statement"
    QUESTION = "question"
    REQUEST = "request"
    SMALL_TALK = "small_talk"


@dataclass(frozen=True, slots=True)
class Parts:
    statements: tuple[str, ...]  # Each is one self-contained memory, in the user's own words.
    question: str | None  # The questions and requests, joined.


def act_of(sentence: str) -> Act:
    text = normalise(sentence)
    if is_small_talk(text):
        return Act.SMALL_TALK
    core = gist(text)
    marked = _QUESTION_MARK.search(text) is not None
    if marked and _REMINISCENCE.match(core):
        return Act.QUESTION
    if asks_to_remember(core) or (_PROPOSAL.match(core) and not marked):
        return Act.STATEMENT
    asks = is_question(core)
    # "Can you always answer in Korean?" instructs; "what do I use from now on?" asks.
    if STANDING_INSTRUCTION.found_in(core) and (not asks or core.startswith(("can you", "could you"))):
        return Act.QUESTION if marked and core.endswith(("불러", "해")) else Act.STATEMENT
    if is_request(core):
        return Act.REQUEST
    return Act.QUESTION if marked or asks else Act.STATEMENT


def is_filler(text: str) -> bool:
    """Whether the whole text is small talk."""
    return all(is_small_talk(normalise(sentence)) for sentence in sentences(text))


def is_bare_question(text: str) -> bool:
    """Whether the text asks for something and tells nothing."""
    parts = split_message(text)
    return parts.question is not None and not parts.statements


def split_message(message: str) -> Parts:
    """What to remember and what to answer. Small talk is in neither."""
    statements: list[list[str]] = []
    questions = []
    for clause, act in _clauses(message):
        if act is Act.STATEMENT:
            if statements and _belong_together(statements[-1][-1], clause):
                statements[-1].append(clause)
            else:
                statements.append([clause])
        elif act is not Act.SMALL_TALK:
            questions.append(clause)
    return Parts(tuple(" ".join(group) for group in statements), " ".join(questions) or None)


def _clauses(message: str) -> Iterator[tuple[str, Act]]:
    for sentence in sentences(message):
        yield from _told_then_asked(sentence) or [(sentence, act_of(sentence))]


def _told_then_asked(sentence: str) -> list[tuple[str, Act]]:
    """The two halves of "I moved to Porto, where do I live?", or nothing if it is not of that shape."""
    for seam in islice(_SEAM.finditer(sentence), _SEAMS_TRIED):
        told, asked = sentence[: seam.start()].strip(), sentence[seam.end() :].strip()
        if _asks_alone(asked) and _FULL_CLAUSE.match(gist(normalise(told))) and act_of(told) is Act.STATEMENT:
            return [(told, Act.STATEMENT), (asked, act_of(asked))]
    return []


def _asks_alone(clause: str) -> bool:
    # By its grammar: the question mark of "…, right?" belongs to the whole sentence.
    core = gist(normalise(clause))
    if not (is_question(core) or is_request(core)) or act_of(clause) not in (Act.QUESTION, Act.REQUEST):
        return False
    return "?" in clause or not core.startswith(("which", "who "))  # "…, who is a nurse" describes.


def _belong_together(earlier: str, later: str) -> bool:
    return bool(_LEANS_FORWARD.search(normalise(earlier))) or _LEANS_BACK.found_in(normalise(later))
