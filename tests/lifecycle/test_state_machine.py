"""Any order of writing, citing, waiting, planning, applying, undoing and reopening keeps the promises."""

import tempfile
from datetime import timedelta
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from memory import Engine, ManualClock, Scope, Status
from memory.index.sparse import memory_vector
from memory.lifecycle.jobs import JOBS
from memory.workspace import Workspace
from memory.writing.writer import renew
from tests.conftest import START
from tests.store.records import DAY

SCOPE = Scope(user="mina", task="launch")
TEXTS = (
    "Dana booked 12 rooms in Oslo.",
    "I prefer window seats.",
    "I really prefer window seats.",
    "I live in Lisbon.",
    "I live in Porto.",
    "The hall has 90 seats.",
)
# So that a few steps are enough to bring every job something to do.
POLICY = {
    "size_budget": 12,
    "promotion_references": 1,
    "promotion_quality": 0,
    "demotion_idle": DAY,
    "demotion_quality": 1,
    "trash_kept": 3 * DAY,
    "history_kept": 3 * DAY,
}
# Merging and superseding leave a successor in a pinned memory's place. No other job may retire one.
COLLECTING = set(JOBS) - {"merge", "supersede"}

notes = st.fixed_dictionaries(
    {
        "text": st.sampled_from(TEXTS),
        "tier": st.sampled_from(["short", "work", "long"]),
        "importance": st.sampled_from([0.1, 0.9]),
        "key": st.sampled_from([None, None, "k"]),
    }
)
jobs = st.sampled_from(JOBS)
places = st.integers(0, 11)


class Lifecycle(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.clock = ManualClock(START)
        self.open()
        with self.workspace.store.write() as tx:
            tx.settings.set_policy(tx.policy.changed(**POLICY))
        self.plans = []  # Each with the rows that it was made from.
        self.receipts = []

    def open(self):
        self.workspace = Workspace.open(Path(self.folder.name), clock=self.clock, preset="light")
        self.engine = Engine(self.workspace)

    def teardown(self):
        self.engine.close()
        self.folder.cleanup()

    def rows(self):
        """As of one time, so that they differ only if they were written to."""
        return {m.id: m for m in self.engine.find(scope=SCOPE, statuses=list(Status), at=START - DAY)}

    def one_of(self, statuses, place):
        found = self.engine.find(scope=SCOPE, statuses=statuses)
        return [found[place % len(found)].id] if found else []

    def planned(self, job):
        ids = list(self.rows()) if job == "restore" else None
        return self.engine.plan(job, scope=SCOPE, memory_ids=ids)

    def applied(self, plan):
        pinned = {id_ for id_, memory in self.rows().items() if memory.pinned and memory.status == "live"}
        receipt = self.engine.apply(plan, scope=SCOPE)
        if plan.job in COLLECTING:
            assert pinned <= {memory.id for memory in self.engine.find(scope=SCOPE)}
        return receipt

    @initialize(place=places)
    def begin(self, place):
        """Something for every job: a replaced value, duplicates, an update, a pin, and an expired memory."""
        for text in ("Room 1.", "Room 2."):
            self.engine.remember(text, scope=SCOPE, key="k", importance=0.1, pinned=True)
        for text in TEXTS:
            self.engine.remember(text, scope=SCOPE, tier="short" if "hall" in text else "long")
        self.clock.advance(4 * DAY)
        self.write({"text": "The bus leaves from gate 7.", "tier": "work", "importance": 0.9})
        self.cite(place)

    @rule(note=notes)
    def write(self, note):
        self.engine.remember(scope=SCOPE, **note)

    @rule(place=places)
    def cite(self, place):
        ids = self.one_of("live", place)
        with self.workspace.store.write() as tx:
            renew(tx, ids, SCOPE, self.clock.now())

    @rule(place=places)
    def pin(self, place):
        for memory_id in self.one_of(["live", "expired"], place):
            self.engine.update(memory_id, scope=SCOPE, pinned=True)

    @rule(by=st.sampled_from([timedelta(hours=7), 4 * DAY, 100 * DAY]))
    def advance(self, by):
        self.clock.advance(by)

    @rule(job=jobs)
    def plan(self, job):
        before = self.rows()
        plan = self.planned(job)
        touched = [change.memory.id for change in plan.changes()]
        assert len(touched) == len(set(touched))
        assert self.rows() == before
        self.plans.append((plan, before))

    @precondition(lambda self: self.plans)
    @rule(place=places)
    def apply_a_plan_that_may_be_stale(self, place):
        plan, then = self.plans.pop(place % len(self.plans))
        changed_since = {id_: memory for id_, memory in self.rows().items() if memory != then.get(id_)}
        self.receipts.append(self.applied(plan))
        after = self.rows()
        assert {id_: after.get(id_) for id_ in changed_since} == changed_since

    @rule(job=jobs, place=places)
    def renew_between_plan_and_apply(self, job, place):
        self.plan(job)
        self.cite(place)
        self.pin(place + 1)
        self.apply_a_plan_that_may_be_stale(-1)

    @rule(job=jobs)
    def run(self, job):
        self.receipts.append(self.applied(self.planned(job)))

    @rule()
    def apply_and_undo_every_job(self):
        for job in sorted(JOBS, key="gc".__eq__):  # GC purges too, and would leave "purge" nothing.
            before, plan = self.rows(), self.planned(job)
            if receipt_id := self.applied(plan).id:
                skipped = self.engine.undo(receipt_id, scope=SCOPE).skipped
                purged = {memory.id for memory in plan.purged}
                assert {id_ for group in skipped for id_ in group.memory_ids} == purged
                assert self.rows() == {id_: memory for id_, memory in before.items() if id_ not in purged}

    @precondition(lambda self: any(receipt.id for receipt in self.receipts))
    @rule(place=places)
    def undo_out_of_order(self, place):
        self.receipts = [receipt for receipt in self.receipts if receipt.id]
        before = self.rows()
        undone = self.engine.undo(self.receipts.pop(place % len(self.receipts)).id, scope=SCOPE)
        left_alone, after = [id_ for group in undone.skipped for id_ in group.memory_ids], self.rows()
        assert list(map(after.get, left_alone)) == list(map(before.get, left_alone))

    @rule()
    def reopen(self):
        before = self.rows()
        self.engine.close()
        self.open()
        assert self.rows() == before

    @invariant()
    def a_key_has_one_live_value(self):
        assert sum(memory.key == "k" for memory in self.engine.find(scope=SCOPE)) <= 1

    @invariant()
    def the_index_agrees_with_sql(self):
        index = self.workspace.index
        index.catch_up()
        with self.workspace.store.read() as tx:
            entries = tx.feed.entries(tx.feed.all_ids())
        stored = {memory.id for memory, _ in entries}
        for memory, vector in entries:
            cosines = dict(index.nearest(SCOPE, vector, limit=400))
            assert (cosines.keys(), cosines[memory.id] > 0.999) == (stored, True)
            assert memory.id in dict(index.nearest(SCOPE, memory_vector(memory), limit=400))


TestLifecycle = Lifecycle.TestCase
TestLifecycle.settings = settings(
    max_examples=6, stateful_step_count=16, suppress_health_check=[HealthCheck.too_slow]
)
