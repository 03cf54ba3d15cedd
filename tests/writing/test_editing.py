"""Editing one memory, and what its detail says of it."""

import html
import re
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as some
from markupsafe import Markup

from memory import Factuality, Kind, MemloupeError
from memory.analysis.similar import closest
from memory.core.record import Sensitivity
from memory.lifecycle.cards.summarize import plan_summarize
from memory.lifecycle.forgetting.extend import plan_extend
from memory.services import Services
from memory.store.memories.browsing import Criteria
from memory.store.memories.provenance import Provenance
from memory.ui.memories import expiry
from memory.ui.memories.history import text_diff
from memory.writing.edits import ConflictError, Edit, plan_edit, plan_trash
from tests.conftest import START
from tests.store.records import DAY, put, record

VAULT = "The vault code is 4471."


@pytest.fixture
def opened(engine, scope):
    return engine.get(engine.remember(VAULT, scope=scope, tier="work").memory_id, scope=scope)


@pytest.fixture
def save(workspace, scope, opened):
    def run(**fields):
        workspace.run(partial(plan_edit, memory_id=opened.id, edit=Edit(**fields), opened=opened), scope)
        return Services(workspace).memories.get(opened.id, scope)

    return run


@pytest.fixture
def provenance(workspace, scope):
    def ask(question):
        with workspace.store.read_logs() as tx:
            return question(Provenance(tx.connection, scope, workspace.clock.now()))

    return ask


@pytest.mark.parametrize("theirs", [{"text": "The code is 9902."}, {"tags": "safe"}, {"pinned": True}, None])
def test_the_second_of_two_editors_gets_a_conflict(engine, workspace, scope, opened, save, theirs):
    if theirs:
        engine.update(opened.id, scope=scope, **theirs)
    else:
        workspace.run(partial(plan_trash, memory_id=opened.id), scope)
    as_they_left_it = engine.get(opened.id, scope=scope)

    with pytest.raises(ConflictError) as conflict:
        save(text="The code is 1234.")

    assert conflict.value.current == as_they_left_it == engine.get(opened.id, scope=scope)


def test_a_citation_meanwhile_is_no_conflict_and_is_kept(engine, scope, clock, save):
    clock.advance(DAY)
    engine.ask("What is the vault code?", scope=scope)

    edited = save(text="The vault code is 1234.")

    assert (edited.text, edited.references) == ("The vault code is 1234.", 1)


def test_fields_are_set_and_what_follows_from_them(save):
    edited = save(kind=Kind.PLAN, done=True, sensitivity=Sensitivity.HIGH, speaker=" Ann ", confidence=0.0)

    assert (edited.done, edited.source.speaker, edited.confidence) == (True, "Ann", 0.0)
    assert edited.expires_at == START + DAY


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"kind": Kind.SUMMARY}, "summarize job"),
        ({"kind": Kind.FACT, "factuality": Factuality.GENERATED}, "never a fact"),
        ({"confidence": 2}, "from 0 to 1"),
        ({"text": " "}, "empty"),
    ],
)
def test_an_edit_that_breaks_a_rule_is_refused(save, fields, problem):
    with pytest.raises(MemloupeError, match=problem):
        save(**fields)


def test_words_that_turn_out_to_be_a_models_leave_their_card(engine, workspace, scope, save):
    workspace.run(partial(plan_summarize, expire=False), scope)
    assert engine.find(scope=scope, kinds="summary")

    save(kind=Kind.NOTE, factuality=Factuality.GENERATED)

    assert not engine.recall("What is the vault code?", scope=scope).evidence


def test_the_turns_that_stated_retrieved_and_cited_a_memory_are_found(engine, scope, clock, provenance):
    stating = engine.ask("My dog is called Bori.", scope=scope)
    memory = engine.get(stating.written[0].memory_id, scope=scope)
    asking = engine.ask("What is my dog called?", scope=scope)
    clock.advance(DAY)
    recall = engine.recall("dog", scope=scope)
    engine.recall("dog", scope=scope, kinds="plan")  # It is a candidate there, but not evidence.

    uses = provenance(lambda p: p.uses(memory, 10))

    assert [(use.trace_id, use.turn_id, use.cited) for use in uses[:2]] == [
        (recall.id, None, False),
        (asking.trace.id, asking.id, True),
    ]
    assert provenance(lambda p: p.stated_in(memory)).turn_id == stating.id


def test_an_expiry_is_put_down_to_the_rule_or_the_hand_that_set_it(engine, workspace, scope, clock):
    def why(id_):
        memory, policy = engine.get(id_, scope=scope), workspace.store.policy()
        set_by = partial(Services(workspace).browsing.expiry_set_by, memory, scope)
        return " ".join(expiry.explain(memory, set_by, policy, clock.now()))

    def remember(text, **options):
        return engine.remember(text, scope=scope, **options).memory_id

    cited, extended = remember(VAULT, tier="work"), remember("The lift takes 8 people.", tier="work")
    expected = {
        remember("I am allergic to peanuts."): "The long tier lasts 90 d, from when it was stored.",
        remember("The door is blue.", ttl=5 * DAY): "given a lifetime of 5 d",
        remember("The roof is red.", tier="long", sensitivity="high"): "caps its life at 24 h. The next GC",
        remember("The launch is on 20 March.", tier="work"): "past its event on 20 Mar 2026",
        remember("The gate is green.", pinned=True): "It is pinned.",
        cited: "from when it was last cited",
        extended: "set by “Edit” on 3 Mar 2026",
    }
    clock.advance(DAY)
    engine.ask("What is the vault code?", scope=scope)
    workspace.run(partial(plan_extend, memory_ids=[extended], by=7 * DAY), scope)

    for id_, reason in expected.items():
        assert reason in why(id_)


def test_a_search_by_meaning_reaches_past_the_many_that_a_filter_removes(workspace, scope):
    near, far = workspace.models.embedder().embed(["A dog barks.", "Taxes are due."])
    wanted = record("Taxes", tags=("money",))
    put(workspace.store, wanted, *(record("Dog") for _ in range(450)), vectors={"Dog": near, "Taxes": far})
    parts = workspace.store, workspace.index, scope, START

    assert list(closest(near, Criteria(tags=("money",)), *parts, limit=5)) == [wanted.id]
    assert wanted.id not in closest(near, Criteria(), *parts, limit=5)


@given(some.text("ab <&\n한"), some.text("ab <&\n한"))
def test_a_diff_holds_both_texts_as_typed(old, new):
    drawn = Markup("").join(text_diff(old, new))

    def without(name):
        return html.unescape(re.sub(f"<{name}[^<]*</{name}>|<[^>]*>", "", drawn))

    assert (without("ins"), without("del")) == (old, new)
