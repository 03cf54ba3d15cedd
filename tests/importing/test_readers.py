import io
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.record import Factuality, Kind, Source, SourceType, Tier
from memory.core.text import fingerprint
from memory.importing import json_cursor
from memory.importing.formats.detection import LARGEST_FILE
from memory.importing.formats.documents import LARGEST_DOCUMENT
from tests.importing.samples import drafts, pdf, read, read_at, reasons, saved, texts

KOREAN = "# 회의록\n\n출시는 3월 3일로 정했습니다.\n담당자는 민아입니다.\n"
ENGLISH = "# Notes\n\nZoë’s café charges €3 — “a bargain”.\nWe meet there on Monday.\n"


def said(content="Hello", **fields):
    return {"role": "user", "content": content} | fields


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def records(reading):
    return [draft.source.record for draft in drafts(reading)]


def test_a_document_gives_one_quoted_draft_per_chunk(tmp_path):
    path = tmp_path / "guide.md"
    path.write_text("# Guide\nWelcome.\n## Install\nUse apt.")

    reading = read_at(path)

    assert drafts(reading)[1] == Draft(
        text="Use apt.",
        kind=Kind.FACT,
        tier=Tier.LONG,
        factuality=Factuality.QUOTED,
        source=Source(
            type=SourceType.FILE,
            uri=path.resolve().as_uri(),
            title="Guide",
            section="Install",
            chunk=2,
            chunks=2,
            record=fingerprint("guide.md", "Install", "Use apt."),
        ),
    )


@pytest.mark.parametrize("name", ["notes.TXT", "notes"])
def test_plain_text_is_titled_by_its_file(name):
    (draft,) = drafts(read("# Not a heading", name))

    assert (draft.text, draft.source.title) == ("# Not a heading", "notes")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(KOREAN, "utf-8-sig"), (KOREAN, "utf-16"), (KOREAN, "cp949"), (ENGLISH, "utf-16"), (ENGLISH, "cp1252")],
)
def test_a_file_saved_on_windows_reads_like_a_clean_one(text, encoding):
    assert drafts(read(text.replace("\n", "\r\n").encode(encoding), "a.md")) == drafts(read(text, "a.md"))


@pytest.mark.parametrize("text", ["é", "네", "😀", "ÃÂ©", "§¶†‡•", "coding: cp1252 café"])
def test_short_or_unusual_utf8_is_never_misread(text):
    assert texts(read(text, "a.txt")) == [text]


def test_a_message_keeps_its_speaker_time_and_place():
    reading = read(
        jsonl(
            said("Hi", conversation_id="a"),
            said("Elsewhere", conversation_id="b"),
            said("Be brief", conversation_id="a", role="system"),
            said(" One\u2028two ", conversation_id="a", role="assistant", name="Bo", timestamp=1714584600),
        )
    )

    first, elsewhere, last = drafts(reading)
    assert (first.factuality, first.occurred_at, elsewhere.position) == (Factuality.OBSERVED, None, 0)
    assert last == Draft(
        text="One\u2028two",
        tier=Tier.LONG,
        factuality=Factuality.GENERATED,
        occurred_at=datetime(2024, 5, 1, 17, 30, tzinfo=UTC),
        conversation="chat.jsonl · a",
        position=1,
        source=Source(uri="upload:chat.jsonl", title="chat.jsonl", speaker="Bo", record=last.source.record),
    )


PAIR = [said("One"), said("Two")]


@pytest.mark.parametrize("name", ["chat.jsonl", "chat.json", "chat.txt", "chat.log"])
@pytest.mark.parametrize(
    "content",
    [jsonl(*PAIR), jsonl({"messages": PAIR}), json.dumps(PAIR, indent=2), json.dumps([{"messages": PAIR}])],
)
def test_every_container_holds_the_same_messages_under_any_name(content, name):
    reading = read(content, name)

    assert texts(reading) == ["One", "Two"]
    assert records(reading) == records(read(jsonl(*PAIR)))


def test_a_document_that_opens_with_a_message_is_still_a_document():
    assert read(jsonl(said()) + "\nThat is the layout we use.", "layout.txt").format == "text"


def test_only_the_text_parts_of_a_message_are_taken():
    parts = [{"type": "text", "text": "A"}, {"type": "image_url"}, {"type": "output_text", "text": "B"}]

    assert texts(read(jsonl(said(parts, role="assistant", tool_calls=[{}])))) == ["A\nB"]


def test_equal_messages_are_different_records():
    twice = {"messages": [said("Yes"), said("Yes")]}

    assert len(set(records(read(jsonl(twice, twice, said("Yes"), said("Yes", id=7)))))) == 6


