from datetime import UTC, datetime, timedelta

from memory import Engine, ManualClock, Scope
from memory.workspace import Workspace

QUERY = "When does the ferry to Jeju leave?"
FERRY = "The ferry to Jeju leaves at 9:40 from pier 2."
NIGHT = "The night ferry to Jeju leaves at 23:00."
MARKUP = "The ferry ticket says <img src=//pictures.invalid/a.png> ![b](//pictures.invalid/b.png) $5 or $6"
LASTING = {"kind": "fact", "tier": "long", "sensitivity": "low"}


def test_from_a_wrong_answer_through_why_not_and_its_fix_to_a_passing_check(visit, folder):
    clock = ManualClock(datetime.now(UTC) - timedelta(days=3))
    with Engine.open(folder, clock=clock) as engine:
        engine.remember(NIGHT, **LASTING)
        ferry = engine.remember(FERRY, importance=0.55, ttl=timedelta(days=2), **LASTING).memory_id
        clock.advance(timedelta(days=2, hours=1))
        engine.apply(engine.plan("gc"))
    tab = visit()
    wrong = tab.say(QUERY)
    assert "23:00" in wrong
    assert "9:40" not in wrong

    tab.follow("Why not?", tab.replies[-1])
    assert "Pick the memory that you expected" in tab.text()
    tab.fill("Which memory did you expect?", "pier 2")
    assert "It expired, and went to the trash" in tab.notices
    assert "Restore it until" in tab.notice("The smallest fix")
    assert FERRY in tab.text(".side-row.entered")

    tab.press("Apply the fix")
    assert "Nothing lost it" in tab.notices
    tab.press("Save as a check", ".st-key-why-not")
    tab.press("Save the check", "dialog")
    assert "Saved the check, and it passes." in tab.notices
    with Engine.open(folder) as engine:
        assert engine.get(ferry).references == 0

    tab.follow("Open the turn")
    assert "23:00" in tab.text(".st-key-transcript")
    assert "9:40" in tab.say(QUERY)
    tab.open("quality?tab=Checks")
    tab.press("Run the checks")
    assert QUERY in tab.text(".check")
    assert tab.texts(".check .badge") == ["passes"]


def test_a_trace_is_opened_tuned_replayed_and_mapped_and_nothing_is_renewed(endpoint, visit, folder):
    with Workspace.open(folder) as workspace:
        with workspace.store.write() as tx:
            tx.settings.set_policy(tx.policy.changed(answer_samples=3, model_labels=False))
        engine, in_task = Engine(workspace), Scope(agent="planner", task="holiday")
        for text in (FERRY, MARKUP):
            engine.remember(text, **LASTING)
        for reply in ("It leaves at 9:40 [1].", "It leaves at 9:40 [1].", "It leaves at 7:15 [1]."):
            endpoint.reply(reply)
        turn = engine.ask(QUERY, scope=in_task)
        engine.remember(NIGHT, **LASTING)
        engine.remember("The harbour office opens at 6:00.", source_type="web")
        refused, before = engine.why_not(QUERY, words="harbour").memory_id, engine.find()

    tab = visit(f"?turn={turn.id}")
    assert "1 of 2 agree" in tab.text(".st-key-transcript")
    tab.open_tab("Answers")
    assert "7:15" in tab.text('.st-key-inspector .evidence:-soup-contains("differs")')

    tab.follow("Trace", ".st-key-transcript")
    assert "in the task holiday" in tab.text('html:-soup-contains("Stored trace from chat")')
    lanes = tab.all(".lane")
    assert [mark.get_text() for mark in lanes[0].select("mark")] == ["ferry", "Jeju", "leaves"]
    tab.click(lanes[-1].select_one(".label"))
    assert tab.texts(".one-memory .typed") == [MARKUP]
    tab.open_tab("Replay")
    assert "it is new" in tab.text(".side-row.entered")

    tab.fill("k", 1)
    assert tab.figure("kept") == "1"
    tab.open_tab("Compare")
    assert ["cut by k under B" in row for row in tab.texts(".side-row.left")] == [True, True]
    tab.press("Save B as the policy")
    tab.press("Save", "dialog")
    assert "Saved the policy." in tab.notices

    tab.open_tab("Ranking")
    tab.press("Why not this one?")
    assert "Raise k from 1 to 3" in tab.notice("The smallest fix")
    tab.open_tab("Map")
    assert "cut by k" in tab.text(".one-memory")
    tab.reload()
    assert tab.widget("Query", kinds="text_input").value == QUERY

    tab.open(f"retrieval?memory={refused}")
    assert "Store it anyway" in tab.notice("The smallest fix")
    tab.open(f"retrieval?user=omar&trace={turn.trace.id}&memory={before[0].id}")
    assert "not in this user's log" in tab.notices
    assert "ferry" not in tab.text()
    with Workspace.open(folder) as workspace:
        assert (Engine(workspace).find(), workspace.store.policy().k) == (before, 1)


def test_a_memory_that_ranks_second_is_not_the_answer_and_its_check_fails_until_it_is(visit, folder):
    standup, room = "The team standup is at 9:30 on weekdays", "The team holds its standup in room 4"
    with Engine.open(folder) as engine:
        engine.remember(standup, **LASTING)
        second = engine.remember(room, **LASTING).memory_id
        turn = engine.ask("When is the team standup?")

    tab = visit(f"retrieval?turn={turn.id}&memory={second}")
    tab.press("Run it again")
    assert standup in tab.text(".reply")
    assert tab.texts(".journey .failed") == ["✕Answer"]
    tab.press("Save as a check", ".st-key-headline")
    tab.press("Save the check", "dialog")
    assert "it fails" in tab.notices

    tab.press("Replace the wrong memory")
    assert room in tab.text(".reply")
    assert not tab.all(".journey .failed")


def test_a_trace_keeps_its_agent_and_task_and_its_k_stays_out_of_the_policy(visit, folder):
    own = Scope(agent="planner", task="holiday")
    with Engine.open(folder) as engine:
        engine.remember(FERRY, scope=own, **LASTING)
        trace = engine.recall(QUERY, scope=own, k=1)

    tab = visit(f"retrieval?trace={trace.id}")
    tab.fill("Keyword weight", 0.5)
    tab.open_tab("Compare")
    tab.press("Save B as the policy")
    tab.press("Save", "dialog")
    tab.reload()

    assert "in the task holiday, by the agent planner" in tab.text(".st-key-source")
    assert FERRY in tab.text(".reply")
    with Workspace.open(folder) as workspace:
        assert workspace.store.policy().differences() == {"keyword_weight": 0.5}

    tab.press("Save as a check")
    tab.press("Save the check", "dialog")
    tab.open("quality?tab=Checks")
    tab.press("Inspect")
    tab.reload()
    assert FERRY in tab.text(".reply")
