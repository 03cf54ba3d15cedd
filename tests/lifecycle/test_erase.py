"""What is erased is nowhere in the data folder's bytes, and everything else is whole."""

import json
import shutil
from dataclasses import replace
from datetime import timedelta
from functools import partial

import pytest

from memory import Engine, MemloupeError, Status
from memory.core.plan import Change
from memory.core.text_matching import ERASED, Wording
from memory.sandbox.copy import copy_to_sandbox
from memory.writing.edits import plan_trash
from tests.store.records import DAY, pending, put, record, texts, write

CODE = "My locker code is zebrawood."
ASKED = "What is my locker code?"
OTHER = "My dog is called Bori."
# A statement, its rewording, a question about it, the words that must go, and another statement.
LANGUAGES = {
    "en": (
        'My locker code is "zebrawood" <for now>.',
        "My locker code is quillfeather.",
        "Is my locker code zebrawood?",
        ("zebrawood", "quillfeather"),
        OTHER,
    ),
    "ko": (
        '내 사물함 별명은 "얼룩말나무"이다.',
        "내 사물함 별명은 깃털펜촉이다.",
        "내 사물함 별명이 얼룩말나무였나?",
        ("얼룩말나무", "깃털펜촉"),
        "우리 강아지 이름은 보리다.",
    ),
}


def files_with(folder, *words):
    forms = [form.encode() for word in words for form in (word, json.dumps(word)[1:-1])]
    files = (path for path in folder.rglob("*") if path.is_file() and path.stat().st_size)
    return [path.name for path in files if any(map(path.read_bytes().__contains__, forms))]


def chat(workspace, scope):
    with workspace.store.read() as tx:
        return [tx.turns(scope).get(turn.id) for turn in tx.turns(scope).of_the_user()]


@pytest.mark.parametrize("language", LANGUAGES)
def test_nothing_is_left_after_chat_edits_cards_and_gc(engine, workspace, clock, scope, folder, language):
    statement, reworded, question, secrets, other = LANGUAGES[language]
    ask = partial(engine.ask, scope=scope)
    memory_id = ask(statement).written[0].memory_id
    kept = ask(other)
    ask(question)
    engine.remember(statement, scope=scope, source_type="web")  # Refused, and logged.
    engine.apply(engine.plan("summarize", scope=scope), scope=scope)
    ask("What do you know about me?")
    engine.update(memory_id, scope=scope, text=reworded, importance=0.9)
    engine.recall(reworded, scope=scope)
    engine.update(kept.written[0].memory_id, scope=scope, pinned=True)
    for _ in range(2):  # Its card expires too.
        engine.apply(engine.plan("summarize", scope=scope), scope=scope)
        clock.advance(91 * DAY)
    engine.apply(engine.plan("gc", scope=scope), scope=scope)
    assert all(files_with(folder, secret) for secret in secrets)

    report = engine.erase(memory_id, scope=scope)

    assert files_with(folder, *secrets) == []
    assert (report.pending, report.refusals) == ((), 1)
    assert engine.recall(other, scope=scope).evidence[0].text == other
    turns = chat(workspace, scope)
    assert (turns[0].message, turns[1].message, turns[1].reply) == (ERASED, other, kept.reply)
    assert other in turns[-1].reply
    with pytest.raises(MemloupeError, match="No memory"):
        engine.erase(memory_id, scope=scope)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_models_retelling_goes_from_replies_and_later_prompts(
    endpoint, engine, workspace, scope, folder, language
):
    statement, _, question, (secret, _), other = LANGUAGES[language]
    memory_id = engine.remember(statement, scope=scope, kind="preference").memory_id
    engine.remember(other, scope=scope)
    endpoint.reply("It is the striped timber [1].")
    engine.ask(statement.rstrip(".") + "?", scope=scope)
    endpoint.reply(f"Hello! Still using {secret}?")
    engine.ask("Hello!", scope=scope)
    endpoint.reply("Any time.")
    engine.ask("Thanks!", scope=scope)
    engine.recall(question, scope=scope)
    assert "striped timber" in str(endpoint.prompts[-1])

    engine.erase(memory_id, scope=scope)

    assert files_with(folder, secret, "striped timber") == []
    last = chat(workspace, scope)[-1]
    assert (last.message, last.reply, last.prompt[-1].content.endswith("Thanks!")) == (
        "Thanks!",
        "Any time.",
        True,
    )


@pytest.mark.parametrize(
    "quote",
    [
        json.dumps('The "big" key\nis in C:\\new <safe> [2] 열쇠').replace("\\uc5f4\\uc1e0", "열쇠"),
        'the "big" key is in C:\\new \\u003csafe> (2) 열쇠라고 했어요 [1]',
        '• The "big" key is in C:\\ne… (2 Mar)',
    ],
)
def test_a_quote_is_found_escaped_or_shortened(quote):
    wording = Wording.of(['The "big" key\nis in C:\\new <safe> [2] 열쇠'])

    assert wording.is_quoted_in(quote)
    assert not wording.is_quoted_in("The big keyboard is in the safe…")


