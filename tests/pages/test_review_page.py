from datetime import UTC, datetime, timedelta

from memory import Engine, ManualClock, Scope, Status
from memory.workspace import Workspace
from memory.writing.writer import renew
from tests.pages.tab import finish_background_work

MARKUP = "Perhaps <b>that</b> thing for $5 or $6, ![x](/x.png)"


def fill(folder):
    clock = ManualClock(datetime.now(UTC) - timedelta(days=40))
    with Workspace.open(folder, clock=clock, preset="light") as workspace:
        engine = Engine(workspace)
        with workspace.store.write() as tx:
            tx.settings.set_policy(tx.policy.changed(demotion_quality=0.5))
        engine.remember(MARKUP, tier="long")
        engine.remember("I live in Lisbon")
        clock.advance(timedelta(days=40))
        for text in ("I moved to Porto", "I prefer black coffee", "I like my coffee black"):
            engine.remember(text)
        for name, references in (("Heron", 3), ("Otter", 3), ("Stoat", 2)):
            written = engine.remember(f"There is a test server called {name}", tier="work")
            for _ in range(references):
                with workspace.store.write() as tx:
                    renew(tx, written.memory_ids, Scope(), clock.now())


def test_a_queue_is_cleared_singly_with_an_edit_and_in_bulk(visit, folder):
    fill(folder)
    tab, rows = visit("review?workspace=own"), '[class*="st-key-proposal-"]'

    finish_background_work(folder)
    tab.tick()  # The duplicates arrive with the scan.
    first, *_, last = tab.all(rows)
    assert len(tab.all(rows)) == 5
    assert "2 of 3 references" in tab.text('.near-miss:-soup-contains("Stoat")')
    assert MARKUP in last.get_text()
    assert [part.get_text() for part in first.select("del, ins")] == ["live in Lisbon", "moved to Porto"]

    tab.press("Reject", rows)
    assert tab.figure("updates") == "0"
    tab.press("Undo")
    assert tab.figure("update") == "1"
    tab.press("Accept", rows)
    assert "Replaced 1 older memory." in tab.notices

    tab.press("Edit", f'{rows}:-soup-contains("coffee")')
    tab.fill("The wording to keep", "I take my coffee black, no sugar")
    tab.press("Save and accept", "dialog")
    assert len(tab.all(rows)) == 3

    tab.fill("Type", "promotions")
    assert len(tab.all(rows)) == 2
    tab.fill("Select all", True)
    tab.press("Accept 2 selected")
    assert "Promoted 2 memories" in tab.notices

    tab.fill("Type", "all")
    assert len(tab.all(rows)) == 1
    tab.fill("Select all", True)
    tab.press("Reject 1 selected")
    finish_background_work(folder)
    tab.tick()
    assert "Nothing to review" in tab.texts(".heading")

    with Engine.open(folder) as engine:
        assert len(engine.find(statuses=Status.SUPERSEDED)) == 3
        assert sorted(memory.text for memory in engine.find(tiers="long") if not memory.card) == [
            "I moved to Porto",
            "I take my coffee black, no sugar",
            MARKUP,
            "There is a test server called Heron",
            "There is a test server called Otter",
        ]
