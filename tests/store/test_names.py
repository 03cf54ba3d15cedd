"""People and things: the index of names, merges, and the values that changed."""

import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory import Engine, ManualClock, Scope
from memory.core.card import Card, CardItem, Section
from memory.core.errors import InvalidInputError
from memory.core.names import Aliases, NameMerge
from memory.core.plan import Change
from memory.core.record import Kind, Source, Status
from memory.models.registry import PRESETS, Models
from memory.services import Services
from memory.workspace import Workspace
from tests.conftest import START
from tests.released import writing as released
from tests.store.records import DAY, MINA, put, record, texts, write

NOW = START + 30 * DAY


@pytest.fixture
def workspace(store, folder):
    """On both databases, and with no model."""
    with Workspace(folder, store, Models.off(PRESETS["light"]), ManualClock(NOW)) as opened:
        yield opened


@pytest.fixture
def services(workspace):
    return Services(workspace)


def known(services, scope=MINA, search="", at=NOW):
    return {
        n.spelling: n.memories for n in services.names.directory(scope, at, search=search, limit=50).names
    }


def merge(services, name, into):
    return services.plans.apply(services.plans.merge_names(MINA, name=name, into=into), MINA)


def said(text, day, **values):
    return record(text, occurred_at=START + day * DAY, **values)


def periods(services, name):
    def day(moment):
        return moment and (moment - START).days

    facts = services.names.profile(name, MINA, NOW).history.facts
    return [[(v.memory.text, day(v.since), day(v.until), v.undecided) for v in fact] for fact in facts]


def test_names_come_from_words_speakers_and_wordings_and_follow_an_edit(workspace, services):
    _, moved, *_ = put(
        workspace.store,
        record("My sister Lily gets the gift."),
        record("Lily lives in Vancouver."),
        record("She plays the oboe.", wordings=("Lily plays the oboe.",)),
        record("Parcels take a week to Vancouver.", source=Source(speaker="LILY")),
    )
    assert {name.lower(): count for name, count in known(services).items()} == {"lily": 4, "vancouver": 2}
    assert known(services, search="parc") == {"Parcels": 1}
    assert known(services, search="%") == {}
    assert services.names.shared(["lily", "vancouver"], MINA, NOW) == {("lily", "vancouver"): 2}
    assert [n.spelling for n in services.names.profile("Vancouver", MINA, NOW).companions] == ["Lily"]

    edit = write(workspace.store, Change.edit(moved, text="Lily lives in Évora.", tags=("family",)))
    assert known(services) == {"Lily": 4, "Vancouver": 1, "Évora": 1}
    assert known(services, search="ÉV") == {"Évora": 1}
    services.plans.undo(edit, MINA)
    assert known(services) == {"Lily": 4, "Vancouver": 2}


def test_a_sentences_first_word_is_not_taken_for_a_part_of_a_known_name(workspace, services):
    put(workspace.store, record("Thank Omar for the lift. Don't be late."), record("Dana Whitfield paid."))
    put(workspace.store, record("I saw Omar and Whitfield.", scope=replace(MINA, user="other")))
    assert known(services) == {"Dana Whitfield": 1, "Thank Omar": 1}

    put(workspace.store, record("I rang Omar."))
    assert known(services) == {"Omar": 2, "Dana Whitfield": 1}


def test_only_the_scopes_live_and_replaced_memories_count(workspace, services):
    omar = replace(MINA, user="omar")
    put(
        workspace.store,
        record("We met in Ghent."),
        record("Rose bushes need pruning."),
        record("We met in Porto.", status=Status.TRASHED, retired_at=START),
        record("We met in Oslo.", expires_at=NOW + DAY),
        record("We met in Turin.", scope=replace(MINA, task="trip")),
    )
    for other in (omar, replace(MINA, tenant="other")):
        put(workspace.store, record("I took Rose to Ghent.", scope=other))
    merge(services, "Oslo", "Ghent")

    assert known(services) == {"Ghent": 2, "Turin": 1}
    assert known(services, replace(MINA, task="work"), at=NOW + 2 * DAY) == {"Ghent": 1}
    assert known(services, omar) == {"Ghent": 1, "Rose": 1}
    assert services.names.profile("Oslo", omar, NOW) is None
    first = services.names.directory(MINA, NOW, limit=1)
    assert (len(first.names), first.total) == (1, 2)


def test_a_card_keeps_its_names_known_and_connects_none(workspace, services):
    items = [
        CardItem(section=Section.FACTS, quote=quote, sources=("purged",), speaker=who, occurred_at=START)
        for quote, who in (("We met in Ghent.", None), ("The bill is paid.", "Dana"))
    ]
    card = Card.extractive(items, ())
    put(workspace.store, record(card.text, kind=Kind.SUMMARY, card=card))

    assert known(services) == {"Dana": 1, "Ghent": 1}
    assert services.names.shared(["dana", "ghent"], MINA, NOW) == {}