def test_a_card_keeps_its_other_items_and_no_old_plan_brings_the_words_back(engine, clock, scope, folder):
    ids = [engine.remember(text, scope=scope, ttl=DAY, importance=0.9).memory_id for text in (CODE, OTHER)]
    clock.advance(DAY)
    collected = engine.apply(engine.plan("gc", scope=scope), scope=scope)
    clock.advance(91 * DAY)
    [card] = engine.find(scope=scope, statuses="expired")
    stale = engine.plan("restore", scope=scope, memory_ids=card.id)

    report = engine.erase(ids[0], scope=scope)

    assert (report.memories, report.rewritten) == (1, 1)
    assert engine.apply(stale, scope=scope).id is None
    assert "cannot be undone" in engine.undo(collected.id, scope=scope).skipped[0].reason
    assert engine.get(card.id, scope=scope).text == OTHER
    assert files_with(folder, "zebrawood") == []


def test_a_card_that_was_corrected_or_undone_loses_its_history(engine, workspace, scope, folder):
    ids = [
        engine.remember(text, scope=scope, tier="short", importance=0.9).memory_id for text in (CODE, OTHER)
    ]
    engine.undo(engine.apply(engine.plan("summarize", scope=scope), scope=scope).id, scope=scope)
    engine.apply(engine.plan("summarize", scope=scope), scope=scope)
    workspace.run(partial(plan_trash, memory_id=ids[0]), scope)

    engine.erase(ids[0], scope=scope)

    assert files_with(folder, "zebrawood") == []


def test_its_first_wording_goes_even_after_the_history_has_dropped_it(
    engine, workspace, clock, scope, folder
):
    memory_id = engine.ask(CODE, scope=scope).written[0].memory_id
    engine.ask(ASKED, scope=scope)
    engine.update(memory_id, scope=scope, text="I gave up the gym.")
    clock.advance(15 * DAY)
    workspace.housekeeper.tidy()

    engine.erase(memory_id, scope=scope)

    assert files_with(folder, "zebrawood") == []


@pytest.mark.parametrize("erased", ["source", "merge"])
def test_a_merges_copy_goes_and_neighbours_keep_their_own_words(
    engine, workspace, clock, scope, folder, erased
):
    merged = partial(record, status="superseded", retired_at=clock.now())
    code, twin, dog = merged(CODE), merged(CODE.lower()), merged(OTHER)
    merge = record(CODE, supersedes=(code.id, twin.id, dog.id))
    *_, answer = put(
        workspace.store, code, twin, dog, merge, record("Yes, since May.", context=CODE[:-3] + "…")
    )
    write(workspace.store, Change.edit(answer, importance=0.7))

    engine.erase({"source": code, "merge": merge}[erased].id, scope=scope)

    others = [OTHER] if erased == "source" else []
    assert files_with(folder, "zebrawo") == []
    assert texts(engine.find(scope=scope, statuses=list(Status))) == ["Yes, since May.", *others]


@pytest.mark.parametrize(
    "values",
    [
        ("The release is on Friday.", "The release is on Friday 6 March, at noon."),
        ("The release is on Friday.", "The release is on Friday. Dana brings the cake."),
        ("Pro", "Pro Max with 12 seats"),
        ("Pro", "Free", "Pro"),
    ],
)
def test_a_successor_that_holds_its_words_stays_and_is_reported(engine, scope, values):
    first, *_, last = (engine.remember(value, scope=scope, key="plan").memory_id for value in values)

    report = engine.erase(first, scope=scope)

    assert texts(engine.find(scope=scope)) == [values[-1]]
    assert (report.memories, [last in place for place in pending(report)]) == (1, [True])


def test_a_card_loses_its_item_and_tags_and_keeps_anothers_with_the_same_words(engine, scope, folder):
    longer = "The release is on Friday 6 March, at noon."
    remember = partial(engine.remember, scope=scope, tier="work", importance=0.9)
    erased = remember("The release is on Friday.", tags=["zebrawood"]).memory_id
    remember(longer, tags=["launch"])
    engine.apply(engine.plan("summarize", scope=scope), scope=scope)

    report = engine.erase(erased, scope=scope)

    [card] = engine.find(scope=scope, kinds="summary")
    assert (card.text, card.tags, files_with(folder, "zebrawood")) == (longer, ("launch",), [])
    assert card.id in str(report.pending)


