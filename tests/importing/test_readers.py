import json
from datetime import UTC, datetime

import pytest

from memory.core.draft import Draft
from memory.core.errors import InvalidInputError
from memory.core.record import Factuality, Kind, Source, SourceType, Tier
from memory.core.text import fingerprint
from memory.importing.reader import MAX_FILE_BYTES, read_bytes, read_file

KOREAN = "# 회의록\n\n출시는 3월 3일로 정했습니다.\n담당자는 민아입니다.\n"
ENGLISH = "# Notes\n\nZoë’s café charges €3 — “a bargain”.\nWe meet there on Monday.\n"


def read(content, name="chat.jsonl"):
    data = content if isinstance(content, bytes) else content.encode()
    return read_bytes(data, name=name, uri="upload:1", chunk_tokens=50)


def said(content="Hello", **fields):
    return {"role": "user", "content": content} | fields


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def texts(reading):
    return [draft.text for draft in reading.drafts]


def records(reading):
    return [draft.source.record for draft in reading.drafts]


def test_a_document_gives_one_quoted_draft_per_chunk(tmp_path):
    path = tmp_path / "guide.md"
    path.write_text("# Guide\nWelcome.\n## Install\nUse apt.")

    reading = read_file(path, chunk_tokens=50)

    assert reading.drafts[1] == Draft(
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
    (draft,) = read("# Not a heading", name).drafts

    assert (draft.text, draft.source.title) == ("# Not a heading", "notes")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(KOREAN, "utf-8-sig"), (KOREAN, "utf-16"), (KOREAN, "cp949"), (ENGLISH, "utf-16"), (ENGLISH, "cp1252")],
)
def test_a_file_saved_on_windows_reads_like_a_clean_one(text, encoding):
    assert read(text.replace("\n", "\r\n").encode(encoding), "a.md") == read(text, "a.md")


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

    first, elsewhere, last = reading.drafts
    assert (first.factuality, first.occurred_at, elsewhere.position) == (Factuality.OBSERVED, None, 0)
    assert last == Draft(
        text="One\u2028two",
        tier=Tier.LONG,
        factuality=Factuality.GENERATED,
        occurred_at=datetime(2024, 5, 1, 17, 30, tzinfo=UTC),
        conversation="chat.jsonl · a",
        position=1,
        source=Source(uri="upload:1", title="chat.jsonl", speaker="Bo", record=last.source.record),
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

    assert [len(name) for name in {draft.conversation for draft in reading.drafts}] == [200, 200]


@pytest.mark.parametrize(
    "time", ["2024-05-02T02:30:00+09:00", "2024-05-01 17:30", 1714584600.0, "1714584600", 1714584600000]
)
def test_times_are_read_as_utc(time):
    (draft,) = read(jsonl(said(timestamp=time))).drafts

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
        ("a.csv", "a,b\n1,2", "not supported"),
        ("a.json", '[\n{"role": "user",', "line 2, column 17"),
        ("a.json", "[]", "nothing to import"),
        ("a.jsonl", '{"text": "Hi"}', 'line 1: it has no "role"'),
    ],
)
def test_an_unusable_file_is_refused_by_name(name, content, cause):
    with pytest.raises(InvalidInputError, match=f"^{name} .*{cause}"):
        read(content, name)


def test_a_path_that_cannot_be_read_is_refused(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    causes = {
        "missing.md": "does not exist",
        ".": "folder",
        "huge.txt": "100 MB",
        "x" * 300: "cannot be read",
    }

    for name, cause in causes.items():
        with pytest.raises(InvalidInputError, match=cause):
            read_file(tmp_path / name, chunk_tokens=50)
