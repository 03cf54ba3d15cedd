"""Every filter, order and page of the listing, and a memory's past, on both databases."""

import random
from dataclasses import replace

from memory import Kind, Scope, Status, Tier
from memory.core.plan import Change, Job
from memory.core.record import Source
from memory.store.memories.browsing import Browsing, Criteria, Order, Trait
from memory.store.memories.provenance import Provenance
from memory.ui.memories.address import SORTS
from tests.conftest import START
from tests.store.records import DAY, MINA, put, record, write


def listed(store, order=None, *, scope=MINA, **criteria):
    with store.read() as tx:
        ids = Browsing(tx.connection, scope, START).ids(Criteria(**criteria), order or Order())
        found = tx.memories(scope, START).by_id(ids)
    return [found[id_].text for id_ in ids]


def test_words_are_found_as_typed_in_any_case_and_inside_korean_words(store):
    texts = ["결제가 실패했다", "100% of ERR_CONN", "1000 of ERRxCONN", "CAFÉ au lait", "au café, lait froid"]
    first, *_ = put(store, *map(record, texts))
    put(store, record("결제 100% café", scope=Scope(tenant="acme", user="omar")))
    expected = {
        "결제": texts[:1],
        "100%": texts[1:2],
        "err_conn": texts[1:2],
        "lait café": texts[3:],
        '"café au"': texts[3:4],
        "café -froid": texts[3:4],
        "'; DROP TABLE memories --": [],
        first.id: texts[:1],
    }

    assert {text: sorted(listed(store, text=text)) for text in expected} == {
        text: sorted(found) for text, found in expected.items()
    }


def test_each_trait_parts_the_memories_in_two(store):
    plain, summarised = record("plain"), record("summarised")
    having = {
        Trait.PINNED: record("pinned", expires_at=None),
        Trait.CITED: record("cited", references=2),
        Trait.TAGGED: record("tagged", tags=("a",)),
        Trait.IMPORTED: record("imported", source=Source(record="1")),
        Trait.IN_A_TASK: record("in a task", scope=replace(MINA, task="launch")),
        Trait.SUMMARISED: summarised,
        Trait.DONE: record("done", done=True),
        Trait.QUEUED: record("queued", queued_at=START),
        Trait.UPDATING: record("updating", conflicts_with=(plain.id,)),
        Trait.KOREAN: record("Deploy는 금요일"),
    }
    everything = put(store, plain, *having.values(), record("card", derived_from=(summarised.id,)))

    for trait in Trait:
        assert listed(store, traits={trait: True}) == [having[trait].text]
        assert len(listed(store, traits={trait: False})) == len(everything) - 1


def test_fields_ranges_and_statuses_combine_and_the_totals_agree(store):
    ann = {"source": Source(speaker="Ann"), "tags": ("trip", "2025")}
    put(
        store,
        record("wanted", **ann, importance=0.2, occurred_at=START - DAY, expires_at=None),
        record("expired", **ann, importance=0.2, occurred_at=START - DAY, expires_at=START),
        record("too new", **ann, importance=0.2),
        record("too important", **ann, importance=0.9, occurred_at=START - DAY),
        record("one tag", source=ann["source"], tags=("trip",), importance=0.2, occurred_at=START - DAY),
        record("nobody's", tags=ann["tags"], importance=0.2, occurred_at=START - DAY),
    )
    criteria = {
        "one_of": {"source_speaker": ("Ann", "Bo"), "kind": (Kind.FACT,)},
        "between": {"importance": (0.2, 0.5), "occurred_at": (None, START - DAY)},
        "tags": ("trip", "2025"),
    }

    assert listed(store, **criteria) == ["wanted"]
    assert listed(store, **criteria, status=Status.EXPIRED) == ["expired"]
    with store.read() as tx:
        browsing = Browsing(tx.connection, MINA, START)
        totals = browsing.totals(Criteria(**criteria))
        assert browsing.commonest("tags", 5) == ["trip", "2025"]
        assert browsing.commonest("source_speaker", 5) == ["Ann"]
        assert browsing.next_expiry() == START + 90 * DAY
    assert (totals[Status.LIVE], totals[Status.TRASHED], totals[None]) == ((1, 1, 1), (0, 0, 0), (2, 3, 1))


def test_in_any_order_the_pages_hold_each_memory_once_and_what_lacks_the_field_comes_last(store):
    chance = random.Random(5)
    stored = put(
        store,
        *(
            record(
                tier=chance.choice(list(Tier)),
                source=Source(speaker=chance.choice(["Ann", "Bo", None])),
                expires_at=chance.choice([None, START + DAY]),
            )
            for _ in range(25)
        ),
    )
    by_id = {memory.id: memory for memory in stored}

    with store.read() as tx:
        browsing = Browsing(tx.connection, MINA, START)

        def paged(order):
            pages = (browsing.ids(Criteria(), order, limit=10, offset=offset) for offset in (0, 10, 20))
            return [by_id[id_] for page in pages for id_ in page]

        for order in (Order(field.column, way) for field in SORTS.values() for way in (True, False)):
            assert sorted(memory.id for memory in paged(order)) == sorted(by_id)
        ranks = [memory.tier.rank for memory in paged(Order("tier", descending=False))]
        pins = [[memory.pinned for memory in paged(Order("expires_at", way))] for way in (True, False)]
    assert ranks == sorted(ranks)
    assert pins == [sorted(pins[0])] * 2


def test_a_memorys_versions_successor_and_surroundings_are_found(store):
    first, *_ = put(store, *(record(f"Message {n}", conversation="c", position=n) for n in range(5)))
    write(store, Change.edit(first, text="Corrected"), job=Job.EDIT)
    with store.read() as tx:
        edited = tx.memories(MINA, START).get(first.id)
    successor = Change.create(record("Newer", supersedes=(first.id,)))
    write(store, Change.retire(edited, Status.SUPERSEDED, START), successor, job=Job.SUPERSEDE)

    with store.read() as tx:
        provenance, now = Provenance(tx.connection, MINA, START), tx.memories(MINA, START).get(first.id)
        versions = [(r.job, r.before and r.before.text, r.after.text) for r in provenance.revisions(now)]
        assert [memory.text for memory in provenance.successors(now)] == ["Newer"]
        assert [memory.position for memory in provenance.around(now, 2)] == [0, 1, 2]
        assert (provenance.uses(now, 5), provenance.stated_in(now)) == ([], None)
    assert versions == [
        (Job.SUPERSEDE, "Corrected", "Corrected"),
        (Job.EDIT, "Message 0", "Corrected"),
        (Job.REMEMBER, None, "Message 0"),
    ]