def test_a_purged_memory_is_erased_from_the_card_that_quotes_it(engine, workspace, clock, scope, folder):
    code, _ = (
        engine.remember(text, scope=scope, ttl=DAY, importance=0.9).memory_id for text in (CODE, OTHER)
    )
    for days in (1, 15):
        clock.advance(days * DAY)
        engine.apply(engine.plan("gc", scope=scope), scope=scope)
    assert engine.stats(scope=scope).trashed == 0
    assert "zebrawood" in engine.ask(ASKED, scope=scope).text
    copy_to_sandbox(workspace.store, folder / "sandboxes" / "copy", ahead=timedelta(0))

    [note] = engine.erase(code, scope=scope).pending

    assert "holds a copy" in note
    shutil.rmtree(folder / "sandboxes")
    assert (texts(engine.find(scope=scope)), files_with(folder, "zebrawood")) == ([OTHER], [])
    with pytest.raises(MemloupeError, match="No memory"):
        engine.erase(code, scope=scope)


def test_earlier_values_of_its_key_go_and_later_ones_stay(engine, scope):
    ids = [engine.remember(city, scope=scope, key="home").memory_id for city in ("Lisbon", "Porto", "Faro")]

    engine.erase(ids[1], scope=scope)

    assert texts(engine.find(scope=scope, statuses=list(Status))) == ["Faro"]


def test_another_memory_with_the_same_words_stays_and_is_reported(engine, scope):
    mine, omars = (engine.remember(CODE, scope=scope, speaker=name).memory_id for name in (None, "Omar"))

    [note] = pending(engine.erase(mine, scope=scope))

    assert omars in note
    assert engine.get(omars, scope=scope).text == CODE


def test_a_whole_user_goes_and_another_is_untouched(engine, workspace, scope, folder):
    omar = replace(scope, user="omar")
    theirs = engine.ask(OTHER, scope=omar)
    for where in (scope, replace(scope, task="launch")):
        engine.ask(CODE, scope=where)
        engine.ask(ASKED, scope=where)
    with pytest.raises(MemloupeError, match="No memory"):
        engine.erase(theirs.written[0].memory_id, scope=scope)

    report = engine.erase(scope=scope, everything=True)

    assert (report.memories, report.turns, report.traces, report.pending) == (2, 4, 4, ())
    assert files_with(folder, "zebrawood", "locker", "mina") == []
    assert [turn.message for turn in chat(workspace, omar)] == [OTHER]
    assert engine.recall("What is my dog called?", scope=omar).evidence[0].text == OTHER


def test_a_user_is_never_erased_by_accident(engine, scope):
    memory_id = engine.remember(CODE, scope=scope).memory_id

    for arguments in (
        {},
        {"memory_id": None},
        {"memory_id": ""},
        {"everything": "no"},
        {"memory_id": memory_id, "everything": True},
        {"everything": True, "scope": replace(scope, task="launch")},
    ):
        with pytest.raises(MemloupeError):
            engine.erase(**{"scope": scope} | arguments)

    assert engine.stats(scope=scope).live == 1


def test_an_index_that_is_held_is_reported_and_the_others_are_cleared(
    engine, workspace, clock, scope, folder
):
    memory_id = engine.remember(CODE, scope=scope).memory_id
    with workspace.store.read() as tx:
        [(_, vector)] = tx.feed.entries([memory_id])
    engine.recall(ASKED, scope=scope)

    def holding_the_vector():
        files = (path for path in (folder / "index").glob("*/**/*") if path.is_file())
        return {p.relative_to(folder / "index").parts[0] for p in files if vector.tobytes() in p.read_bytes()}

    with Engine.open(folder, clock=clock) as holder:
        holder.recall(ASKED, scope=scope)
        with Engine.open(folder, clock=clock) as gone:
            gone.recall(ASKED, scope=scope)
        assert holding_the_vector() == {"0", "1", "2"}

        [note] = engine.erase(memory_id, scope=scope).pending

        assert (str(folder / "index" / "1") in note, holding_the_vector()) == (True, {"1"})
        assert holder.recall(ASKED, scope=scope).candidates == ()
    assert holding_the_vector() == set()


def test_a_log_that_a_reader_keeps_is_reported_and_cleared_by_housekeeping(engine, workspace, scope, folder):
    memory_id = engine.remember(CODE, scope=scope).memory_id

    with workspace.store.read():
        [note] = engine.erase(memory_id, scope=scope).pending
    assert ("-wal" in note, bool(files_with(folder, "zebrawood"))) == (True, True)

    workspace.housekeeper.tidy()
    assert files_with(folder, "zebrawood") == []


def test_only_a_sandbox_that_holds_the_memory_is_reported(engine, workspace, scope, folder):
    copy_to_sandbox(workspace.store, folder / "sandboxes" / "earlier", ahead=timedelta(0))
    memory_id = engine.remember(CODE, scope=scope).memory_id
    copy_to_sandbox(workspace.store, folder / "sandboxes" / "later", ahead=timedelta(0))

    for report in (engine.erase(memory_id, scope=scope), engine.erase(scope=scope, everything=True)):
        [note] = report.pending
        assert str(folder / "sandboxes" / "later") in note
