import pytest

from memory.core.check import Check
from memory.core.scope import Scope
from memory.core.watching import Call, Record
from memory.services.runtime import runtime
from memory.services.values import story
from tests.pages.tab import wait_until

pytestmark = pytest.mark.usefixtures("demo")


def test_the_demo_has_a_watched_retriever_whose_misses_are_explained(visit):
    tab = visit("activity?workspace=en")
    tab.follow("Trace", '[class*="st-key-event-"]:-soup-contains("purchasing-bot")')

    assert "Second opinion" in tab.notices
    assert len(tab.all("bidi_component .flow.watched .lane")) == 3
    tab.open_tab("Why not?")
    tab.press("Try “arrives on Thursday”")
    assert "The filter topic='orders' leaves it out" in tab.text(".cause")
    assert "filters={'user_id': 'wren'}" in tab.text(".fix")

    tab.fill("Query", "Who signs for the brine shrimp?")
    assert "not logged" in tab.notices
    tab.choose("Retriever", "Memloupe")
    assert not tab.all(".flow.watched")
    assert tab.all(".st-key-controls")


def test_one_click_goes_from_any_users_bad_turn_to_its_why_not(visit):
    tab = visit("quality?workspace=en&tab=Users")

    assert tab.figure("users") == "4"
    assert tab.texts("button.ranked-user > :first-child")[-1] == "theo"
    tab.click(tab.one('button.ranked-user:-soup-contains("imogen")'))
    assert set(tab.texts(".bad-turn > :first-child")) == {"imogen"}
    tab.click(tab.one('.bad-turn:-soup-contains("thumbs-down")'))

    assert tab.address.startswith("retrieval?")
    assert "user=imogen" in tab.address
    assert tab.widget("Query").value == "When is the octopus fed?"
    assert tab.all(".st-key-why-not")


def test_activity_can_cover_the_tenant(visit):
    tab = visit("activity?workspace=en&user=theo")
    assert "purchasing-bot" not in tab.text(".event")

    tab.widget("All users").set_value(True)
    tab.fill("Show", "Recalls")

    assert "purchasing-bot · user wren" in tab.text(".event")


def test_runs_are_kept_and_compared(visit):
    tab = visit("quality?workspace=en&tab=Runs")
    tab.press("Run all checks")
    tab.choose("Against", "Against purchasing-bot")
    tab.press("Run all checks")

    assert "against purchasing-bot" in tab.texts(".check-run")[1]
    assert "broken" in tab.texts(".compared")[0]

    tab.press("Suggest a policy")
    wait_until(lambda: tab.tick() or not tab.all("progress"))
    assert "needs at least 20 checks" in tab.notices


def test_a_search_for_a_policy_shows_its_progress_and_stops(visit):
    tab = visit("quality?workspace=en&tab=Runs")
    services = runtime().services("en")
    checks = [
        Check(question=f"Who is number {n}?", scope=story("en").scope, must_decline=True) for n in range(200)
    ]
    services.checks.save(checks, story("en").scope)
    tab.reload()

    tab.press("Suggest a policy")
    assert tab.all("progress")
    tab.press("Stop")
    wait_until(lambda: tab.tick() or not tab.all("progress"))

    assert "The search was stopped" in tab.notices


def test_a_retriever_that_cannot_be_called_is_explained_from_its_log_alone(visit):
    call, records = Call(query="Which seat?"), [Record("1", "Likes window seats")]
    runtime().services("own").watching.log("faq", call, records, Scope(), milliseconds=1)
    tab = visit("retrieval?workspace=own&tab=Why not?")

    tab.fill("Some words", "window")
    tab.press("Find out why")

    assert "Which seat?" in tab.text(".st-key-headline")
    assert "memloupe --watch" in tab.notices
    assert "It was returned at rank 1" in tab.notices
