import csv
import json
from dataclasses import replace

import pytest

from memory import Engine, MemloupeError, Scope, Status
from memory.core.draft import Draft
from memory.services import Services
from memory.store.memories.provenance import Provenance
from memory.workspace import Workspace
from tests.importing.samples import counts
from tests.store.records import DAY, contents


@pytest.fixture
def lived_in(engine, workspace, clock, scope):
    """Every status, each kind of link, a card, a history with an undo in it, and a rejected proposal."""

    def remember(text, **options):
        clock.advance(DAY / 100)
        return engine.remember(text, **{"scope": scope} | options).memory_id

    remember("The night build broke on the linker step.", tier="short", importance=0.9)
    clock.advance(DAY)
    engine.apply(engine.plan("gc", scope=scope), scope=scope)
    remember("The kettle is descaled.", ttl=DAY / 1000)
    for region in ("Frankfurt", "Dublin"):
        remember(f"The region is {region}.", key="region", scope=replace(scope, task="launch", agent="bot"))
    edited = remember("부산 출장은 3월 14일이다\u2028$5 ~ $10 <b>", tags=["trip"], pinned=True)
    engine.update(edited, scope=scope, text="부산 출장은 3월 15일이다")
    engine.undo(engine.update(edited, scope=scope, importance=0.1).id, scope=scope)
    for said in ("I live in Lisbon", "I moved to Porto last week"):
        clock.advance(DAY / 100)
        engine.ask(said, scope=scope)
    assert workspace.review.scan()
    workspace.review.reject(workspace.review.inbox(scope).proposals, scope)
    braga = Draft(text="I moved to Braga yesterday", corrects=remember("I am staying in Faro"))
    workspace.writer.remember(braga, scope)
    remember("If I lived in Oslo I would ski to work")
    workspace.writer.remember(Draft(text="She turns six in May", wordings=("Ada turns six in May.",)), scope)
    engine.ask("What broke the night build?", scope=scope)
    return edited


def exported(engine, scope, path):
    """The lines of an export. A version is the number of a change in one store, so it is left out."""
    engine.export(path, scope=scope)

    def unnumbered(fields):
        return {key: value for key, value in fields.items() if not key.startswith("version")}

    return [json.loads(line, object_hook=unnumbered) for line in path.read_text().splitlines()]


def history(workspace, scope, memory_id):
    with workspace.store.read() as tx:
        revisions = Provenance(tx.connection, scope, workspace.clock.now()).revisions(
            Services(workspace).memories.get(memory_id, scope)
        )
        return [(r.at, r.is_undo, r.before and (r.job, r.before.text), r.after.importance) for r in revisions]


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_an_export_goes_back_in_with_nothing_lost(
    lived_in, engine, workspace, scope, clock, tmp_path, database, request
):
    file = tmp_path / "all.jsonl"
    before = exported(engine, scope, file)
    lines = before[1:]
    assert {line["status"] for line in lines} == {"live", "expired", "superseded", "trashed"}
    assert {line["stance"] for line in lines} == {"stated", "supposed"}
    for field in (
        "card",
        "wordings",
        "derived_from",
        "supersedes",
        "conflicts_with",
        "history",
        "rejections",
        "summarised",
    ):
        assert any(line[field] for line in lines), field
    if database == "postgresql":
        request.getfixturevalue("on_postgres")

    with Workspace.open(tmp_path / "other", clock=clock, preset="light") as there:
        other = Engine(there)
        assert (there.store.file is None) == (database == "postgresql")
        report = other.import_file(file, scope=scope)

        assert (report.format, counts(report)) == ("memloupe", (len(lines), 0, 0, 0))
        assert exported(other, scope, tmp_path / "again.jsonl") == before
        assert history(there, scope, lived_in) == history(workspace, scope, lived_in)
        assert lived_in in [item.memory_id for item in other.recall("부산 출장", scope=scope).evidence]
        assert counts(other.import_file(file, scope=scope)) == (0, len(lines), 0, 0)

        assert other.undo(report.receipt_id, scope=scope).skipped == ()
        assert contents(there.store) == [[], [], []]
        other.import_file(file, scope=scope)
        assert exported(other, scope, tmp_path / "again.jsonl") == before


def test_a_copy_for_another_user_gets_ids_of_its_own_and_keeps_its_links(lived_in, engine, scope, tmp_path):
    file, sam = tmp_path / "all.jsonl", Scope(user="sam")
    before = exported(engine, scope, file)

    first, second = (engine.import_file(file, scope=sam) for _ in range(2))

    copies = {memory.id: memory for memory in engine.find(scope=sam, statuses=list(Status))}
    links = {link for m in copies.values() for link in (*m.supersedes, *m.derived_from, *m.conflicts_with)}
    assert (first.stored, second.stored, lived_in in copies) == (len(before) - 1, 0, False)
    assert set() < links <= copies.keys()
    assert exported(engine, scope, file) == before


