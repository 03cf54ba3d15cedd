"""A chat that WhatsApp or KakaoTalk saved as text. Each message opens a line, and may run on below it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, time

from memory.core.errors import InvalidInputError
from memory.core.import_report import Format, Skip
from memory.core.text import clean
from memory.importing.files import File
from memory.importing.formats.chats import Said, Transcript, checked_words
from memory.importing.formats.documents import LARGEST_DOCUMENT
from memory.importing.items import Context, DateOrder, Item, Note, UnreadableRecordError
from memory.importing.timestamps import AmbiguousDateError, order_of, read_time

_HALF = r"오전|오후|(?i:[ap]\.?\s?m\.?)"
_CLOCK = (
    rf"(?:(?P<before>{_HALF})\s?)?(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    rf"(?:\s?(?P<after>{_HALF}))?"
)
_IN_DIGITS = r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}\.?"
_IN_WORDS = r"\d{4}년 \d\d?월 \d\d?일|[A-Z][a-z]+ \d\d?, \d{4}|\d\d? [A-Z][a-z]+ \d{4}"
_WHOLE_DAY = rf"(?:[A-Z][a-z]+day,? )?(?P<day>{_IN_WORDS})(?: .요일)?"
_YEAR_IN_SHORT = re.compile(r"(\d\d?[-.]\d\d?[-.])(\d\d)")
_KAKAO_EVENT = (
    r".+님(?:이 (?:들어왔|나갔)|을 (?:초대했|초대하였|내보냈))습니다\.|.+ (?:joined|left) this chatroom\.?"
)
_KAKAO_PLACEHOLDER = re.compile(
    r"\A(?:사진(?: \d+장)?|동영상|이모티콘|음성메시지|삭제된 메시지입니다\.|메시지가 삭제되었습니다\.|"
    r"Photo|\d+ photos|Video|Emoticons?|Voice Note|Th(?:is|e) message has been deleted\.)\Z"
)
_KAKAO_HEADER = re.compile(r"^(?:저장한 날짜|Date Saved) ?:", re.M)
_LOG_TIME = re.compile(r"\[?\d{4}[-/]\d\d[-/]\d\d \d\d:\d\d:\d\d")
_OPENING_LINES = 4
_NEVER = re.compile("(?!)")


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    format: Format
    opening: re.Pattern[str]  # Of a message or a notice. A notice has no speaker.
    not_typed: re.Pattern[str]  # What the app wrote into a message, such as the place of a photo.
    new_day: re.Pattern[str] = _NEVER
    notice: re.Pattern[str] = _NEVER  # One that has no time before it.


_LAYOUTS = (
    Layout(
        format=Format.KAKAOTALK,  # On Windows.
        opening=re.compile(rf"\[(?P<speaker>.{{1,100}}?)\] \[{_CLOCK}\] ?"),
        not_typed=_KAKAO_PLACEHOLDER,
        new_day=re.compile(rf"-{{5,}} ?{_WHOLE_DAY} ?-{{5,}}"),
        notice=re.compile(_KAKAO_EVENT),
    ),
    Layout(
        format=Format.WHATSAPP,
        opening=re.compile(
            rf"\u200e?(?P<bracket>\[)?(?P<day>{_IN_DIGITS}),? (?:à |klo )?{_CLOCK}(?(bracket)\]| -) "
            r'(?:(?:~\s)?(?P<speaker>[^:"“]{1,100}):(?: |$))?'
        ),
        # An iPhone puts a left-to-right mark before its own words, in any language.
        not_typed=re.compile(
            r"\A\u200e.*|\A<[^<>\n]*>\Z|\u200e(?:<[^<>\n]*>|\w+ omitted)|\A[^\n]* \(file attached\)"
            r"|<This message was edited>\Z|\A(?:null|This message was deleted|You deleted this message)\Z",
            re.S,
        ),
    ),
    Layout(
        format=Format.KAKAOTALK,  # On a phone.
        opening=re.compile(
            rf"(?P<day>{_IN_WORDS}|{_IN_DIGITS})(?:,| at)? {_CLOCK}"
            r"(?:, (?P<speaker>.{1,100}?) :(?: |$)|[,:] |$)"
        ),
        not_typed=_KAKAO_PLACEHOLDER,
        new_day=re.compile(_WHOLE_DAY),
    ),
)


@dataclass(frozen=True, slots=True)
class _Entry:
    line: int
    opening: re.Match[str] | None  # None for text that belongs to no message.
    day: str
    lines: list[str] = field(default_factory=list)


def layout_of(file: File, head: str) -> Layout | None:
    """None unless it opens as an exported chat does, and most of its entries name a speaker."""
    lines = [_tidied(line) for line in head.split("\n") if line.strip()]
    first = lines[:_OPENING_LINES]
    says_so = "\u200e" in head or "whatsapp" in file.name.lower() or file.path.stem == "_chat"
    if not first or (_LOG_TIME.match(first[0]) and not says_so):
        return None
    for layout in _LAYOUTS:
        openings = [found for line in lines if (found := layout.opening.match(line))]
        spoken = sum(bool(found["speaker"]) for found in openings)
        has_header = layout.format is Format.KAKAOTALK and _KAKAO_HEADER.search("\n".join(first))
        starts = layout.new_day.fullmatch(first[0]) or (
            "day" in layout.opening.groupindex and layout.opening.match(first[0])
        )
        if spoken and (has_header or (starts and (says_so or 2 * spoken >= len(openings)))):
            return layout
    return None


def read_messenger(file: File, layout: Layout, context: Context) -> Iterator[Item]:
    file.check_size(LARGEST_DOCUMENT)
    with file.text() as stream:
        entries = list(_entries(stream, layout))
    order = context.choices.date_order or order_of({entry.day for entry in entries})
    transcript = Transcript(file, _title(file, entries))
    yield Note(f"{file.name} names no time zone, so its times are taken as UTC.")
    for entry in entries:
        try:
            yield transcript.record(_said(entry, layout, order))
        except AmbiguousDateError as error:
            raise InvalidInputError(f"{file.name}, line {entry.line}: {error}.") from error
        except UnreadableRecordError as error:
            yield Skip(f"line {entry.line}", str(error))


def _entries(lines: Iterable[str], layout: Layout) -> Iterator[_Entry]:
    """An entry's lines are complete once the next entry has come."""
    entry, day, after_a_gap = None, "", True
    for number, line in enumerate(map(_tidied, lines), start=1):
        opening = layout.opening.match(line)
        # A line that is only a date may also be part of a message.
        if (new_day := layout.new_day.fullmatch(line)) and (after_a_gap or line.startswith("-")):
            entry, day = None, new_day["day"]
        elif opening and opening.end() == len(line) and not opening["speaker"]:
            entry = None  # Android heads each day with its first message's time.
        elif opening:
            day = _with_century(opening.groupdict().get("day", day))
            yield (entry := _Entry(number, opening, day, [line[opening.end() :]]))
        elif entry and not layout.notice.fullmatch(line):
            entry.lines.append(line)
        elif line:
            yield (entry := _Entry(number, None, day))
        after_a_gap = not line


