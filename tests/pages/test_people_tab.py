from datetime import UTC, datetime

from memory import Engine

PEOPLE = "memories?workspace=own&show=People+and+things"


def test_a_name_is_opened_from_the_graph_merged_separated_and_followed_to_a_memory(visit, folder):
    with Engine.open(folder) as engine:
        for month, city in ((1, "Ghent"), (3, "Porto")):
            when = datetime(2025, month, 5, 12, tzinfo=UTC)
            engine.remember(f"My sister Lily lives in {city}.", key="her home", occurred_at=when, pinned=True)
        engine.remember("Lily plays the oboe.", pinned=True)
        engine.remember("I owe Lil for the tickets.", speaker="<img src=x> ![a](b)", pinned=True)
    tab = visit("memories?workspace=own")
    tab.open_tab("People and things")

    assert tab.texts(".name-row") == ["Lily3", "<img src=x> ![a](b)1", "Ghent1", "Lil1", "Porto1"]
    assert len(tab.all(".name-graph path")) == 3
    assert len({node["style"].rpartition(";")[0] for node in tab.all(".name-node")}) == 5
    tab.click(tab.one(".name-node"))
    assert tab.texts(".period") == ["5 Jan 2025 to 5 Mar 2025", "since 5 Mar 2025"]
    assert tab.texts(".line-of-time .typed")[::2] == [
        "Lily plays the oboe.",
        "My sister Lily lives in Ghent.",
    ]

    tab.press("Merge…")
    tab.choose("The other name", "Lil")
    tab.press("Merge", "dialog")
    assert "Merged “Lil” into “Lily”." in tab.notices
    assert "I owe Lil" in tab.text(".line-of-time")
    tab.press("Separate")
    assert "I owe Lil" not in tab.text(".line-of-time")
    tab.press("Undo")
    assert tab.texts(".name-row")[0] == "Lily4"

    tab.click(tab.one(".held"))
    assert tab.text(".memory-text") == "My sister Lily lives in Ghent."


def test_with_no_names_or_an_unknown_one_the_tab_says_so(visit):
    assert "No names yet" in visit(PEOPLE).text()
    assert "No live or replaced memory has that name." in visit(f"{PEOPLE}&name=nobody%00").text()
