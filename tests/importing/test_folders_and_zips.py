from random import Random

import pytest

from memory import MemloupeError
from memory.importing import containers
from tests.importing.samples import as_bytes, counts, gpt_chat, gpt_message, read, read_at, texts, zipped
from tests.store.records import contents


def chat(text):
    return [gpt_chat(gpt_message("user", text), title=text)]


EXPORT = {
    "export/conversations-001.json": chat("I rent plot 9."),
    "export/conversations-000.json": chat("I keep bees."),
    "export/chat.html": "<p>The same again</p>",
    "export/user.json": {"role": "user", "content": "A phone number"},
    "export/shared_conversations.json": [],
    "__MACOSX/export/._conversations-000.json": b"\x00\x05",
}


def unpacked(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def test_every_part_of_an_export_is_read_and_nothing_beside_it(tmp_path):
    readings = (
        read(zipped(EXPORT), "download"),
        read(zipped({"inner.zip": zipped(EXPORT)}), "outer.zip"),
        read_at(unpacked(tmp_path, EXPORT)),
    )
    for reading in readings:
        assert (reading.format, texts(reading), reading.skips) == (
            "chatgpt",
            ["I keep bees.", "I rent plot 9."],
            [],
        )


def test_of_a_privacy_portal_export_only_the_chats_are_read_and_its_media_is_not_counted(
    monkeypatch, tmp_path
):
    monkeypatch.setattr(containers, "LARGEST_FILE", 10_000)
    chats = zipped(EXPORT | {"export/file-1.dat": Random(0).randbytes(50_000)})
    portal = {
        "User Online Activity/Conversations__ab12-chatgpt-0001.zip": chats,
        "User Online Activity/Files__ab12-files-0001.zip": zipped({"upload.txt": "An upload."}),
        "Financial/Invoices.csv": "Card,Amount\nVisa,20",
        "Contact Info/Phones.csv": "Name,Phone\nAda,555 0100",
        "report.html": "<p>Your data</p>",
    }
    folder = unpacked(tmp_path, portal)

    for reading in (read(zipped(portal), "a.zip"), read_at(folder), read_at(folder / "User Online Activity")):
        assert (reading.format, texts(reading)) == ("chatgpt", ["I keep bees.", "I rent plot 9."])
    with pytest.raises(MemloupeError, match="Unpacked"):
        read(zipped({"inner.zip": bytes(50_000)}), "a.zip")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped(EXPORT)[:300], r"a\.zip is cut off or damaged"),
        (
            zipped(EXPORT | {"export/conversations-001.json": as_bytes(chat("Cut"))[:150]}),
            r"conversations-001\.json is cut off .*line 1, column 1\d\d",
        ),
        (zipped({"b.zip": zipped({"c.zip": zipped(EXPORT)})}), "Unpack it first"),
    ],
    ids=["zip", "part", "nesting"],
)
def test_a_broken_export_writes_nothing(bring, workspace, content, cause):
    with pytest.raises(MemloupeError, match=cause):
        bring(content, "a.zip")
    assert contents(workspace.store) == [[], [], []]


@pytest.mark.parametrize(("limit", "cause"), [("LARGEST_FILE", "Unpacked"), ("MOST_FILES", "over 2 files")])
def test_a_zip_past_a_limit_is_refused_before_it_is_unpacked(monkeypatch, limit, cause):
    monkeypatch.setattr(containers, limit, 2)
    monkeypatch.delattr(containers, "read_by_format")
    with pytest.raises(MemloupeError, match=cause):
        read(zipped(EXPORT), "a.zip")


def test_a_folder_is_one_import_in_which_a_broken_file_stops_only_itself(engine, scope, tmp_path):
    files = {
        "rent.md": "The rent is 900 euros.",
        "deep/pets.csv": "text\nThe cat is called Bori",
        "cut.jsonl": '{"role": "user", "content": "I row on Sundays."}\n{"role": "us',
        "photo.jpg": b"\xff\xd8",
        ".git/HEAD.txt": "Hidden.",
    }
    folder = unpacked(tmp_path / "notes", files)

    report = engine.import_file(folder, scope=scope)
    assert (report.format, counts(report)) == ("mixed", (2, 0, 0, 2))
    assert [skip.where for skip in report.skips] == ["cut.jsonl", "photo.jpg"]

    (folder / "rent.md").write_text("The rent is 950 euros.")
    changed = engine.import_file(folder / "rent.md", scope=scope)
    assert [m.text for m in engine.find(scope=scope, statuses="superseded")] == [files["rent.md"]]

    for receipt_id in (changed.receipt_id, report.receipt_id):
        engine.undo(receipt_id, scope=scope)
    assert engine.stats(scope=scope).live == 0


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_a_korean_name_is_read_from_a_zip_that_does_not_say_how_it_is_spelled(encoding):
    spelled = "회의록".encode(encoding)
    content = zipped({f"{'x' * len(spelled)}.txt": "We ship in May."}).replace(b"x" * len(spelled), spelled)

    assert [record.draft.source.title for record in read(content, "a.zip").records] == ["회의록"]


def test_a_preview_says_what_a_changed_document_would_supersede(bring, engine, scope):
    bring("The rent is 900 euros.", "rent.md")

    assert bring("The rent is 950 euros.", "rent.md", dry_run=True).notes == (
        "This supersedes 1 chunk of an earlier version.",
    )
    assert [memory.text for memory in engine.find(scope=scope)] == ["The rent is 900 euros."]
