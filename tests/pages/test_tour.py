def test_each_step_of_the_tour_really_runs(demo, visit):
    tab, tour = visit(), ".st-key-tour"
    live = int(tab.figure("live"))

    def replies():
        return [reply.get_text() for reply in tab.replies]

    tab.press("Take the tour")
    tab.press("Ask", tour)
    assert "behind the penguin pool" in replies()[-1]
    tab.press("See the evidence", tour)
    assert "behind the penguin pool" in tab.text(".st-key-results")
    tab.press("Move the clock", tour)
    assert int(tab.figure("live")) < live
    tab.press("Ask again", tour)
    assert ["penguin pool" in reply for reply in replies()] == [True, False]
    tab.press("Ask why not", tour)
    assert "Expired" in tab.text(".st-key-why-not")
    tab.press("Restore it and ask", tour)
    assert ["behind the penguin pool" in reply for reply in replies()] == [True, False, True]

    tab.press("Preview a summary", tour)
    tab.confirm()
    assert "card" in tab.notices
    expired = tab.figure("expired")
    tab.press("Preview GC", tour)
    tab.confirm()
    assert tab.figure("expired") == "0"
    tab.press("Undo the GC", tour)
    assert "Undone" in tab.notices
    assert tab.figure("expired") == expired
    tab.press("Close", tour)
    assert not tab.all(tour)
