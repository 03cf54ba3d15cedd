import itertools
import math
import re
from dataclasses import asdict, replace
from datetime import timedelta
from functools import partial

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from memory import Scope
from memory.core.policy import Policy
from memory.retrieval.request import Request
from memory.writing.edits import plan_trash

QUERY = "When does the ferry to Jeju leave?"
TEXTS = [
    "The ferry to Jeju leaves at 9:40 from pier 2.",
    "The night ferry to Jeju leaves at 23:00.",
    "The boat to Jeju sails at 9:40.",
    "Boarding for the ferry is at pier 2.",
    "My sister plays the cello.",
]

shares = st.sampled_from([0.1, 0.5, 1.0])
memories = st.fixed_dictionaries(
    {"importance": shares, "confidence": shares, "days_old": st.sampled_from([0, 400])},
    optional={"key": st.just("ferry"), "fate": st.sampled_from(["expired", "trashed", "task", "agent"])},
)
policies = st.fixed_dictionaries(
    {
        "k": st.integers(1, 3),
        "candidates": st.sampled_from([50, 2]),
        "rerank_depth": st.sampled_from([20, 2]),
        "token_budget": st.sampled_from([2500, 15]),
        "freshness_weight": shares,
        "importance_weight": shares,
        "answer_support": st.sampled_from([0.5, 0.9]),
    }
)


def assert_factors_make_the_score(trace, policy):
    products = {c.memory_id: math.prod(asdict(c.score).values()) for c in trace.candidates if c.score}
    assert list(products.values()) == sorted(products.values(), reverse=True)
    for item in trace.evidence:
        score, weight = item.candidate.score, policy.importance_weight
        assert math.isclose(products[item.memory_id], item.score)
        assert all(0 <= factor <= 1 for factor in asdict(score).values())
        assert math.isclose(score.importance, 1 - weight + weight * item.memory.importance)


def test_every_offered_fix_works_and_factors_multiply_to_the_score(workspace, engine, clock, set_policy):
    users, fixed = itertools.count(), set()

    def store(text, scope, *, days_old, fate=None, **options):
        where = replace(scope, **{fate: "other"}) if fate in ("task", "agent") else scope
        ttl = timedelta(minutes=1) if fate == "expired" else None
        said = clock.now() - timedelta(days=days_old)
        memory_id = engine.remember(
            text, scope=where, kind="fact", ttl=ttl, occurred_at=said, **options
        ).memory_id
        if fate == "trashed":
            workspace.run(partial(plan_trash, memory_id=memory_id), scope)
        return memory_id

    @settings(max_examples=12, suppress_health_check=list(HealthCheck))
    @given(st.tuples(*[memories] * len(TEXTS)), policies)
    def check(options, policy):
        scope = Scope(user=f"user-{next(users)}")
        set_policy(**Policy().model_dump() | policy)
        ids = [store(text, scope, **given) for text, given in zip(TEXTS, options, strict=True)]
        clock.advance(timedelta(minutes=2))

        for memory_id in ids:
            answer = engine.why_not(QUERY, memory_id, scope=scope)
            assert_factors_make_the_score(answer.trace, Policy(**policy))
            given_already = memory_id in [item.memory_id for item in answer.trace.evidence]
            assert (answer.stage in ("retrieved", "gated", "ignored")) == given_already
            lead = answer.trace.lead
            assert (answer.stage == "retrieved") == (lead is not None and lead.memory_id == memory_id)
            if not (fix := answer.fix):
                assert re.search("needs no fix|Reword it|Say it again|Ask where", answer.advice)
                continue
            receipt = fix.plan and engine.apply(fix.plan, scope=scope)
            filters = replace(answer.trace.filters, **fix.filters)
            request = Request(query=QUERY, filters=filters, policy=Policy(**policy | dict(fix.policy)))
            trace = workspace.retriever.recall(request, scope)
            assert trace.verdict == "answer" or not fix.answered
            assert fix.leads == (trace.lead is not None and trace.lead.memory_id == memory_id)
            assert memory_id in [item.memory_id for item in trace.evidence]
            fixed.add(answer.stage)
            if receipt:
                assert not engine.undo(receipt.id, scope=scope).skipped

    check()
    assert len(fixed) >= 5, fixed
