"""The store gate, secrets, duplicates and chunks."""

from dataclasses import replace
from functools import partial

import pytest

from memory import MemloupeError
from memory.core.draft import Draft
from memory.writing.writer import plan_store_anyway
from tests.store.records import DAY, texts

PAGE = {"source_type": "web", "uri": "https://docs.test/limits"}


def test_the_gate_refuses_noise_and_logs_why(engine, workspace, scope):
    noise = [
        ("", {}, "empty"),
        (" \n\0\ufeff", {}, "empty"),
        ("ok thanks!", {}, "filler"),
        ("ㅋㅋㅋ", {}, "filler"),
        ("The limit is 500 requests.", {"source_type": "web"}, "http"),
        ("The limit is 500 requests.", PAGE | {"uri": "ftp://docs.test"}, "http"),
        ("Click here to subscribe", PAGE, "scrap"),
        ("Loading...", {"source_type": "tool"}, "scrap"),
        ("The Eiffel Tower is 330 metres tall.", PAGE | {"goal": "Fix database timeouts"}, "unrelated"),
    ]
    reasons = []
    for text, options, cause in noise:
        written = engine.remember(text, scope=scope, **options)
        assert (written.outcome, written.memory_id) == ("refused", None), text
        assert cause in written.reason
        reasons.append(written.reason)

    assert engine.stats(scope=scope).live == 0
    with workspace.store.read() as tx:
        assert [refusal.reason for refusal in tx.journal(scope).refusals(99)] == reasons[::-1]


def test_short_facts_pass_and_get_their_kind_and_tier(engine, scope):
    for text, options, expected in [
        ("I'm vegan.", {}, {"tier": "long", "factuality": "observed"}),
        ("We decided to use Postgres.", {}, {"kind": "decision", "tier": "long"}),
        ("I prefer short answers.", {}, {"kind": "preference", "tier": "long"}),
        ("Port 8080 is open.", {"source_type": "tool"}, {"kind": "tool_result", "tier": "work"}),
        ("The limit is 500 requests.", PAGE, {"kind": "fact", "factuality": "quoted"}),
        ("She seems tired.", {"kind": "fact", "factuality": "generated"}, {"kind": "note", "tier": "short"}),
        ("ok", {"key": "health"}, {"tier": "long"}),
    ]:
        memory = engine.get(engine.remember(text, scope=scope, **options).memory_id, scope=scope)
        assert {name: getattr(memory, name) for name in expected} == expected, text


@pytest.mark.parametrize(
    ("fact", "question"),
    [("부산 출장은 3월 14일이다", "부산에는 언제 출장 가?"), ("회의실은 4층이다", "회의실이 몇 층이야?")],
)
def test_a_short_korean_fact_is_stored_and_found(engine, scope, fact, question):
    engine.remember("점심 메뉴는 김치찌개였다", scope=scope)
    engine.remember(fact, scope=scope)
    assert engine.recall(question, scope=scope).evidence[0].text == fact


def test_no_secret_reaches_the_disk(engine, workspace, folder, scope):
    secret = "Zq7Xw2Lp9Rt4Vb6Nm1Kd8Hs3"
    key = f"sk-proj-{secret}"
    fields = dict.fromkeys(["title", "speaker", "rationale", "tags", "goal"], key)
    written = engine.remember(
        f"My API key is {key}", scope=scope, uri=f"https://a.test/?token={key}", **fields
    )
    engine.update(written.memory_id, scope=scope, text=f"The wifi password is {secret}", tags=[key])
    assert engine.remember(f"Use {key}", scope=scope, source_type="web").outcome == "refused"
    engine.recall(f"Is {key} mine?", scope=scope)
    engine.ask(f"Remember that my key is {key}", scope=scope)
    workspace.import_upload("notes.md", f"# Key {key}\n\nDeploy with {key}".encode(), scope)
    workspace.import_upload("chat.jsonl", f'{{"role": "user", "content": "Try {key}"}}'.encode(), scope)

    def on_disk(words):
        return any(words.encode() in file.read_bytes() for file in folder.rglob("*") if file.is_file())

    assert on_disk("Deploy with")
    assert not on_disk(secret)