def test_records_survive_renaming_reencoding_extending_and_repair():
    before = read(jsonl(said("하나")) + "{broken}\n" + jsonl(said("셋")))
    after = read(jsonl(said("하나"), said("둘"), said("셋"), said("넷")).encode("utf-16"), "copy.ndjson")

    assert records(before) == records(after)[::2]


def test_an_id_is_the_same_however_its_number_is_written():
    assert records(read(jsonl(said(id=7.0)))) == records(read(jsonl(said(id="7"))))


def test_long_conversation_names_are_cut_but_stay_distinct():
    reading = read(jsonl(*(said(conversation_id="x" * 300 + end) for end in "ab")))

    assert [len(name) for name in {draft.conversation for draft in drafts(reading)}] == [200, 200]


@pytest.mark.parametrize(
    "time", ["2024-05-02T02:30:00+09:00", "2024-05-01 17:30", 1714584600.0, "1714584600", 1714584600000]
)
def test_times_are_read_as_utc(time):
    (draft,) = drafts(read(jsonl(said(timestamp=time))))

    assert draft.occurred_at.isoformat() == "2024-05-01T17:30:00+00:00"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"role": "user", "content": "cut', "column 29: Unterminated string"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param('{"id": ' + "9" * 5000 + "}", "too many digits", id="huge"),
        ("42", "42 is not a message"),
        ("{}", 'no "role"'),
        ('{"messages": 3}', "not a list"),
        ('{"messages": []}', "no messages"),
        (json.dumps(said(role="tool")), '"tool"'),
        (json.dumps(said(role=["user"])), '"role" is a list'),
        (json.dumps(said(None, tool_calls=[{}])), "only calls a tool"),
        (json.dumps(said([{"type": "refusal", "refusal": "No"}])), "no text"),
        (json.dumps(said({"a": 1})), '"content" is an object'),
        (json.dumps(said([{"type": "text", "text": 5}])), "is 5, not text"),
        (json.dumps(said(timestamp="01/02/2024")), "01/02/2024"),
        (json.dumps(said(timestamp=20240501)), "20240501"),
        (json.dumps(said(timestamp=10**400)), "the time 1000"),
        (json.dumps(said(timestamp="0001-01-01T00:00+09:00")), "0001-01-01"),
    ],
)
def test_a_bad_record_is_skipped_with_its_reason_and_the_rest_is_read(line, reason):
    reading = read(f"{jsonl(said('Before'))}\n{line}\n{jsonl(said('After'))}")

    (skip,) = reading.skips
    assert texts(reading) == ["Before", "After"]
    assert skip.where == "line 3"
    assert reason in skip.reason


def test_a_file_cut_anywhere_in_its_last_line_is_refused():
    last = json.dumps(said([{"type": "text", "text": "é {a}"}], name=None, timestamp=1714584600.5))

    for length in range(1, len(last)):
        with pytest.raises(InvalidInputError, match=r"chat\.jsonl is cut off \(line 2, column \d+"):
            read(jsonl(said()) + last[:length])


