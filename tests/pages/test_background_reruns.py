"""Work that ends in the background redraws the page, and never at the cost of a click."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from memory import Engine
from memory.services.runtime import runtime
from memory.workspace import Workspace

NOTES = {"notes.md": b"# Bees\n\nThe hive has 9 frames."}


def let_the_work_end():
    """With no timer fired, so that the page has yet to learn of it."""
    runtime().workers.shutdown()


@contextmanager
def hold_the_work(folder):
    """An import cannot end while another writer has the store."""
    with Workspace.open(folder) as workspace, workspace.store.write():
        yield


def test_a_click_just_after_an_import_has_ended_is_carried_out(visit, folder):
    tab = visit("?workspace=own")
    with hold_the_work(folder):
        tab.upload(NOTES)
    let_the_work_end()
    assert tab.all("progress")

    tab.press("Run GC")

    assert "Nothing has expired" in tab.text("dialog")
    assert "notes.md: 1 stored" in tab.notices


def test_an_import_that_ends_behind_a_dialog_leaves_it_open(visit, folder):
    tab = visit("?workspace=own")
    with hold_the_work(folder):
        tab.upload(NOTES)
        tab.press("Run GC")
    let_the_work_end()

    tab.tick()

    assert tab.all("dialog")
    tab.dismiss_dialog()
    assert "notes.md: 1 stored" in tab.notices


def test_a_dialog_opened_while_an_answer_is_on_its_way_stays_open(visit):
    tab = visit("?workspace=own")

    # A click stops the run that follows the answer, and the next run has both in hand.
    tab.widget("Tell me something").set_value("I own a kayak")
    tab.press("Run GC")

    assert "Nothing has expired" in tab.text("dialog")
    tab.dismiss_dialog()
    assert (tab.figure("live"), len(tab.replies)) == ("1", 1)


def test_a_drag_counts_though_the_timeline_has_changed_since_it_was_drawn(visit, folder):
    now, day = datetime.now(UTC), timedelta(days=1)
    with Engine.open(folder) as engine:
        engine.remember("The blue crate holds the winter bulbs", ttl=2 * day)
        tab = visit("lifecycle")
        engine.remember("The ferry leaves from pier 2", ttl=9 * day)

    tab.drag(".st-key-timeline", now + day, now + 3 * day)

    tab.press("Pin 1")
    assert "Pinned 1 memory" in tab.notices
