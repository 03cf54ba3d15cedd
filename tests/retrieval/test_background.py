import json
from datetime import timedelta

import pytest

from memory import Scope
from memory.core.text import count_tokens
from memory.core.trace import Gate, Trace, Verdict
from memory.services import Services

ALLERGY = "I'm allergic to peanuts."
ORDER = "Order me the satay noodles"
HOBBIES = ("chess", "rowing", "pottery", "astronomy", "knitting", "archery", "cycling", "origami")


@pytest.fixture
def background_of(workspace, clock):
    def texts(request):
        trace = Trace(id="", scope=Scope(), at=clock.now(), query=request, gate=Gate(Verdict.ASK_USER, ""))
        return [item.text for item in workspace.retriever.with_background(trace, known=()).background]

    return texts


def test_an_agent_that_is_about_to_act_is_told_the_allergy_which_is_no_answer(engine, workspace):
    engine.remember(ALLERGY, importance=0.3)
    for hobby in HOBBIES:
        engine.remember(f"I have taught {hobby} at the community centre since 2011.", importance=0.5)
    briefing = engine.hooks.before_llm_call(ORDER, background_budget=70)

    assert (briefing.verdict, briefing.evidence) == ("use_tool", ())
    assert json.dumps({"background": ALLERGY}) in briefing.block
    assert 2 < len(briefing.background) < len(HOBBIES)
    assert count_tokens(briefing.block.split("<memory>\n")[1].removesuffix("</memory>")) <= 70
    assert Services(workspace).traces.get(briefing.trace.id, Scope()).background == briefing.background
    assert engine.hooks.before_llm_call(ORDER, background_budget=0).block == ""


def test_what_is_pinned_comes_first_and_only_lasting_words_of_the_user_follow(engine, clock, background_of):
    engine.remember(ALLERGY)
    engine.remember("Never spend over 40 euros.", pinned=True, shared=True)
    engine.remember("The canteen serves noodles.", shared=True)
    engine.remember("I am allergic to sesame.", speaker="Omar")
    engine.remember("The user may like noodles.", factuality="generated", tier="long", pinned=True)
    engine.remember("If I were vegan I would skip satay.", tier="long")
    engine.remember("I am hungry.", tier="short")
    engine.remember("I only eat rice.", scope=Scope(task="other"), kind="fact")
    engine.remember("I eat no pork.", ttl=timedelta(hours=1))
    clock.advance(timedelta(hours=2))

    assert background_of(ORDER) == ["Never spend over 40 euros.", ALLERGY]


def test_a_long_message_gives_its_nearest_sentence(engine, background_of):
    others = " ".join(f"I have taught {hobby} at the community centre since 2011." for hobby in HOBBIES)
    engine.remember(f"{others} {ALLERGY}", tier="long")

    assert background_of("Buy me a bag of nuts") == [ALLERGY]


def test_a_card_still_gives_what_has_expired(engine, clock, background_of):
    engine.remember(ALLERGY, importance=0.9)
    clock.advance(timedelta(days=91))
    engine.apply(engine.plan("gc"))

    assert [memory.kind for memory in engine.find()] == ["summary"]
    assert background_of(ORDER) == [ALLERGY]


def test_chat_gives_it_to_the_model(endpoint, engine):
    engine.remember(ALLERGY)
    endpoint.reply("Satay has peanuts.")

    turn = engine.ask(ORDER)

    assert [item.text for item in turn.trace.background] == [ALLERGY]
    assert ALLERGY in turn.prompt[-1].content


@pytest.mark.parametrize(("needs", "verdict"), [("fact", "answer"), ("decision", "search_more")])
def test_the_hook_takes_the_kind_that_is_needed_and_what_was_tried(engine, needs, verdict):
    question, goal = "Which port does the auth service use?", "Fix the login"
    engine.remember("The auth service uses port 7040.", kind="fact")
    first = engine.hooks.before_llm_call(goal, question, needs=needs)
    assert first.verdict == verdict

    again = engine.hooks.before_llm_call(goal, question, tried=[question, f"{question} {goal}"]).trace

    assert (again.query, again.rewordings) == (question, ())
    assert again.gate.reason.startswith("Searched again")
