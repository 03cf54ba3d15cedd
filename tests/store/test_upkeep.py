"""Retention, purging, pruning and erasing, on each database."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import select

from memory import Status
from memory.core.plan import Change, Job
from memory.core.trace import Gate, Trace, Verdict
from memory.core.turn import Intent, Turn
from memory.store.database.schema import changes
from memory.store.erasure import Erasure
from memory.store.logs.journal import Refusal
from memory.store.logs.pruning import Pruning
from memory.store.logs.traces import add_traces
from memory.store.memories.retention import Retention
from memory.store.settings.job_runs import Run, Runs
from tests.conftest import START
from tests.store.records import DAY, MINA, put, record, texts, write

OMAR = replace(MINA, user="omar")
LAUNCH = replace(MINA, task="launch")


def test_retention_picks_by_status_age_pin_task_and_likeness(store):
    old, _, pinned, working, _ = put(
        store,
        record("old", status="trashed", retired_at=START - DAY, key="k"),
        record("new", status="trashed", retired_at=START, key="k"),
        record("OLD", expires_at=None, scope=LAUNCH, tier="work"),
        record("working", scope=LAUNCH, tier="work"),
        record("no task", tier="short"),
    )
    [theirs] = put(store, record("old", scope=OMAR, status="trashed", retired_at=START - DAY))

    with store.read() as tx:
        mine, in_task = (Retention(tx.connection, scope, START) for scope in (MINA, LAUNCH))
        assert texts(mine.retired(Status.TRASHED, by=START - DAY)) == ["old"]
        assert texts(mine.retired(Status.TRASHED, by=None)) == ["old", "new"]
        assert sorted(texts(mine.unpinned())) == ["no task", "working"]
        assert in_task.working_memory() == [working]
        assert list(mine.covered_among([pinned.id, theirs.id])) == [pinned.id]
        assert texts(mine.same_text_or_key(old)) == ["new", "OLD"]


def test_the_journal_lists_counts_and_a_sample_that_a_purge_takes_away(store):
    first, second = put(store, record("첫째"), record("second"))
    put(store, record("theirs", scope=OMAR))
    write(store, Change.edit(second, text="edited"), Change.create(record("third")), job=Job.EDIT)

    def listed(**options):
        with store.read() as tx:
            entries = tx.journal(MINA).entries(**{"limit": 9} | options)
        return [(entry.job, entry.created, entry.changed, entry.removed, entry.sample) for entry in entries]

    assert listed() == [("edit", 1, 1, 0, "edited"), ("remember", 2, 0, 0, "첫째")]
    write(store, Change(first, None), job=Job.PURGE)
    assert listed(limit=1) == [("purge", 0, 0, 1, None)]
    assert listed(offset=2) == listed(jobs=[Job.REMEMBER]) == [("remember", 2, 0, 0, "second")]


def test_pruning_keeps_the_feeds_end_and_tells_an_index_that_fell_behind(store):
    with store.read() as tx:
        behind = tx.feed.end()
    [memory] = put(store, record("first words"))
    write(store, Change.edit(memory, text="other words"))

    with store.write() as tx:
        level, pruning = tx.feed.end(), Pruning(tx.connection)
        tx.journal(MINA).refuse([Refusal("ok", "filler")], START)
        assert (pruning.drop_logs(before=START), tx.feed.continues_from(behind)) == (0, True)

        assert pruning.drop_logs(before=START + DAY) == 2

        assert (tx.feed.end(), tx.feed.continues_from(behind)) == (level, False)
        assert tx.connection.execute(select(changes.c.number, changes.c.before)).all() == [(2, None)]
        assert (tx.journal(MINA).refusals(9), tx.feed.size()) == ([], 1)
        tx.feed.start_again()
        assert not tx.feed.continues_from(level)


def test_old_size_samples_thin_to_each_users_last_of_the_day(store):
    times = [START + timedelta(hours=hours) for hours in (0, 1, 24, 25, 48, 49)]
    with store.write() as tx:
        for at in times:
            for owner in (MINA, OMAR):
                tx.sizes(owner, at).sample(None)

        Pruning(tx.connection).thin_sizes(before=times[4])

        for owner in (MINA, OMAR):
            assert [sample.at for sample in tx.sizes(owner, times[-1]).history()] == [times[1], *times[3:]]


def test_a_size_has_changed_when_a_memory_expires(store):
    put(store, record(expires_at=START + DAY))

    with store.read() as tx:
        assert [tx.sizes(MINA, at).changed_since_sampled() for at in (START, START + DAY)] == [False, True]


def test_a_job_keeps_only_its_last_run(store):
    with store.write() as tx:
        for run in (Run(START, "Done."), Run(START + DAY, "Broke.", failed=True)):
            Runs(tx.connection).record("gc", run)

        assert Runs(tx.connection).latest() == {"gc": run}


def test_erasure_reads_and_deletes_one_users_rows_only(store):
    for owner in (OMAR, LAUNCH):
        [memory] = put(store, record("first words", scope=owner))
        write(store, Change.edit(memory, text="other words"))
        common = {"id": memory.id, "scope": owner, "at": START}
        turn = Turn(**common, conversation="c", message="said", intent=Intent.STATEMENT)
        with store.write() as tx:
            tx.journal(owner).refuse([Refusal("secret", "why"), Refusal("ok", "why")], START)
            add_traces(tx.connection, [Trace(**common, query="secret", gate=Gate(Verdict.ANSWER, ""))])
            tx.turns(owner).add(turn)

    with store.write() as tx:
        mine, theirs = (Erasure(tx.connection, owner, START) for owner in (MINA, OMAR))
        assert [(o.text, o.is_card) for o in mine.outlines().values()] == [("other words", False)]
        assert texts(mine.past_versions()) == texts(mine.past_versions([memory.id])) == ["first words"]
        assert (mine.holds(memory.id), theirs.holds(memory.id)) == (True, False)
        assert (
            mine.delete_refusals("secret".__eq__)
            == mine.delete_traces(set(), asked="secret".__eq__, said=bool)
            == 1
        )
        tx.turns(MINA).reword(replace(turn, message="gone"))
        assert [turn.message for turn in tx.turns(MINA).of_the_user()] == ["gone"]

        assert mine.delete_user()["memories"] == 1

        assert (mine.holds(None), theirs.holds(None), tx.settings.owners()) == (False, True, [OMAR])
        assert texts(theirs.past_versions()) == ["first words"]
    store.vacuum()
    assert (store.truncate_log(), store.free_share()) == (True, 0)
