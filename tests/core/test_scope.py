import unicodedata
from dataclasses import replace

import pytest

from memory import Engine, MemloupeError, Scope
from memory.models.registry import PRESETS, Models
from memory.models.settings import load_settings
from memory.store.database.store import Store
from memory.workspace import Workspace
from tests.store.records import DAY, texts

LOOKALIKES = [
    *(Scope(user=user) for user in ("kim", "kim2", "KIM", "ki%", "k_m", "kim.a", "kim ", "kim' OR '1'='1")),
    Scope(tenant="kim"),
    Scope(tenant="a", user="b/c"),
    Scope(tenant="a/b", user="c"),
]


class _ByLength:
    name = "by length"

    def score(self, _query, passages):
        return [float(len(passage)) for passage in passages]


class _WithReranker(Models):
    def reranker(self):
        return _ByLength()


def test_users_with_lookalike_names_each_see_only_their_own(folder, clock):
    models = _WithReranker(PRESETS["light"], load_settings())
    with Engine(Workspace(folder, Store.in_folder(folder), models, clock)) as engine:
        secrets = {
            scope: engine.remember(f"My locker is number {100 + n}.", scope=scope).memory_id
            for n, scope in enumerate(LOOKALIKES)
        }
        for scope, own in [*secrets.items()] * 2:  # The second time round, whatever can be cached is.
            [candidate] = engine.recall("Which is my locker?", scope=scope, all_tasks=True).candidates
            assert candidate.memory_id == own
            assert all((candidate.dense, candidate.keyword, candidate.reranked))
            assert [memory.id for memory in engine.find(scope=scope)] == [own]
            assert engine.stats(scope=scope).live == 1
            for other in set(secrets.values()) - {own}:
                with pytest.raises(MemloupeError, match="No memory"):
                    engine.get(other, scope=scope)


@pytest.mark.parametrize("other", [{"user": "Mina"}, {"tenant": "globex"}])
def test_no_one_can_change_another_users_memory(engine, clock, scope, other):
    stranger = replace(scope, **other)
    id_ = engine.remember("My locker is number 7.", scope=scope, key="locker").memory_id
    receipt = engine.update(id_, scope=scope, ttl=DAY)
    clock.advance(DAY)
    before = engine.get(id_, scope=scope)

    for attempt in (
        lambda: engine.update(id_, scope=stranger, text="Mine now."),
        lambda: engine.remember("Mine now.", scope=stranger, supersedes=id_),
        lambda: engine.undo(receipt.id, scope=stranger),
    ):
        with pytest.raises(MemloupeError, match="has the id"):
            attempt()
    assert engine.remember("My locker is number 7.", scope=stranger, key="locker").outcome == "stored"
    assert not engine.plan("gc", scope=stranger)

    assert engine.get(id_, scope=scope) == before


def test_one_users_words_do_not_move_anothers_scores(engine, scope):
    def score():
        return engine.recall("locker", scope=scope).candidates[0].keyword.score

    engine.remember("My locker is number 7.", scope=scope)
    before = score()
    for n in range(5):
        engine.remember(f"Locker {n} is broken.", scope=replace(scope, user="omar"))

    assert score() == pytest.approx(before)


def test_a_recall_sees_its_own_task_and_agent_and_what_has_none(engine, scope):
    launch, audit, bot = (
        replace(scope, task="launch"),
        replace(scope, task="audit"),
        replace(scope, agent="bot"),
    )
    for name, where in {"shared": scope, "launch": launch, "audit": audit, "bot": bot}.items():
        engine.remember(f"{name} report", scope=where, kind="fact")
    engine.remember("preferred report", scope=audit, kind="preference")

    def seen(memories):
        return {text.split()[0] for text in texts(memories)} - {"shared", "preferred"}, len(memories)

    def recalled(where, **options):
        return seen(engine.recall("report", scope=where, **options).evidence)

    assert recalled(scope) == (set(), 2)
    assert recalled(launch) == ({"launch"}, 3)
    assert recalled(bot) == ({"bot"}, 3)
    assert recalled(launch, all_tasks=True) == ({"launch", "audit"}, 4)
    assert seen(engine.find(scope=scope)) == ({"launch", "audit", "bot"}, 5)
    assert seen(engine.find(scope=launch)) == ({"launch", "bot"}, 4)


def test_a_korean_name_is_one_user_however_it_is_encoded(engine):
    engine.remember("My locker is number 7.", scope=Scope(user="김민아"))
    assert engine.stats(scope=Scope(user=unicodedata.normalize("NFD", "김민아"))).live == 1
