import asyncio
from datetime import timedelta

import pytest

from memory import MemloupeError, Scope
from memory.integrations.mem0 import watch
from memory.models.registry import PRESETS, Models
from memory.models.settings import load_settings
from memory.services import Services
from memory.services.values import Act, LogSearch
from tests.integrations.shop import ALICE, FAULTS, shop_memory

HERS = Scope(user="alice")
ALLERGY = "What is she allergic to?"


@pytest.fixture(scope="module")
def mem0():
    with shop_memory(Models(PRESETS["light"], load_settings()).embedder()) as memory:
        yield memory


@pytest.fixture
def watched(mem0, engine):
    return watch(mem0, engine)


@pytest.fixture
def services(workspace):
    return Services(workspace)


def logged(services):
    return services.watching.latest("mem0", HERS, limit=10)


@pytest.mark.parametrize(
    ("stage", "cause", "fix"),
    [
        (
            "filtered",
            "topic='food' leaves it out: the record has topic='health'",
            "filters={'user_id': 'alice'}",
        ),
        ("other_user", "another user, 'alice@shop.example'", "filters={'user_id': 'alice@shop.example'}"),
        ("cut_by_k", "top_k=2 cuts it off", "top_k="),
        ("never_stored", "holds 7 records for all its users", None),
    ],
)
def test_why_not_names_each_planted_fault_and_its_fix_works(watched, mem0, stage, cause, fix):
    query, arguments, words = FAULTS[stage]
    before = mem0.vector_store.list(top_k=100)

    answer = watched.why_not(query, words=words, **arguments)

    assert answer.stages == (stage,)
    assert cause in answer.explanation
    assert mem0.vector_store.list(top_k=100) == before
    if fix is None:
        assert answer.fix is None
    else:
        assert fix in answer.fix.description
        assert answer.record.id not in [row["id"] for row in mem0.search(query, **arguments)["results"]]
        assert (
            mem0.search(query, **answer.fix.arguments)["results"][answer.fix.rank - 1]["id"]
            == answer.record.id
        )


def test_several_faults_at_once_are_all_named_and_mended(watched, mem0):
    filters = {"user_id": "bob", "topic": "food", "agent_id": "planner"}

    answer = watched.why_not(ALLERGY, words="peanuts", filters=filters, threshold=0.99)

    assert answer.stages == ("other_user", "filtered", "filtered", "under_threshold")
    assert "peanuts" in mem0.search(ALLERGY, **answer.fix.arguments)["results"][0]["memory"]


def test_a_record_that_comes_back_has_no_fix_and_an_expired_one_names_the_option(watched, mem0):
    assert watched.why_not(ALLERGY, words="peanuts", filters=ALICE).stage == "returned"

    (added,) = mem0.add("Has a voucher", user_id="eve", expiration_date="2020-01-01", infer=False)["results"]
    answer = watched.why_not("Any voucher?", record_id=added["id"], filters={"user_id": "eve"})
    mem0.delete(added["id"])

    assert answer.stage == "filtered"
    assert answer.fix.description.startswith("Search with show_expired=True.")


def test_a_search_returns_what_mem0_does_and_is_logged_with_a_second_opinion(watched, mem0, services):
    found = watched.search(ALLERGY, filters=ALICE, threshold=0)

    assert found == mem0.search(ALLERGY, filters=ALICE, threshold=0)
    assert watched.get_all(filters=ALICE) == mem0.get_all(filters=ALICE)
    (search,) = logged(services)
    assert [(r.id, r.score) for r in search.records] == [(r["id"], r["score"]) for r in found["results"]]
    (event,) = services.activity.feed(tuple(Act), HERS, page=0).events
    assert (event.id, event.text, event.retriever) == (search.id, ALLERGY, "mem0")
    assert [row.query for row in services.traces.find(LogSearch("allergic"), HERS, limit=5)] == [ALLERGY]
    opinion = services.watching.second_opinion(search)
    assert opinion.places.keys() == {record.id for record in search.records}
    assert opinion.places[search.records[0].id].rank == 1


def test_their_records_never_become_ours(watched, services, engine):
    watched.search(ALLERGY, filters=ALICE)
    services.watching.second_opinion(logged(services)[0])

    assert not engine.recall("peanuts", scope=HERS).candidates
    assert not engine.find(scope=HERS)
    assert services.watching.get(logged(services)[0].id, Scope(user="bob")) is None


def test_their_error_is_theirs_and_ours_fails_nothing(watched, mem0, engine, services, caplog):
    with pytest.raises(ValueError, match="top_k"):
        watched.search(ALLERGY, filters=ALICE, top_k=-1)
    assert logged(services)[0].error == "ValueError"
    with pytest.raises(MemloupeError, match=r"mem0 failed when Memloupe asked it\. ValueError"):
        watched.why_not(ALLERGY, words="peanuts")

    engine.close()

    assert watched.search(ALLERGY, filters=ALICE) == mem0.search(ALLERGY, filters=ALICE)
    assert "A search of mem0 was not logged" in caplog.text


def test_an_async_memory_is_awaited_and_can_be_asked_inside_a_loop(mem0, engine, services):
    from mem0 import AsyncMemory  # Only now is its telemetry off.

    # On the same store, which Qdrant's local mode lets no second client open.
    twin = object.__new__(AsyncMemory)
    vars(twin).update(vars(mem0))

    async def app():
        watched = watch(twin, engine)
        return await watched.search(ALLERGY, filters=ALICE), watched.why_not(
            ALLERGY, words="van", filters=ALICE
        )

    found, answer = asyncio.run(app())

    assert logged(services)[0].records[0].id == found["results"][0]["id"]
    assert answer.stage == "other_user"


def test_the_log_is_kept_for_the_stated_time(watched, services, workspace, clock):
    watched.search(ALLERGY, filters=ALICE)
    clock.advance(timedelta(days=6))
    watched.search("Which seat?", filters=ALICE)

    clock.advance(timedelta(days=2))
    workspace.housekeeper.tidy()

    assert [search.call.query for search in logged(services)] == ["Which seat?"]


def test_erase_reaches_their_records(watched, services, engine, folder):
    watched.search("Any health problem?", filters=ALICE | {"topic": "health"}, threshold=0)
    watched.search("Which seat?", filters=ALICE, top_k=1)
    ours = engine.remember("Is allergic to peanuts", scope=HERS)

    assert engine.erase(ours.memory_id, scope=HERS).traces == 1
    assert [search.call.query for search in logged(services)] == ["Which seat?"]
    assert engine.erase(scope=HERS, everything=True).traces == 1
    kept = b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())
    assert b"peanuts" not in kept
    assert b"window seats" not in kept
