"""The contract for reading memories."""

import random
from dataclasses import replace
from datetime import UTC, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memory import Factuality, Kind, MemloupeError, Scope, Status, Tier
from memory.core.card import Card, CardItem, Section
from memory.core.plan import Change
from memory.core.policy import Policy
from memory.core.record import Source, SourceType
from memory.core.text import fingerprint
from memory.core.trace import Fate, Filters
from memory.store.memories.candidates import Candidates, LazyMemories
from tests.conftest import START
from tests.store.records import DAY, MINA, put, record, texts, write

LAUNCH = replace(MINA, task="launch")
STRANGER = replace(MINA, user="MINA")
ANYTHING = Filters(factualities=())

words = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1, max_size=30)
names = st.lists(words, max_size=3).map(tuple)
times = st.datetimes(timezones=st.just(UTC))
items = st.builds(
    CardItem, section=st.sampled_from(Section), quote=words, sources=names, speaker=words, occurred_at=times
)
records = st.builds(
    record,
    text=words,
    kind=st.sampled_from(Kind),
    status=st.sampled_from([Status.SUPERSEDED, Status.ARCHIVED, Status.TRASHED]),
    source=st.builds(Source, type=st.sampled_from(SourceType), uri=words, chunk=st.integers(1, 99)),
    card=st.none() | st.builds(Card.extractive, st.lists(items, max_size=2), names),
    occurred_at=times,
    expires_at=st.none() | times,
    ttl=st.none() | st.timedeltas(timedelta(microseconds=1), 36_500 * DAY),
    importance=st.floats(0, 1),
    done=st.booleans(),
    tags=names,
    key=st.none() | words,
    derived_from=names,
)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(records)
def test_a_memory_comes_back_as_it_was_from_its_row_and_from_its_history(store, memory):
    [stored] = put(store, memory)
    with store.read() as tx:
        assert tx.memories(MINA, START).get(memory.id) == stored

    write(store, Change.edit(stored, references=1))

    with store.read() as tx:
        assert tx.changes.past_versions({memory.id: stored.version}, MINA) == {memory.id: stored}
        assert tx.changes.past_versions({memory.id: stored.version}, STRANGER) == {}


def test_the_longest_uri_can_be_stored_and_looked_up(store):
    syllables = random.Random(0).choices(range(0xAC00, 0xD7A3), k=1980)  # Random, so as not to compress.
    uri = "https://wiki.test/" + "".join(map(chr, syllables))
    page = put(store, record(source=Source(uri=uri)))
    with store.read() as tx:
        assert tx.memories(MINA, START).current_from_uri(uri) == page


def test_an_id_names_nothing_outside_its_tenant_and_user(store):
    [mine] = put(store, record())
    with store.read() as tx:
        assert tx.memories(LAUNCH, START).by_id([mine.id, *map(str, range(6000))]) == {mine.id: mine}
        for scope, id_ in [(STRANGER, mine.id), (Scope(user="mina"), mine.id), (MINA, "\0"), (MINA, 7)]:
            with pytest.raises(MemloupeError, match="No memory has the id"):
                tx.memories(scope, START).get(id_)


def test_each_memory_has_one_status_as_of_a_time(store):
    put(
        store,
        record("pinned", expires_at=None),
        record("due", expires_at=START + DAY),
        *(record(status.value, status=status, expires_at=START) for status in list(Status)[2:]),
    )

    def by_status(at):
        with store.read() as tx:
            found = {status: tx.memories(MINA, at).find([status], ANYTHING) for status in Status}
        assert all(memory.status is status for status in found for memory in found[status])
        return {status: texts(memories) for status, memories in found.items()}

    retired = {"superseded": ["superseded"], "archived": ["archived"], "trashed": ["trashed"]}
    just_before = START + DAY - timedelta(microseconds=1)
    assert by_status(just_before) == {"live": ["due", "pinned"], "expired": [], **retired}
    assert by_status(START + DAY) == {"live": ["pinned"], "expired": ["due"], **retired}


def test_a_recall_is_told_the_first_filter_that_removes_each_memory(store):
    tagged = {"tags": ("a", "b")}
    expected = [
        (record(**tagged), None),
        (record(scope=LAUNCH, **tagged), None),
        (record(scope=replace(MINA, task="other"), expires_at=START), Fate.OTHER_TASK),
        (record(scope=replace(MINA, agent="bot")), Fate.OTHER_AGENT),
        (record(expires_at=START), Fate.EXPIRED),
        (record(status=Status.TRASHED), Fate.TRASHED),
        (record(tags=("a",)), Fate.FILTERED),
        (record(kind=Kind.NOTE, **tagged), Fate.FILTERED),
        (record(tier=Tier.WORK, **tagged), Fate.FILTERED),
        (record(factuality=Factuality.GENERATED, **tagged), Fate.FILTERED),
        (record(occurred_at=START - 2 * DAY, **tagged), Fate.FILTERED),
    ]
    stored = put(store, *(memory for memory, _ in expected), record(scope=STRANGER, **tagged))
    filters = Filters(kinds=(Kind.FACT,), tiers=(Tier.LONG,), max_age=DAY, **tagged)

    with store.read() as tx:
        memories = tx.memories(LAUNCH, START)
        assert memories.fates([m.id for m in stored], filters) == {m.id: fate for m, fate in expected}
        assert set(memories.recallable_ids(filters)) == {m.id for m, fate in expected if fate is None}


