"""The index holds the current text, under one embedder, even when that embedder comes late."""

import pytest

from memory import Engine, MemloupeError
from memory.models.registry import Models
from memory.store.database.store import Store
from memory.workspace import Workspace
from memory.writing.edits import plan_trash
from tests.store.records import texts


def test_edited_or_forgotten_text_is_gone_from_a_repeated_query(engine, workspace, scope):
    def recalled():
        return texts(engine.recall("Where is the spare key?", scope=scope).evidence)

    key = engine.remember("The spare key is under the flowerpot.", scope=scope).memory_id
    assert recalled() == ["The spare key is under the flowerpot."]

    edit = engine.update(key, scope=scope, text="The spare key is in the garage.")
    assert recalled() == ["The spare key is in the garage."]
    assert not any(candidate.keyword for candidate in engine.recall("flowerpot", scope=scope).candidates)

    engine.undo(edit.id, scope=scope)
    assert recalled() == ["The spare key is under the flowerpot."]

    workspace.run(lambda *arguments: plan_trash(*arguments, memory_id=key), scope)
    assert recalled() == []


@pytest.mark.parametrize(("preset", "name"), [("local", "multilingual-MiniLM"), ("openai", "text-embedding")])
def test_another_embedder_is_refused_by_name(workspace, folder, preset, name):
    remedy = f"memloupe reembed --models {preset}"
    with pytest.raises(MemloupeError, match=f"all-MiniLM-L6-v2.*{name}.*{remedy}"):
        Engine.open(folder, models=preset)

    with Workspace.open(folder) as reopened:
        assert reopened.models.choice.preset == "light"


def test_reembedding_changes_every_vector_and_stops_a_process_with_the_old_embedder(
    endpoint, engine, folder, clock, scope
):
    engine.remember("My dog is called Bori.", scope=scope)
    engine.recall("dog", scope=scope)

    with Workspace.open(folder, clock=clock, preset="openai", reembed=True) as changed:
        with pytest.raises(MemloupeError, match=r"re-embedded with text-embedding.*Restart"):
            engine.remember("My cat is called Nabi.", scope=scope)
        with pytest.raises(MemloupeError, match="re-embedded"):
            engine.recall("dog", scope=scope)
        engine.close()  # The next search takes over its index, with vectors of the old size.

        [bori] = Engine(changed).recall("Bori, my dog is called", scope=scope, rerank=False).candidates
        assert bori.dense.score == pytest.approx(1)  # The stand-in ignores the order of words.


def test_a_memory_written_with_no_embedder_is_found_by_keyword_and_embedded_later(
    engine, workspace, folder, clock, scope
):
    models = Models.off(workspace.models.choice)
    with Engine(Workspace(folder, Store.in_folder(folder), models, clock)) as offline:
        written = offline.remember("My dog is called Bori.", scope=scope)
        trace = offline.recall("Bori", scope=scope)
    assert [(c.memory_id, c.dense) for c in trace.candidates] == [(written.memory_id, None)]
    assert "keyword only" in trace.degraded[0]

    trace = engine.recall("puppy", scope=scope)

    assert trace.candidates[0].dense
    assert not trace.degraded