def _tidied(line: str) -> str:
    return unicodedata.normalize("NFC", line).removeprefix("\ufeff").replace("\xa0", " ").rstrip()


def _with_century(day: str) -> str:
    """In 14.03.26 and 14-03-26 these apps put the year last, though a table might not."""
    return f"{short[1]}20{short[2]}" if (short := _YEAR_IN_SHORT.fullmatch(day)) else day


def _title(file: File, entries: Iterable[_Entry]) -> str:
    if file.path.stem != "_chat":  # An iPhone gives every chat this name.
        return file.path.stem
    return ", ".join(dict.fromkeys(filter(None, map(_speaker, entries))))


def _speaker(entry: _Entry) -> str:
    # A phone number that stands for a name comes between direction marks.
    return clean(entry.opening["speaker"] or "").strip("\u200e\u202a\u202c") if entry.opening else ""


def _said(entry: _Entry, layout: Layout, order: DateOrder | None) -> Said:
    if not (entry.opening and (speaker := _speaker(entry))):
        raise UnreadableRecordError("it is a notice from the app")
    text = checked_words(layout.not_typed.sub("", clean("\n".join(entry.lines))))
    day = read_time(entry.day, order)
    return Said(
        where=f"line {entry.line}",
        conversation=str(day.date()) if day else "#1",  # A chat runs for years, so each day is one.
        id=None,
        role="user",
        speaker=speaker,
        occurred_at=day and datetime.combine(day, _clock(entry.opening), day.tzinfo),
        text=text,
    )


def _clock(opening: re.Match[str]) -> time:
    hour, minute, second = (int(opening[part] or 0) for part in ("hour", "minute", "second"))
    if half := opening["before"] or opening["after"]:
        hour = hour % 12 + (12 if half.lower().startswith(("p", "오후")) else 0)
    try:
        return time(hour, minute, second)
    except ValueError as error:
        raise UnreadableRecordError(f"its time is unreadable ({error})") from error