class TestAnEditedExport:
    @pytest.fixture
    def lines(self, engine, scope, tmp_path):
        engine.remember("The region is Dublin.", key="region", scope=scope)
        engine.remember("The vet is on Elm Street.", scope=scope)
        lines = exported(engine, scope, tmp_path / "all.jsonl")
        engine.erase(scope=scope, everything=True)
        return lines

    @staticmethod
    def jsonl(*lines):
        return "\n".join(map(json.dumps, lines))

    def test_cut_between_two_lines_or_from_a_later_release_it_writes_nothing(self, lines, bring, workspace):
        with pytest.raises(MemloupeError, match="cut off after 1 record: its first line counts 2"):
            bring(self.jsonl(*lines[:2]))
        with pytest.raises(MemloupeError, match="Upgrade Memloupe"):
            bring(self.jsonl(lines[0] | {"memloupe_export": 2}, *lines[1:]))
        assert contents(workspace.store) == [[], [], []]

    def test_a_line_that_no_write_could_have_left_is_skipped(self, lines, bring):
        faults = [
            {"importance": 7},
            {"quality": -1},
            {"tier": "forever"},
            {"stance": "sung"},
            {"wordings": "one"},
            {"wordings": ["word"] * 1001},
            {"id": "a\x00"},
            {"text": " "},
            {"kind": "summary"},
            {"references": 2**70},
            {"expires_at": "9999-01-01T00:00:00Z"},
            {"occurred_at": None},
            {"scope": {"task": ""}},
        ]
        report = bring(self.jsonl(*lines, *(lines[2] | {"id": "new"} | fault for fault in faults)))
        assert counts(report) == (2, 0, 0, len(faults))

    def test_one_from_before_stances_and_wordings_imports_as_stated(self, lines, bring, engine, scope):
        earlier = [{k: v for k, v in line.items() if k not in ("stance", "wordings")} for line in lines]

        assert counts(bring(self.jsonl(*earlier))) == (2, 0, 0, 0)
        assert {(m.stance, m.wordings) for m in engine.find(scope=scope)} == {("stated", ())}

    def test_its_text_is_cleaned_and_masked_and_a_key_keeps_its_one_value(self, lines, bring, engine, scope):
        engine.remember("The region is Oslo.", key="region", scope=scope)
        lines[2] |= {"text": "Use\x00 sk-" + "a1B2" * 10, "stored_at": "2026-03-01T00:00:00"}
        lines[2]["wordings"] = [lines[2]["text"]]

        assert counts(bring(self.jsonl(*lines))) == (1, 0, 0, 1)
        assert {memory.text for memory in engine.find(scope=scope)} == {"The region is Oslo.", "Use [secret]"}
        assert engine.get(lines[2]["id"], scope=scope).wordings == ("Use [secret]",)


def test_a_csv_runs_no_formula_and_comes_back_as_it_was_typed(engine, clock, scope, tmp_path):
    typed = [
        "=1+1 is the sum",
        "+44 20 7946 0000 is mine",
        "-5 degrees at night",
        "@dana owns it",
        "'=kept' here",
    ]
    typed += ['A "quoted", split\n=line', "부산 출장은 3월 14일이다"]
    for text in typed:
        engine.remember(text, scope=scope, speaker="=cmd", tags=["@tag"], title="-title", tier="long")
    engine.remember("This one has expired.", scope=scope, ttl=DAY)
    file, sam = tmp_path / "all.csv", Scope(user="sam")
    clock.advance(2 * DAY)

    assert engine.export(file, scope=scope) == len(typed) + 1

    with file.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["text"] for row in rows][:-1] == [f"'{text}" for text in typed[:5]] + typed[5:]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    assert counts(engine.import_file(file, scope=sam)) == (len(typed), 0, 0, 1)
    assert {(m.text, m.source.speaker, m.tags) for m in engine.find(scope=sam)} == {
        (t, "=cmd", ("@tag",)) for t in typed
    }


def test_a_supposition_comes_back_from_a_csv_as_one(engine, scope, tmp_path):
    engine.remember("If I lived in Oslo I would ski to work", scope=scope)
    engine.export(tmp_path / "all.csv", scope=scope)

    engine.import_file(tmp_path / "all.csv")

    assert [memory.stance for memory in engine.find()] == ["supposed"]


def test_a_filter_exports_only_what_it_matches_and_a_failure_keeps_the_earlier_file(engine, scope, tmp_path):
    engine.remember("The vet is on Elm Street.", scope=scope, tags="pets")
    engine.remember("The rent is 900 euros.", scope=scope)
    engine.remember("Another user's pet.", scope=Scope(user="sam"), tags="pets")
    file = tmp_path / "pets.jsonl"

    assert engine.export(file, scope=scope, tags="pets") == 1
    written = file.read_bytes()
    engine.close()
    with pytest.raises(MemloupeError):
        engine.export(file, scope=scope)

    assert (file.read_bytes(), b"Elm Street" in written, list(tmp_path.glob(".*"))) == (written, True, [])
