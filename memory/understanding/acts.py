"""What one sentence does, by its own words alone."""

from memory.core.language.entities import entities
from memory.core.language.patterns import normalise
from memory.core.language.terms import content_words
from memory.core.reading import Act
from memory.core.text import sentences
from memory.understanding import markers, questions
from memory.understanding.cues import FIRST_PERSON
from memory.understanding.small_talk import gist, is_small_talk


def act_of(sentence: str) -> tuple[Act, str]:
    """The act, and the reason for it. In doubt a sentence tells, since that keeps it."""
    text = normalise(sentence)
    core, marked = gist(text), questions.QUESTION_MARK.search(text) is not None
    if markers.DO_NOT_KEEP.found_in(text):
        return Act.DO_NOT_KEEP, "It asks not to be kept."
    if forget_target(sentence) is not None:
        return Act.FORGET, "It asks to have something forgotten."
    if is_small_talk(text):
        return Act.SMALL_TALK, "It only greets, thanks or agrees."
    if questions.is_instruction(core, marked=marked):
        return Act.TELLS, "It asks to be remembered, or gives a standing instruction."
    if markers.PRETENDING.found_in(core):
        return Act.SUPPOSES, "It starts a game or a story."
    if quotes_someone(sentence):
        return Act.QUOTES, "Its “I” is someone else's, inside quotation marks."
    if marked or questions.is_question(core) or questions.is_request(core):
        if questions.also_tells(core, specific=is_specific(sentence)):
            return Act.TELLS_IN_QUESTION, "It asks, and says something on the way."
        return Act.ASKS, "It has a question mark." if marked else "It is worded as a question or a request."
    if markers.SUPPOSING.found_in(core):
        return Act.SUPPOSES, "It is an “if” or a wish."
    return Act.TELLS, "Nothing marks it as anything else."


def forget_target(sentence: str) -> str | None:
    """What the sentence asks to have forgotten, which may be no words at all. None if it does not ask."""
    core = gist(normalise(sentence))
    return next((found["target"].strip() for form in markers.FORGET if (found := form.match(core))), None)


def points_back(words: str) -> bool:
    """Whether they name nothing, as in "forget what I just said"."""
    return markers.POINTING.issuperset(content_words(words))


def is_bare_request(message: str) -> bool:
    """Whether it asks for something not to be kept, and holds nothing else."""
    line = gist(normalise(message))
    return markers.DO_NOT_KEEP.found_in(line) and points_back(markers.DO_NOT_KEEP.removed_from(line))


def quotes_someone(sentence: str) -> bool:
    quoted = " ".join(markers.QUOTATION.findall(sentence))
    return FIRST_PERSON.found_in(normalise(quoted)) and markers.SAYING.found_in(normalise(unquoted(sentence)))


def unquoted(text: str) -> str:
    return markers.QUOTATION.sub(" ", text)


def is_specific(sentence: str) -> bool:
    """Whether it has a number, an address or a name."""
    return any(character.isdigit() or character == "@" for character in sentence) or bool(entities(sentence))


def is_filler(text: str) -> bool:
    return all(is_small_talk(normalise(sentence)) for sentence in sentences(text))
