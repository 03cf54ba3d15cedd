"""Work that ends in the background redraws the page, and never at the cost of a click."""

from memory.services.runtime import runtime

NOTES = {"notes.md": b"# Bees\n\nThe hive has 9 frames."}


def let_the_work_end():
    """With no timer fired, so that the page has yet to learn of it."""
    runtime().workers.shutdown()


def hold_the_work():
    """An import or an answer cannot end while another writer has the store."""
    return runtime().workspace("own").store.write()


def test_a_click_just_after_an_import_has_ended_is_carried_out(visit):
    tab = visit("?workspace=own")
    with hold_the_work():
        tab.upload(NOTES)
    let_the_work_end()
    assert tab.all("progress")

    tab.press("Run GC")

    assert "Nothing has expired" in tab.text("dialog")
    assert "notes.md: 1 stored" in tab.notices


def test_an_import_that_ends_behind_a_dialog_leaves_it_open(visit):
    tab = visit("?workspace=own")
    with hold_the_work():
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