def test_a_merge_covers_later_memories_and_is_undone_from_the_journal(workspace, services):
    put(workspace.store, record("I rang Lil, or Lily."), record("I saw Lily in Ghent."))
    merge(services, "lil", "Lily")
    put(workspace.store, said("Lil has a cat.", 1))

    profile = services.names.profile("Lil", MINA, NOW)
    assert known(services) == {"Lily": 3, "Ghent": 1}
    assert [(m.name, m.into) for m in profile.merges] == [("Lil", "Lily")]
    assert texts(services.names.memories(profile.name, MINA, NOW, limit=1)) == ["Lil has a cat."]
    for name, into, why in (("Lily", "Lil", "already"), ("Lily", "Nobody\x00", "No memory names")):
        with pytest.raises(InvalidInputError, match=why):
            merge(services, name, into)

    (entry,) = services.plans.journal(MINA, jobs=["merge"], limit=5)
    services.plans.undo(entry.id, MINA)
    assert known(services) == {"Lil": 2, "Lily": 2, "Ghent": 1}


def test_a_merge_takes_no_room_in_a_briefings_background(workspace, services):
    put(workspace.store, record("I rang Lil, or Lily.", expires_at=None))
    merge(services, "Lil", "Lily")

    briefing = services.hooks.before_llm_call("Order me the satay", scope=MINA)

    assert texts(briefing.background) == ["I rang Lil, or Lily."]


def test_a_merge_survives_export_and_import(workspace, services, tmp_path):
    put(workspace.store, record("I rang Lil about the rent."), record("I saw Lily at the market."))
    merge(services, "Lil", "Lily")
    services.exporter.save(tmp_path / "all.jsonl", MINA)

    workspace.import_file(tmp_path / "all.jsonl", elsewhere := Scope(tenant="new", user="mina"))

    assert known(services, elsewhere) == {"Lily": 2}


@pytest.mark.parametrize("undone", [False, True])
def test_erasing_a_names_last_memory_takes_the_name_and_its_merges(workspace, services, undone):
    first, last, _ = put(
        workspace.store, record("I rang Zebedee."), record("Zebedee has a cat."), record("I saw Zeb today.")
    )
    receipt = merge(services, "Zeb", "Zebedee")
    engine = Engine(workspace)
    engine.erase(first.id, scope=MINA)
    assert known(services) == {"Zebedee": 2}
    if undone:
        services.plans.undo(receipt.id, MINA)

    engine.erase(last.id, scope=MINA)

    assert known(services) == {"Zeb": 1}
    with workspace.store.read() as tx:
        for table in ("memories", "labels", "changes"):
            assert "zebedee" not in str(tx.connection.exec_driver_sql(f"SELECT * FROM {table}").all()).lower()


def test_each_value_has_the_period_for_which_it_held(workspace, services):
    gone = {"status": Status.SUPERSEDED, "retired_at": START + 25 * DAY}
    lisbon = said("I live in Lisbon.", 0, **gone)
    twins = [said("I moved to Porto.", 5, supersedes=(lisbon.id,), **gone), said("Porto is home.", 8, **gone)]
    porto = said("I moved to Porto.", 8, supersedes=tuple(twin.id for twin in twins))
    oslo = said("I moved to Oslo.", 20, conflicts_with=(porto.id,))
    unrelated = said("The rent is 900.", 1, **gone)
    put(workspace.store, lisbon, *twins, porto, unrelated, said("It is 950.", 2, supersedes=(unrelated.id,)))
    (oslo,) = put(workspace.store, oslo)

    whole = [("I live in Lisbon.", 0, 5, False), (porto.text, 5, 20, True), (oslo.text, 20, None, False)]
    assert periods(services, "Lisbon") == periods(services, "Oslo") == [whole]

    write(workspace.store, Change.retire(oslo, Status.TRASHED, NOW))
    assert periods(services, "Lisbon") == [[whole[0], (porto.text, 5, None, False)]]


def test_an_older_store_gets_its_names_in_the_background(folder):
    shutil.copytree(released.HERE / "0002", folder)
    with Workspace.open(folder, clock=ManualClock(released.NOW)) as workspace:
        names = Services(workspace).names
        before = names.directory(released.MINA, released.NOW, limit=50)
        workspace.embedding.catch_up()
        after = names.directory(released.MINA, released.NOW, limit=50)

    assert (before.names, after.unread) == ([], 0)
    assert before.unread > 0
    assert "Porto" in [name.spelling for name in after.names]


@given(st.lists(st.tuples(*[st.sampled_from("abcdeF")] * 2), max_size=8))
def test_any_merges_leave_each_name_with_one_main_name(pairs):
    aliases = Aliases.of(NameMerge("id", *pair) for pair in pairs)

    for name, into in pairs:
        assert aliases.main_key(name) == aliases.main_key(into) == aliases.main_key(aliases.main_key(name))
        assert {name.lower(), into.lower()} <= aliases.keys_of(name)
