"""Model-independent handling of text: cleaning, identity, size and sentences."""

import hashlib
import math
import re
import unicodedata
from datetime import date
from typing import Literal

import sentencex

Language = Literal["en", "ko"]
Span = tuple[int, int]

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3"
# Spelled out, since `strftime` follows the machine's locale.
MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip

# Terminal colour codes, control characters, lone surrogates and byte-order marks.
_UNSTORABLE = re.compile("\x1b\\[[0-9;]{0,30}m|[\x00-\x08\x0b\x0e-\x1f\x7f\ud800-\udfff\ufeff]")
_HANGUL_WORD = re.compile("[\u3131-\u318e\uac00-\ud7a3]+")
_LATIN_WORD = re.compile("[A-Za-z]+")
_TOKEN_RUN = re.compile(rf"(?P<cjk>[{CJK}]+)|[^\W{CJK}]+|[^\w\s]")
# The segmenter is quadratic on some input, so a very long line goes in pieces, cut after a full stop.
_LINE = re.compile(r"[^\n]{1,4000}(?:$|(?<=[.!?。]) )|[^\n]{1,4000}", re.MULTILINE)


def clean(text: str) -> str:
    """Text as it is stored: NFC, Unix line ends, and nothing that a database or a tokenizer refuses."""
    printable = _UNSTORABLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", printable).strip()


def fingerprint(*parts: str) -> str:
    """SHA-256 of the parts, ignoring case, spacing and a closing full stop."""
    normalised = (" ".join(part.casefold().split()).rstrip(".!。") for part in parts)
    return hashlib.sha256("\x00".join(normalised).encode()).hexdigest()


def count_tokens(text: str) -> int:
    """An estimate that is the same for every model, so budgets and sizes outlive a change of model."""
    return sum(math.ceil(len(run[0]) / (1.5 if run["cjk"] else 6)) for run in _TOKEN_RUN.finditer(text))


def language_of(text: str) -> Language:
    # Korean borrows English terms far more than the reverse, so a Korean word counts three times.
    korean = len(_HANGUL_WORD.findall(text))
    return "ko" if korean and 3 * korean >= len(_LATIN_WORD.findall(text)) else "en"


def sentence_spans(text: str) -> list[Span]:
    """Where each sentence starts and ends. A line break always ends one, as it does in lists and chat."""
    spans = []
    for line in _LINE.finditer(text):
        position = line.start()
        for segment in sentencex.segment("en", line[0]):
            if sentence := segment.strip():
                start = text.index(sentence, position)
                position = start + len(sentence)
                spans.append((start, position))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def shorten(text: str, width: int) -> str:
    """One line of at most `width` characters."""
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {noun(number, singular, plural)}"


def noun(number: int, singular: str, plural: str | None = None) -> str:
    return singular if number == 1 else plural or f"{singular}s"


def written_date(day: date, language: Language = "en") -> str:
    if language == "ko":
        return f"{day.year}년 {day.month}월 {day.day}일"
    return f"{day.day} {MONTHS[day.month - 1][:3]} {day.year}"
