from memory.ui.tour_words import TOUR_WORDS

TOUR = ".st-key-tour"


def test_each_step_of_the_tour_really_runs_and_its_story_holds(demo, visit):
    tab = visit()
    live = int(tab.figure("live"))

    def answered():
        return ["behind the penguin pool" in reply.get_text() for reply in tab.replies[1:]]

    tab.press("Take the tour")
    tab.press("Ask", TOUR)
    assert answered() == [True]
    tab.press("See the evidence", TOUR)
    assert "behind the penguin pool" in tab.text(".st-key-results")
    tab.press("Move the clock", TOUR)
    assert int(tab.figure("live")) < live
    tab.reload()
    tab.press("Ask again", TOUR)
    assert answered() == [True, False]
    tab.press("Ask why not", TOUR)
    assert "Expired" in tab.text(".st-key-why-not")
    tab.press("Restore it and ask", TOUR)
    assert answered() == [True, False, True]
    tab.press("Pin it", TOUR)

    tab.press("Summarize", TOUR)
    tab.dismiss_dialog()
    tab.press("Summarize", TOUR)
    tab.confirm()
    assert "card" in tab.notices
    expired = tab.figure("expired")
    tab.press("Run GC", TOUR)
    assert "penguin pool" not in tab.text("dialog dataframe")
    tab.confirm()
    assert tab.figure("expired") == "0"
    tab.press("Undo the GC", TOUR)
    assert "Undone" in tab.notices
    assert tab.figure("expired") == expired
    tab.press("Close", TOUR)
    assert not tab.all(TOUR)


def test_the_tour_has_the_same_steps_in_each_language():
    assert len({len(words.steps) for words in TOUR_WORDS.values()}) == 1
