"""Gathers what speaks for and against each finalist as an answer. Each signal has a fitted weight."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

import numpy as np

from memory.core.language.entities import entities
from memory.core.language.patterns import normalise
from memory.core.language.terms import content_words
from memory.core.reading import Act
from memory.core.record import MemoryRecord, SourceType, Stance
from memory.core.text import sentences
from memory.core.trace import Hit, Signals
from memory.retrieval.cards import Embed
from memory.retrieval.matching import Matcher, Vocabulary, mentions, vocabulary
from memory.retrieval.passage import Passage
from memory.retrieval.query import Query
from memory.understanding.acts import act_of, unquoted
from memory.understanding.question_form import (
    IMAGINING,
    is_about_asker,
    lacks_answer,
    name_given,
    subjects_asked,
    subjects_told,
)

_EVERY_WORD = 0.99
_COMPARED = 3  # Finalists whose words are embedded one by one. The rest are compared by spelling.
_MOST_WORDS = 24
_UNRELATED = 0.3  # The cosine of two words that have nothing to do with each other.
_SYNONYMS = 0.65
# Rare words are long, and the small models do not know them: "a whippet" is as far from "dog" as "a cat" is.
_RARE_KIND = re.compile(r"\ban? [a-z]{5,}")
_SAME_WORD, _KOREAN_GAP = 0.05, 0.5  # The embedder finds any two Korean names close.
_ENDS_IN_A_VERB = re.compile(r"(?i)\b(?:do|does|did) (?:my|our|the) \w+ \w+\W*$")
_BEFORE_NO_TOPIC = ("what", "which", "how", "i", "we", "a")
_UNKNOWN = 0.15
_NUMBER = re.compile(r"\d+(?:\.\d+)*")


def observe(
    passages: Sequence[Passage], logits: Mapping[str, Hit], query: Query, matcher: Matcher, embed: Embed
) -> dict[Passage, Signals]:
    asked_of = subjects_asked(query.text)
    names = _names_in(query.text)
    likeliest = sorted(passages, key=lambda p: logits[p.id].score if logits else p.cosine or 0.0)[-_COMPARED:]

    if any(passage.coverage > _EVERY_WORD for passage in passages):  # No synonym could do better.
        likeliest = []
    spoken, unknown_name = _nouns_asked(query.text), any(map(matcher.is_unknown, names))
    parts = sentences(query.asked)

    def signals_of(passage: Passage) -> Signals:
        # A long text may name its subject once, far from the part that matches.
        whole = passage.judged if passage.memory.card else passage.memory
        text, statement = whole.keyword_text, passage.statement
        known, same_language = vocabulary(text), whole.language == query.language
        compare = embed if passage in likeliest else None
        told_of = subjects_told(statement.text) if query.about_asker or asked_of else []
        return Signals(
            cosine=passage.cosine,
            logit=logits[passage.id].score if logits else None,
            coverage=matcher.coverage(known),
            other_language=not same_language,
            lacks_answer=lacks_answer(query.text, text),
            # A name is spelled differently in another language, so there its absence proves nothing.
            lacks_topic=(same_language and not all(mentions(known, name) for name in names))
            or _has_other_numbers(query.text, text)
            # It matches only the name by which the question calls the user.
            or (name_given(text) in query.asked.split() and not passage.coverage),
            unknown_name=same_language and unknown_name,
            subject_gap=min(
                _gap(asked_of, known, statement.search_text, compare),
                _UNKNOWN if _RARE_KIND.search(statement.text) and not names else 1.0,
            ),
            contrast=_contrast(query.text, spoken, known, statement.text, compare),
            wrong_subject=_is_anothers(statement, query)
            or _gap(told_of, vocabulary(query.text), query.text, compare) > 1 - _SYNONYMS,
            not_stated=_is_not_stated(passage.memory, query, parts),
        )

    return {passage: signals_of(passage) for passage in passages}


def _names_in(text: str) -> list[str]:
    return list(content_words(" ".join(name for name in entities(text) if name.isalpha() or " " in name)))


def _gap(words: Collection[str], known: Vocabulary, text: str, embed: Embed | None) -> float:
    """How far the text is from having all of these words: 0 if it has them, and little if it has synonyms."""
    missing = [word for word in words if not mentions(known, word)]
    if not missing:
        return 0.0
    own = list(dict.fromkeys(content_words(text)))[:_MOST_WORDS]
    has_number = any(character.isdigit() for word in missing for character in word)  # It has no synonym.
    if has_number or not (embed and own and (vectors := embed([*missing, *own]))):
        return 1 - _UNRELATED
    cosines = np.stack(vectors[: len(missing)]) @ np.stack(vectors[len(missing) :]).T
    return 1 - max(float(cosines.max(axis=1).min()), _UNRELATED)


def _contrast(
    question: str, spoken: Sequence[tuple[str, str]], known: Vocabulary, statement: str, embed: Embed | None
) -> float:
    """For a question that differs from the statement in one word, how far that is from the word in its place.

    The models score "my cat" against "my dog" as they do a paraphrase.
    """
    missing = [(before, word) for before, word in spoken if not mentions(known, word)]
    if len(missing) != 1 or " " not in question:
        return 0.0
    ((place, word),), asked = missing, vocabulary(question)
    others = [other for _, other in _after_each(statement, place) if not mentions(asked, other)]
    if _NUMBER.search(word):  # An identifier's rival may stand anywhere.
        others = [other for other in content_words(statement) if _has_other_numbers(word, other)]
    if others and word in _names_in(question) and set(others) <= set(_names_in(statement)):
        return 1 - _UNRELATED  # To the embedder any two cities are close, but a name has no synonym.
    is_whose = place in ("my", "") and word != spoken[-1][1]
    if not others and is_whose and is_about_asker(statement):  # "My daughter", and it has only "I".
        others = content_words(statement)
    gap = _gap([word], (), " ".join(others), embed) if others else 0.0
    return gap if word.isascii() or gap < _SAME_WORD else max(gap, _KOREAN_GAP)


def _nouns_asked(question: str) -> list[tuple[str, str]]:
    """As far as their places tell. A verb is often paraphrased, and "which X" names the kind of answer."""
    spoken = [pair for pair in _after_each(question) if pair[0] not in _BEFORE_NO_TOPIC]
    return spoken[:-1] if _ENDS_IN_A_VERB.search(question) else spoken


def _after_each(text: str, only: str | None = None) -> list[tuple[str, str]]:
    """Each word that carries meaning, after the word before it."""
    pairs = (pair for pair in pairwise(["", *text.casefold().split()]) if only in (None, pair[0]))
    return [(before, word) for before, run in pairs for word in content_words(run)]


def _has_other_numbers(question: str, text: str) -> bool:
    """Asked about 2.14.1, and it has 2.14.10."""
    asked, told = set(_NUMBER.findall(question)), set(_NUMBER.findall(text))
    return bool(asked - told and told - asked)


def _is_anothers(statement: MemoryRecord, query: Query) -> bool:
    """The question's "I" is not this speaker's."""
    speaker = statement.source.speaker
    return bool(
        speaker and query.about_asker and not (query.is_user(speaker) or query.shares_a_word_with(speaker))
    )


def _is_not_stated(memory: MemoryRecord, query: Query, parts: Sequence[str]) -> bool:
    if memory.stance is Stance.SUPPOSED:
        return not IMAGINING.found_in(normalise(query.text))
    if memory.stance is Stance.REPORTED:  # It answers "What did my doctor say?", which names the speaker.
        return query.about_asker and not query.shares_a_word_with(unquoted(memory.text))
    return memory.stance is Stance.ASKED or _holds_the_question(memory, query.asked, parts)


def _holds_the_question(memory: MemoryRecord, asked: str, parts: Sequence[str]) -> bool:
    """A question is never its own evidence, even one that was stored for what else it said."""
    if memory.source.type is not SourceType.CHAT or memory.card:
        return False
    repeated = [part for part in parts if part in memory.text]
    is_all_of_it = normalise(memory.text).rstrip("?.!") == normalise(asked).rstrip("?.!")
    acts = {act_of(part)[0] for part in ([memory.text] if is_all_of_it else repeated)}
    return Act.TELLS_IN_QUESTION in acts or (is_all_of_it and Act.ASKS in acts)
