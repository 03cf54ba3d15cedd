"""The ways in which a memory can have nearly a question's words, and be about something else.

Models score such a memory as highly as a true answer, so these are rules. Each needs plain evidence: when a
sentence is not understood, none of them fires.
"""

from memory.core.language.subjects import is_being, noun_pairs, other_subject, owned_things
from memory.core.language.terms import content_words, stem, terms_of
from memory.core.language.topics import meanings_of, senses_of
from memory.core.record import MemoryRecord
from memory.retrieval.matching import Vocabulary, mentions, share_found, vocabulary
from memory.retrieval.query import Query


def is_about_another(query: Query, memory: MemoryRecord, known: Vocabulary) -> bool:
    """`known` is the memory's vocabulary."""
    checks = (_other_identifier, _other_name, _other_being, _not_the_asker, _other_attribute, _other_thing)
    return any(check(query, memory, known) for check in checks)


def _other_identifier(query: Query, _: MemoryRecord, known: Vocabulary) -> bool:
    """Asked about v2.14.1, and it has v2.14.10."""
    return any(identifier not in known for identifier in query.subjects.identifiers)


def _other_name(query: Query, memory: MemoryRecord, known: Vocabulary) -> bool:
    """Asked about Omar, and it never mentions him."""
    names = query.subjects.names
    if not names or (query.is_user(memory.source.speaker) and names & query.user_names):
        return False
    # A name is spelled differently in the other language, so there its absence proves nothing.
    # The last term is enough, so that 민수 is found in 김민수.
    return memory.language == query.language and all(terms_of(name)[-1] not in known for name in names)


def _other_being(query: Query, memory: MemoryRecord, known: Vocabulary) -> bool:
    """Asked about the cat, and it mentions no cat."""
    asked = query.subjects.beings
    told = [word for word in content_words(memory.search_text) if is_being(word)] if asked else []
    # "My partner" may be the wife that is asked about.
    in_general = {sense for word in told for sense in senses_of(word)}
    missing = {b for b in asked if share_found(b, known) < 1 and in_general.isdisjoint(meanings_of(b))}
    has_rival = any(meanings_of(being) & meanings_of(word) for being in missing for word in told)
    return bool(missing & query.subjects.owned) or (has_rival and missing == asked)


def _not_the_asker(query: Query, memory: MemoryRecord, _: Vocabulary) -> bool:
    """Asked about "me", and it is about the user's sister, or is someone else's "me"."""
    subjects, speaker = query.subjects, memory.source.speaker
    if not (subjects.asker or query.attributes):
        return False
    if speaker and not query.is_user(speaker):
        return subjects.asker and not query.names(speaker)
    other = other_subject(memory.text)
    if other is None or other in query.user_names or query.asks_of(other):
        return False
    # "My son found a dog" may tell of my dog, but "my son's dog" does not.
    return not subjects.beings or f"{other}'s" in memory.text.casefold().replace("’", "'")


def _other_attribute(query: Query, memory: MemoryRecord, known: Vocabulary) -> bool:
    """Asked for the user's doctor, and it gives their dentist."""
    stated = {key for key in memory.attributes if not key.startswith("likes:")}  # A like can answer much.
    if not (query.attributes and stated and query.attributes.isdisjoint(stated)):
        return False
    told = {*known, *vocabulary(" ".join(stated))}  # So that a name may answer for a nickname.
    return not all(mentions(told, word) for word in query.words)


def _other_thing(query: Query, memory: MemoryRecord, known: Vocabulary) -> bool:
    """Asked about the staging database or the bike, and it has the production database or the car."""
    # "I live in Porto" does answer "Do I live in Lisbon?".
    if memory.language != query.language or not query.attributes.isdisjoint(memory.attributes):
        return False
    heads = {stem(head) for which, head in query.subjects.pairs if not mentions(known, which)}
    if heads and any(stem(head) in heads and not query.asks_of(w) for w, head in noun_pairs(memory.text)):
        return True
    asked = query.subjects.owned
    if not asked or not memory.text.casefold().startswith("my ") or any(mentions(known, w) for w in asked):
        return False
    # Only words with a known sense can be told from synonyms.
    told = [word for word in owned_things(memory.text)[:1] if not is_being(word)]
    return bool(told) and all(map(senses_of, (*asked, *told))) and not query.asks_of(told[0])