def test_with_no_query_the_users_own_words_come_first_then_the_important(store):
    put(
        store,
        record("another's", source=Source(speaker="Dana"), importance=1, occurred_at=START - 9 * DAY),
        record("told in chat", conversation="c", importance=0.1),
        record("dated", importance=0.9, event_at=START + DAY),
        record("to do", kind=Kind.PLAN),
        record("done", kind=Kind.PLAN, done=True, importance=0.2),
    )
    with store.read() as tx:

        def foremost(**options):
            return texts(tx.memories(MINA, START).foremost(ANYTHING, limit=9, **options))

        assert foremost() == ["told in chat", "dated", "to do", "done", "another's"]
        assert foremost(said=(START - 10 * DAY, START)) == ["another's"]
        assert foremost(due=(START, START + 2 * DAY)) == ["dated", "to do"]


def test_neighbours_and_rivals_are_found_from_either_side(store):
    put(store, *(record(f"{c}{n}", conversation=c, position=n) for c in "ab" for n in range(3)))
    [old] = put(store, record("old"))
    new, _ = put(store, *(record("new", conflicts_with=(old.id,), expires_at=end) for end in (None, START)))

    with store.read() as tx:
        memories = tx.memories(MINA, START)
        candidates = Candidates(tx.connection, MINA, ANYTHING, START)
        assert sorted(texts(candidates.at_places({("a", 0), ("b", 2), ("b", 3)}).values())) == ["a0", "b2"]
        assert candidates.at_places(set()) == {}
        for one, other in ((old, new), (new, old)):
            assert LazyMemories(candidates.linked_to(candidates.by_id([one.id]).values())) == {
                other.id: other
            }
        assert memories.in_conflict_with([old], ANYTHING) == [new]
        assert memories.in_conflict_with([new], ANYTHING) == [old]


def test_a_write_looks_only_at_what_is_unreplaced_in_its_own_task(store):
    page = Source(type=SourceType.FILE, uri="file:///a", record="r")
    elsewhere = [{"scope": MINA}, {"scope": replace(LAUNCH, user="x")}, {"status": Status.SUPERSEDED}]
    for values in elsewhere:
        put(store, *(record(**{"scope": LAUNCH, "source": page, "key": k} | values) for k in ("k", None)))
    with store.read() as tx:
        assert tx.memories(LAUNCH, START).imported(["r"]) == set()

    keyed, plain = put(store, *(record(scope=LAUNCH, source=page, key=key) for key in ("k", None)))

    with store.read() as tx:
        memories = tx.memories(LAUNCH, START)
        assert memories.same_text(fingerprint("a  MEMORY.")) == [keyed, plain]
        assert memories.current_under_key("k") == [keyed]
        assert memories.current_from_uri("file:///a") == [plain]
        assert memories.imported(["r", "s"]) == {"r"}


def test_labels_follow_their_memory(store):
    [memory] = put(store, record(tags=("old",)))
    write(store, Change.edit(memory, tags=("new",)))
    with store.read() as tx:
        memories = tx.memories(MINA, START)
        assert [len(memories.current_with_label("tags", [tag])) for tag in ("old", "new")] == [0, 1]


def test_the_jobs_find_what_is_expired_uncarded_often_cited_or_next_to_go(store):
    carded, *_ = put(
        store,
        record("carded", expires_at=START - DAY),
        record("important", expires_at=START, importance=0.9, references=9, tier=Tier.WORK),
        record("trivial", expires_at=START, importance=0.1),
        record("generated", expires_at=START, factuality=Factuality.GENERATED),
        record("cited", expires_at=START + 2 * DAY, references=3, tier=Tier.WORK),
        record("already long", expires_at=START + DAY, references=3),
    )
    put(store, record("card", kind=Kind.SUMMARY, derived_from=(carded.id,), expires_at=None))

    with store.read() as tx:
        memories = tx.memories(MINA, START)
        assert texts(memories.expired()) == ["carded", "important", "trivial", "generated"]
        quotable = memories.quotable(Status.EXPIRED, min_importance=0.5)
        assert texts(memories.outlived_by_no_card(quotable, Policy())) == ["important"]
        assert texts(memories.often_cited(Policy())) == ["cited"]
        assert texts(memories.next_to_expire(5)) == ["already long", "cited"]
