from datetime import timedelta

import pytest

from memory import MemloupeError, Scope

DOG = "My dog is called Bori."
ABOUT_THE_DOG = "What is my dog called?"
PEANUTS = "Dana is allergic to peanuts, walnuts and sesame seeds."


@pytest.fixture
def answer(endpoint, engine, scope, set_gate):
    """The turn in which the model gives this reply, with this fact as evidence [1]."""
    set_gate(unsure=0, answer=0)

    def take_turn(fact, reply):
        engine.remember(fact, scope=scope)
        endpoint.reply(reply)
        return engine.ask(f"{fact.rstrip('.')}?", scope=scope)

    return take_turn


@pytest.mark.parametrize(
    ("fact", "reply"),
    [
        (DOG, "Your dog's name is Bori [1]."),
        (DOG, "Bori. [1]"),
        (DOG, "Yes, on 2 March 2026 you told me that your dog is called Bori [1]."),
        ("I have three children.", "You have 3 children [1]."),
        ("I don't eat meat.", "No, you do not eat meat [1]."),
        ("I live in Porto, not Lisbon.", "You live in Porto [1]."),
        ("I can't stand jazz.", "You cannot stand jazz [1]."),
        ("나는 부산에 살아.", "부산에 살고 계세요 [1]."),
        ("나는 부산에 살아.", "2026년 3월 2일에 부산에 산다고 하셨어요 [1]."),
        ("우리 강아지 이름은 보리야.", "강아지 이름은 보리예요 [1]."),
    ],
)
def test_a_faithful_sentence_is_supported_and_renews_its_memory(answer, engine, scope, fact, reply):
    turn = answer(fact, reply)

    assert [sentence.grounding for sentence in turn.sentences] == ["supported"]
    assert engine.get(turn.citations[0].memory_id, scope=scope).references == 1


@pytest.mark.parametrize(
    ("fact", "reply"),
    [
        (DOG, "Your dog is called Max [1]."),
        (DOG, "Your cat is called Bori [1]."),
        (DOG, "You enjoy sailing [1]."),
        (PEANUTS, "Omar is allergic to peanuts, walnuts and sesame seeds [1]."),
        ("I'm allergic to peanuts.", "You are allergic to shellfish [1]."),
        (
            "I have 3 young children at school.",
            "You have 2 young children at school [1].",
        ),  # Said on the 2nd.
        ("I have three young children at school.", "You have four young children at school [1]."),
        ("The weekly design review is on Monday.", "The weekly design review is on Friday [1]."),
        ("I live in Porto.", "You do not live in Porto [1]."),
        ("I don't eat meat.", "You eat meat [1]."),
        ("I live in Porto, not Lisbon.", "You live in Lisbon [1]."),
        ("우리 집 갈색 강아지 이름은 보리야.", "집 갈색 강아지 이름은 초코예요 [1]."),
        ("나는 고기를 안 먹어.", "고기를 먹어요 [1]."),
        ("나는 부산에 살아.", "부산에 살지 않아요 [1]."),
    ],
)
def test_an_unfaithful_sentence_is_unsupported_and_renews_nothing(answer, engine, scope, fact, reply):
    turn = answer(fact, reply)

    assert [sentence.grounding for sentence in turn.sentences] == ["unsupported"]
    assert engine.get(turn.citations[0].memory_id, scope=scope).references == 0


def test_each_sentence_is_judged_alone_and_a_number_that_names_nothing_is_flagged(answer):
    turn = answer(DOG, "Your dog is Bori. [1] He is a beagle. He likes the sea [9].")

    assert [sentence.grounding for sentence in turn.sentences] == ["supported", "uncited", "unsupported"]
    assert [(c.number, c.memory_id is None, c.supported) for c in turn.citations] == [
        (1, False, True),
        (9, True, False),
    ]


def test_a_memory_cited_beside_the_right_one_earns_nothing(answer, engine, scope):
    engine.remember("I play the cello.", scope=scope)

    turn = answer(DOG, "Your dog is called Bori [1, 2].")

    assert [citation.supported for citation in turn.citations] == [True, False]
    assert turn.citations[1].memory_id


def test_a_citation_in_small_talk_is_flagged(endpoint, engine, scope):
    endpoint.reply("Hello! You live in Rome [1].")

    assert [citation.memory_id for citation in engine.ask("Hi!", scope=scope).citations] == [None]


def test_a_claim_is_checked_across_languages(endpoint, multilingual, scope):
    multilingual.remember("I drink coffee every morning.", scope=scope)
    endpoint.reply(
        "매일 아침 커피를 드세요 [1]. 주말마다 등산을 가세요 [1]. 아침에 커피를 마시지 않아요 [1]."
    )

    turn = multilingual.ask("What do I drink every morning?", scope=scope)

    assert [sentence.grounding for sentence in turn.sentences] == ["supported", "unsupported", "unsupported"]


def test_a_supported_citation_restarts_the_lifetime(engine, clock, scope):
    memory_id = engine.remember(DOG, scope=scope, ttl=timedelta(days=2)).memory_id
    clock.advance(timedelta(days=1))

    engine.ask(ABOUT_THE_DOG, scope=scope)

    assert engine.get(memory_id, scope=scope).expires_at == clock.now() + timedelta(days=2)


def test_a_thumbs_up_counts_once_and_a_thumbs_down_not_at_all(engine, workspace, scope, chat_log):
    memory_id = engine.remember(DOG, scope=scope).memory_id
    turn = engine.ask(ABOUT_THE_DOG, scope=scope)

    seen = []
    for helpful in (False, True, None, True):
        workspace.agent.rate(turn.id, scope, helpful=helpful)
        seen.append((chat_log()[0].helpful, engine.get(memory_id, scope=scope).references))

    assert seen == [(False, 1), (True, 2), (None, 2), (True, 2)]
    with pytest.raises(MemloupeError, match="No turn has the id"):
        workspace.agent.rate(turn.id, Scope(tenant=scope.tenant, user="omar"), helpful=True)
