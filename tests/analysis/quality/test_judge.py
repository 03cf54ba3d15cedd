import json

import pytest

from memory import MemloupeError
from memory.analysis.quality.judge import judge_turn
from memory.core.metrics import Metric
from memory.core.turn import Ruling

NAMED = "My dog is called Bori."
DOG = f"We went to the shelter last spring. {NAMED} She is not allergic to beef."


@pytest.fixture
def judge(endpoint, engine, workspace, scope):
    """Has a reply of two sentences judged with these rulings."""
    engine.remember(DOG, scope=scope)
    endpoint.reply("Your dog is called Bori [1]. She is a poodle [1].")
    turn = engine.ask("What is my dog called?", scope=scope)

    def rule(*rulings):
        numbered = [{"sentence": n, "supported": bool(q), "quote": q} for n, q in enumerate(rulings, start=1)]
        endpoint.reply(json.dumps({"rulings": numbered}))
        return judge_turn(turn.id, scope, workspace.store, workspace.models.chat)

    return rule


def test_a_ruling_points_at_its_source_sentence_and_renews_nothing(judge, engine, workspace, scope, totals):
    before = engine.find(scope=scope)

    turn = judge("my dog is  called bori", "")

    first, second = (sentence.judgement for sentence in turn.sentences)
    assert (first.ruling, second.ruling) == (Ruling.SUPPORTED, Ruling.UNSUPPORTED)
    assert turn.trace.memories[first.memory_id].text[slice(*first.quote)] == NAMED
    assert totals().share(Metric.JUDGED_GROUNDING) == (1, 2)
    assert engine.find(scope=scope) == before
    with workspace.store.read() as tx:
        assert tx.turns(scope).get(turn.id).sentences == turn.sentences


def test_a_quote_that_is_invented_or_a_scrap_voids_the_ruling(judge, totals):
    for quote in ("She is a poodle.", "She is allergic to beef.", "She is", "."):
        assert judge(NAMED, quote).sentences[1].judgement.ruling is Ruling.MISQUOTED

    assert totals().share(Metric.JUDGED_GROUNDING) == (1, 2)


def test_a_reply_that_skips_a_sentence_stores_nothing(judge, totals):
    with pytest.raises(MemloupeError, match="no ruling on sentence 2"):
        judge(NAMED)

    assert totals().share(Metric.JUDGED_GROUNDING) == (0, 0)