def test_a_restatement_is_one_memory_with_the_higher_tier_and_the_later_expiry(engine, clock, scope):
    first = engine.remember("The café opens at nine.", scope=scope, tier="work", tags="a")
    again = engine.remember("the  cafe\u0301 OPENS at nine", scope=scope, tier="long", tags="b")
    clock.advance(DAY)
    engine.remember("The café opens at nine!", scope=scope, tier="short", ttl=DAY)

    [memory] = engine.find(scope=scope)
    assert (again.outcome, again.memory_id) == ("duplicate", first.memory_id)
    assert (memory.text, memory.tier, memory.tags) == ("The café opens at nine.", "long", ("a", "b"))
    assert memory.expires_at == clock.now() + 89 * DAY


def test_a_restatement_keeps_a_pin_and_adds_what_was_missing(engine, scope):
    engine.remember("Blue tiles in the hall.", scope=scope, kind="note", pinned=True)
    engine.remember("Blue tiles in the hall.", scope=scope, kind="decision", rationale="They hide dirt.")

    [memory] = engine.find(scope=scope)
    assert (memory.pinned, memory.kind, memory.rationale) == (True, "decision", "They hide dirt.")


def test_the_same_words_from_elsewhere_are_not_a_duplicate(engine, scope):
    for options in [
        {},
        {"speaker": "Dana"},
        {"speaker": "Omar"},
        {"factuality": "generated"},
        {"uri": "https://a.test"},
        {"key": "k"},
        {"scope": replace(scope, task="launch")},
        {"scope": replace(scope, agent="bot")},
    ]:
        assert engine.remember("I quit my job today.", **{"scope": scope} | options).outcome == "stored"


def test_facts_that_look_alike_are_never_merged_or_retired(engine, scope):
    facts = [f"{name} is allergic to peanuts" for name in ("Dana", "Omar")]
    facts += [f"The dose is {dose} mg" for dose in ("1.5", "15", "-15")]
    for fact in facts:
        engine.remember(fact, scope=scope, kind="fact")

    for job in ("summarize", "promote", "gc"):
        engine.apply(engine.plan(job, scope=scope), scope=scope)

    assert texts(engine.find(scope=scope)) == facts[::-1]


def test_asking_twenty_times_adds_no_memory(engine, scope):
    engine.remember("My dog is called Bori.", scope=scope)
    for question in ("What is my dog called?", "what's my dog's name") * 10:
        turn = engine.ask(question, scope=scope)

    assert texts(engine.find(scope=scope)) == texts(turn.trace.evidence) == ["My dog is called Bori."]


def test_long_text_is_chunked_by_section_and_loses_nothing(engine, scope):
    sentences = [f"Shelf {n} holds {n * 7} boxes of paper." for n in range(120)]
    text = (
        f"# Stock\n\n{' '.join(sentences)}\n\n## Mondays\n\nClosed all day.\n\n## Sundays\n\nClosed all day."
    )

    written = engine.remember(text, scope=scope, title="Shop", **PAGE)

    chunks = [engine.get(id_, scope=scope) for id_ in written.memory_ids]
    assert [(c.source.chunk, c.source.chunks) for c in chunks] == [
        (n + 1, len(chunks)) for n in range(len(chunks))
    ]
    assert {(c.source.title, c.source.uri) for c in chunks} == {("Shop", PAGE["uri"])}
    assert {c.source.section for c in chunks} == {"Stock", "Stock › Mondays", "Stock › Sundays"}
    assert max(chunk.tokens for chunk in chunks) <= 400
    assert all(sum(sentence in chunk.text for chunk in chunks) == 1 for sentence in sentences)
    assert engine.remember(text, scope=scope, title="Shop", **PAGE).memory_ids == written.memory_ids


def test_a_refused_text_can_be_stored_anyway_but_an_empty_one_cannot(engine, workspace, scope):
    assert engine.remember("Thanks!", scope=scope).outcome == "refused"

    receipt = workspace.run(partial(plan_store_anyway, draft=Draft(text="Thanks!")), scope)

    assert [memory.text for memory in engine.find(scope=scope)] == ["Thanks!"]
    assert engine.undo(receipt.id, scope=scope).removed == 1
    with pytest.raises(MemloupeError, match="empty"):
        workspace.run(partial(plan_store_anyway, draft=Draft(text=" ")), scope)
