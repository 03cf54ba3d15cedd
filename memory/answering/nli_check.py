"""Asks an NLI model whether a sentence of a reply follows from the evidence that it cites."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from memory.answering.entailment import adds_no_value, details, undated
from memory.core.language.terms import terms
from memory.core.text import language_of, sentences
from memory.core.trace import Evidence
from memory.models.interfaces import Entailer
from memory.understanding.third_person import in_third_person, stand_in_for

_ENTAILED = 0.5
_CLEARLY_MORE = 0.1
_MOST_RIVALS = 6
_MOST_SENTENCES = 3  # The model was trained on short premises.

# How a reply reports, which the evidence cannot be expected to entail.
_REPORTING = re.compile(
    r"""(?ix)
    ^ (?:yes|no|however) , | \b (?:according\ to|based\ on) \ [^,.]{1,40} (?: , | (?=\.?$) )
  | \b (?: (?:as\ )? you (?:\ [a-z]+)?\ (?:said|told\ me|mentioned) | I\ (?:remember|recall) )\b (?:\ that)?
  | \b (?:on|in|as\ of) \ {2,} | \(\ +\)    # Where a date was taken out.
    """
)
_WHEN = re.compile(r"(?i)\b(?:now|currently|still|also|earlier|previously|used to)\b")
_YOU = re.compile(r"(?i)\b(?:your?|the user)\b")
_YOUR = re.compile(r"(?i)\b(?:your|the user's) (\w+)")
_AS_ONE_SPEAKER = (
    (re.compile(r"(?i)\b(?:you|we)(?: are|'re)\b"), "I am"),
    (re.compile(r"(?i)\b(?:you|we) were\b"), "I was"),
    (re.compile(r"(?i)\byou(?=\W*$| \d)"), "me"),
    (re.compile(r"(?i)\b(?:you|we|the user)\b"), "I"),
    (re.compile(r"(?i)\by?our\b"), "my"),
)
_VALUES = (re.compile(r"\d+(?:[,.:]\d+)*"), re.compile(r"\b[A-Z][a-z]+\b"))


def entails(cited: Sequence[Evidence], sentence: str, model: Entailer) -> bool | None:
    """None if the model cannot read the sentence or its evidence."""
    said = " ".join(item.text for item in cited)
    claim = _bare(undated(sentence, cited), said)
    if not terms(claim) or not all(language_of(text) == "en" and model.reads(text) for text in (said, claim)):
        return None
    if not adds_no_value(cited, sentence):
        return False
    return all(_follows(premise, hypothesis, model) for premise, hypothesis in _views(cited, claim, said))


def _bare(claim: str, said: str) -> str:
    """Whether a value is the current one is settled by dates, so "previously" is not held against a claim."""
    claim = _REPORTING.sub(" ", claim.replace("’", "'").strip())
    claim = _WHEN.sub(lambda word: word[0] if word[0].lower() in said.lower() else " ", claim)
    return " ".join(claim.split()).strip(" ,:").replace(" .", ".")


def _views(cited: Sequence[Evidence], claim: str, said: str) -> Iterator[tuple[str, str]]:
    """The evidence and the claim in one voice: the user's "I" is the reply's "you"."""
    quotes = [(quote.speaker, quote.text) for item in cited for quote in item.quotes_in_context]
    around = [(None, text) for item in cited for text in details(item) if text != item.memory.source.speaker]
    if not _YOU.search(claim):
        yield " ".join(in_third_person(text, who) if who else text for who, text in around + quotes), claim
        return
    claim = _as_one_speaker(_YOUR.sub(lambda your: f"{_owner(your[1], said)} {your[1]}", claim))
    premise, name = _as_one_speaker(" ".join(text for _, text in around + quotes)), stand_in_for(claim)
    # The model mixes up "I" and "me", and also "Sam" and "Sam's son", so the claim must hold both ways.
    yield premise, claim
    yield in_third_person(premise, name), in_third_person(claim, name)


def _owner(thing: str, said: str) -> str:
    """People say "the rent" of what a reply calls "your rent"."""
    is_owned = re.search(rf"(?i)(?:\b(?:my|our|his|her|their)|['’]s) (?:\w+ )?{thing}\b", said)
    return "my" if is_owned else "the"


def _as_one_speaker(text: str) -> str:
    for form, pronoun in _AS_ONE_SPEAKER:
        text = form.sub(pronoun, text)
    return text


def _follows(evidence: str, claim: str, model: Entailer) -> bool:
    premises = list(dict.fromkeys((evidence, _nearest_sentences(evidence, claim))))
    chance, premise = max(zip(model.entailment(premises, claim), premises, strict=True))
    if chance < _ENTAILED or chance > 1 - _CLEARLY_MORE:
        return chance >= _ENTAILED
    # The model half believes any claim in the evidence's own words, but believes their right order more.
    rivals = islice(_with_values_exchanged(claim, premise), _MOST_RIVALS)
    return all(model.entailment([premise], rival)[0] < chance + _CLEARLY_MORE for rival in rivals)


def _nearest_sentences(evidence: str, claim: str) -> str:
    parts, wanted = sentences(evidence), set(terms(claim))
    nearest = sorted(parts, key=lambda part: -len(wanted.intersection(terms(part))))[:_MOST_SENTENCES]
    return " ".join(part for part in parts if part in nearest)


def _with_values_exchanged(claim: str, premise: str) -> Iterator[str]:
    """The claim with two of its numbers or names swapped, or with one replaced by another in the premise."""
    for kind in _VALUES:
        own = dict.fromkeys(value for value in kind.findall(claim) if terms(value))
        others = dict.fromkeys(value for value in kind.findall(premise) if terms(value) and value not in own)
        exchanges = [{one: other, other: one} for one, other in permutations(own, 2) if one < other]
        for exchange in exchanges + [{one: other} for one in own for other in others]:
            yield _exchanged(claim, kind, exchange)


def _exchanged(claim: str, kind: re.Pattern[str], exchange: dict[str, str]) -> str:
    return kind.sub(lambda value: exchange.get(value[0], value[0]), claim)
