"""The people and things that a memory names, and the names that a person has merged."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from memory.core.language.entities import possible_names
from memory.core.record import LONGEST_NAME, MemoryRecord


class Naming(NamedTuple):
    """What a memory's names are read from."""

    speakers: tuple[str | None, ...]
    texts: tuple[str, ...]

    @classmethod
    def of(cls, memory: MemoryRecord) -> Self:
        if memory.merged_names:  # Or a name would stay known after all its memories had gone.
            return cls((), ())
        if memory.card:
            items = memory.card.items
            return cls(tuple(item.speaker for item in items), tuple(item.quote for item in items))
        return cls((memory.source.speaker,), (memory.text, *memory.wordings))


class Mention(NamedTuple):
    spelling: str
    sure: bool  # False for a word that may be capitalised only because it opens a sentence.
    unless: str | None = None  # If this key is a name, it is not: "Thank Lily" is no name where Lily is one.


def name_key(name: str) -> str:
    return " ".join(name.casefold().split())


def names_in(memory: MemoryRecord) -> dict[str, Mention]:
    """By key."""
    speakers, texts = Naming.of(memory)
    found = [Mention(speaker, True) for speaker in speakers if speaker]
    found += [mention for text in texts for mention in _mentions(text)]
    names: dict[str, Mention] = {}
    for mention in sorted(found, key=lambda mention: (not mention.sure, bool(mention.unless))):
        if mention.spelling.strip() and len(mention.spelling) <= LONGEST_NAME:
            names.setdefault(name_key(mention.spelling), mention)
    return names


def _mentions(text: str) -> Iterator[Mention]:
    for name, sure, opens in possible_names(text):
        if rest := opens and name.partition(" ")[2]:
            yield from (Mention(name, sure, unless=name_key(rest)), Mention(rest, False))
        else:
            yield Mention(name, sure)


class NameMerge(NamedTuple):
    memory_id: str  # Of the memory that records it.
    name: str
    into: str


@dataclass(frozen=True, slots=True)
class Aliases:
    merges: tuple[NameMerge, ...] = ()
    main_keys: dict[str, str] = field(default_factory=dict)  # For the key of each name in a merge.

    @classmethod
    def of(cls, oldest_first: Iterable[NameMerge]) -> Self:
        """Merges that run in a circle, as two imports may bring, still end in one name."""
        merges = tuple(oldest_first)
        main: dict[str, str] = {}
        for merge in merges:
            old, new = (main.setdefault(key, key) for key in map(name_key, (merge.name, merge.into)))
            main |= {key: new for key, its_main in main.items() if its_main == old}
        return cls(merges, main)

    def main_key(self, name: str) -> str:
        return self.main_keys.get(key := name_key(name), key)

    def keys_of(self, name: str) -> set[str]:
        """Of the name itself, and of each that is merged with it."""
        main = self.main_key(name)
        return {main, *(key for key, its_main in self.main_keys.items() if its_main == main)}

    def merges_of(self, name: str) -> list[NameMerge]:
        main = self.main_key(name)
        return [merge for merge in self.merges if self.main_key(merge.name) == main]