def test_a_last_line_that_is_finished_but_malformed_is_only_skipped():
    assert [skip.where for skip in read(jsonl(said()) + '{"role": user}').skips] == ["line 2"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", "", "is empty"),
        ("a.jsonl", "\ufeff \n", "is empty"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "is binary"),
        ("a.py", "print(1)", "not supported"),
        ("a.xlsx", b"PK\x03\x04", "Save it as PDF, text or CSV"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.html", "<div>" * 5000 + "a", "nested too deeply"),
        ("a.json", '{"data_files": [{"url": "x"}]}', "Download the zips"),
        ("a.json", '[\n{"role": "user",', "line 2, column 17"),
        ("a.json", "[]", "nothing to import"),
        ("a.jsonl", '{"text": "Hi"}', 'line 1: it has no "role"'),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_unusable_file_is_refused_by_name(name, content, cause):
    with pytest.raises(InvalidInputError, match=f"^{name} .*{cause}"):
        read(content, name)


def test_a_path_that_cannot_be_read_is_refused(tmp_path):
    for name, limit in {"huge.txt": LARGEST_DOCUMENT, "huge.json": LARGEST_FILE}.items():
        with (tmp_path / name).open("wb") as file:
            file.write("Café.\n".encode() * 50_000)
            file.truncate(limit + 1)
    causes = {
        "missing.md": "does not exist",
        "huge.json": "2,000 MB",
        "huge.txt": "100 MB",
        "x" * 300: "cannot be read",
    }

    for name, cause in causes.items():
        with pytest.raises(InvalidInputError, match=cause):
            read_at(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((text, "cp1252") for text in ("It’s fine", "Temperature is 20°C", "Ação", "café", "“Hello”")),
        *(
            (text, "cp949")
            for text in ("네", "민아", "똠방각하", "Meeting with 김철수 on Monday at the office")
        ),
    ],
)
def test_a_short_file_in_a_code_page_is_not_taken_for_the_other(text, encoding):
    reading = read(text.encode(encoding), "a.txt")

    assert texts(reading) == [text]
    assert "name its encoding" in next(iter(reading.notes)).text


def test_the_encoding_can_be_named_and_is_judged_from_wherever_ascii_ends():
    late = jsonl(*[said("x" * 1000)] * 300, said("café"))

    assert texts(read(late))[-1] == "café"
    assert texts(read("Привет".encode("cp1251"), "a.txt", encoding="cp1251")) == ["Привет"]
    with pytest.raises(InvalidInputError, match="'klingon' is not an encoding"):
        read("a", "a.txt", encoding="klingon")


def test_a_page_keeps_its_headings_and_words_and_nothing_that_runs():
    page = """<!DOCTYPE html><title>Shop</title><style>p {}</style><nav>Log in</nav><script>track()</script>
        <h2>Prices</h2><p>A <a href="/x">snake_case</a> mug is <b>$5</b> &amp; up.<img src="/pixel"></p>"""

    (draft,) = drafts(read(page, "saved page"))

    assert (draft.source.title, draft.source.section) == ("Shop", "Prices")
    assert draft.text == "A snake_case mug is $5 & up."


def test_a_pdf_is_cited_by_page_and_a_scanned_page_is_reported():
    reading = read(saved(pdf("Bleed the radiators.", "", "Service it yearly.")), "scan")

    assert [(d.source.title, d.source.section, d.text) for d in drafts(reading)] == [
        ("Boiler manual", "Page 1", "Bleed the radiators."),
        ("Boiler manual", "Page 3", "Service it yearly."),
    ]
    assert ["OCR" in reason for reason in reasons(reading)] == [True]


def test_a_pdf_that_is_cut_off_or_locked_is_refused():
    document = pdf("Bleed the radiators.")
    whole = saved(document)
    document.encrypt("password")

    with pytest.raises(InvalidInputError, match=r"a\.pdf is cut off or damaged"):
        read(whole[: len(whole) // 2], "a.pdf")
    with pytest.raises(InvalidInputError, match=r"a\.pdf is encrypted"):
        read(saved(document), "a.pdf")


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=60)
@given(st.lists(_JSON, max_size=5), st.sampled_from([None, 2]), st.integers(1, 40), st.data())
def test_streamed_json_is_the_same_wherever_its_blocks_end_and_never_whole_when_cut(
    values, indent, block, data
):
    text = json.dumps(values, indent=indent)
    cut = text[: data.draw(st.integers(1, len(text) - 1))]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_cursor, "_BLOCK", block)
        assert list(json_cursor.Cursor("a", io.StringIO(text)).items()) == values
        with pytest.raises(InvalidInputError, match=f"line {cut.count(chr(10)) + 1},"):
            list(json_cursor.Cursor("a", io.StringIO(cut)).items())


def test_a_record_past_the_limit_is_refused_without_being_read_to_its_end(monkeypatch):
    monkeypatch.setattr(json_cursor, "LONGEST_RECORD", 1000)
    stream = io.StringIO(f'[\n"{"x" * 100_000}"]')

    with pytest.raises(InvalidInputError, match="over 1,000 characters, at line 2"):
        list(json_cursor.Cursor("a", stream).items())
    assert stream.tell() < 2000


def test_a_broken_line_is_only_skipped_even_after_a_very_long_first_one():
    assert len(read(jsonl(said("word " * 30_000)) + "{broken}\n" + jsonl(said()))) == 2


PICTURE = "data:image/png;base64," + "iVBORw0K+/" * 500


@pytest.mark.parametrize(
    ("content", "name", "expected"),
    [
        (f"The plot: ![a map]({PICTURE})", "a.md", "The plot: a map"),
        (f"![a map]({PICTURE[:99]}\n{PICTURE[99:]})", "a.md", "a map"),
        (f"The plot.\n\n[image1]: <{PICTURE}>\n", "a.md", "The plot."),
        (f'The plot. <img src="{PICTURE}">', "a.txt", 'The plot. <img src="">'),
        ({"role": "user", "content": f"The plot: ![a map]({PICTURE})"}, "a.json", "The plot: a map"),
    ],
    ids=["inline", "wrapped", "reference", "tag", "message"],
)
def test_an_embedded_image_is_left_out_with_a_note(content, name, expected):
    reading = read(content, name)

    assert texts(reading) == [expected]
    assert "data: URIs are left out" in next(iter(reading.notes)).text
