import json
from datetime import timedelta

import pytest


def tell(engine, scope, *messages):
    for message in messages:
        engine.ask(message, scope=scope)


def listed(turn):
    return [quote.text for item in turn.trace.evidence for quote in item.quotes]


def test_what_do_you_know_lists_by_kind_and_date_and_renews_nothing(engine, clock, scope):
    tell(engine, scope, "I prefer window seats.", "I live in Lisbon.")
    clock.advance(timedelta(days=1))
    tell(engine, scope, "My dog is called Bori.")

    turn = engine.ask("What do you know about me?", scope=scope)

    assert turn.text.splitlines()[2:] == [
        "Facts",
        "• My dog is called Bori. (3 Mar 2026) [1]",
        "• I live in Lisbon. (2 Mar 2026) [2]",
        "",
        "Preferences",
        "• I prefer window seats. (2 Mar 2026) [3]",
    ]
    assert {memory.references for memory in engine.find(scope=scope)} == {0}


def test_decisions_are_listed_in_korean(engine, scope):
    tell(engine, scope, "나는 부산에 살아.", "DB는 PostgreSQL을 쓰기로 했어.")

    turn = engine.ask("우리 뭐 결정했지?", scope=scope)

    assert turn.text.splitlines()[2:] == ["결정", "• DB는 PostgreSQL을 쓰기로 했어. (2026년 3월 2일) [1]"]


@pytest.mark.parametrize(
    ("question", "heading"), [("What did we decide?", "Decisions"), ("우리 뭐 결정했지?", "결정")]
)
def test_decisions_that_survive_only_on_a_card_are_listed(engine, scope, tmp_path, question, heading):
    decisions = ["We decided to use PostgreSQL for billing.", "We decided to drop the Android app."]
    messages = [{"role": "user", "content": text} for text in (*decisions, "My sister Ana lives in Porto.")]
    (tmp_path / "chat.json").write_text(json.dumps(messages))
    engine.import_file(tmp_path / "chat.json", scope=scope)
    for job in ("summarize", "gc"):
        engine.apply(engine.plan(job, scope=scope), scope=scope)
    assert [memory.kind for memory in engine.find(scope=scope)] == ["summary"]

    turn = engine.ask(question, scope=scope)

    assert listed(turn) == decisions
    assert turn.text.splitlines()[2] == heading
    assert all(decision in turn.text for decision in decisions)


def test_a_card_does_not_repeat_what_is_still_there_in_the_original(engine, scope):
    decisions = ["We decided to use PostgreSQL for billing.", "We decided to drop the Android app."]
    first = engine.ask(decisions[0], scope=scope)
    engine.ask(decisions[1], scope=scope, conversation=first.conversation)
    assert engine.apply(engine.plan("summarize", scope=scope), scope=scope).created == 1

    answer = engine.ask("What did we decide?", scope=scope).text

    assert [answer.count(decision) for decision in decisions] == [1, 1]


@pytest.mark.parametrize("question", ["What did I tell you yesterday?", "내가 어제 뭐라고 했지?"])
def test_yesterday_lists_only_that_day(engine, clock, scope, question):
    for message in ("I live in Lisbon.", "I play the cello."):
        tell(engine, scope, message)
        clock.advance(timedelta(days=1))
    tell(engine, scope, "My dog is called Bori.")

    assert listed(engine.ask(question, scope=scope)) == ["I play the cello."]


@pytest.mark.parametrize("question", ["What's coming up?", "다가오는 일정 뭐 있어?"])
def test_what_is_coming_up_is_listed_soonest_first(engine, clock, scope, question):
    soon, later = "I have a dentist appointment on 10 March.", "I'm flying to Oslo on 20 March."
    tell(engine, scope, "I have a job interview tomorrow.", soon, later, "I live in Lisbon.")
    clock.advance(timedelta(days=4))

    assert listed(engine.ask(question, scope=scope)) == [soon, later]


def test_a_list_that_is_cut_short_says_so(engine, scope):
    for number in range(26):
        engine.remember(f"We decided to adopt proposal {number}.", scope=scope)

    turn = engine.ask("What did we decide?", scope=scope)

    assert len(listed(turn)) == 25
    assert turn.text.endswith("There is more. Ask about a topic to find it.")


def test_an_empty_overview_says_so(engine, scope):
    turn = engine.ask("What did we decide?", scope=scope)

    assert turn.verdict == "ask_user"
    assert turn.text.startswith("I have nothing like that in memory yet.")
