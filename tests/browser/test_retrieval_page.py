import re
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from memory import Engine, ManualClock, Scope
from memory.workspace import Workspace

LIGHT = {"MEMLOUPE_MODELS": "light"}
QUERY = "When does the ferry to Jeju leave?"
FERRY = "The ferry to Jeju leaves at 9:40 from pier 2."
NIGHT = "The night ferry to Jeju leaves at 23:00."
MARKUP = "The ferry ticket says <img src=//pictures.invalid/a.png> ![b](//pictures.invalid/b.png) $5 or $6"
LASTING = {"kind": "fact", "tier": "long", "sensitivity": "low"}


def follow(tab, name, within=None):
    tab.settle()
    (within or tab.page).get_by_role("link", name=name).click()


def test_from_a_wrong_answer_through_why_not_and_its_fix_to_a_passing_check(server, visit):
    clock = ManualClock(datetime.now(UTC) - timedelta(days=3))
    with Engine.open(server.folder, clock=clock, models="light") as engine:
        engine.remember(NIGHT, **LASTING)
        ferry = engine.remember(FERRY, importance=0.55, ttl=timedelta(days=2), **LASTING).memory_id
        clock.advance(timedelta(days=2, hours=1))
        engine.apply(engine.plan("gc"))
    server.start(**LIGHT)
    tab = visit()
    tab.wait_for_models()
    wrong = tab.say(QUERY)
    expect(wrong).to_contain_text("23:00")
    expect(wrong).not_to_contain_text("9:40")

    follow(tab, "Why not?", within=wrong)
    words = tab.page.get_by_role("textbox", name="Which memory did you expect?")
    expect(tab.page.get_by_text("Pick the memory that you expected")).to_be_visible()
    words.fill("pier 2")
    words.press("Enter")
    expect(tab.notice("It expired, and went to the trash")).to_be_visible()
    expect(tab.notice("The smallest fix")).to_contain_text("Restore it until")
    expect(tab.page.locator(".side-row.entered")).to_contain_text(FERRY)

    tab.press("Apply the fix")
    expect(tab.notice("Nothing lost it")).to_be_visible()
    tab.press("Save as a check", within=tab.page.locator(".st-key-why-not"))
    tab.press("Save the check", within=tab.dialog)
    expect(tab.notice("The check is saved, and it passes.")).to_be_visible()
    with Engine.open(server.folder) as engine:
        assert engine.get(ferry).references == 0

    follow(tab, "Open the turn")
    expect(tab.transcript).to_contain_text("23:00")
    expect(tab.say(QUERY)).to_contain_text("9:40")
    tab.open("quality?tab=Checks")
    tab.press("Run the checks")
    expect(tab.page.locator(".check", has_text=QUERY)).to_contain_text("passes")


def test_a_trace_is_opened_tuned_replayed_and_mapped_and_nothing_is_renewed(endpoint, server, visit):
    with Workspace.open(server.folder, preset="light") as workspace:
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
    server.start(**LIGHT)

    tab = visit(f"?turn={turn.id}")
    tab.wait_for_models()
    expect(tab.transcript).to_contain_text("1 of 2 agree")
    tab.open_tab("Answers")
    expect(tab.inspector.locator(".evidence", has_text="differs")).to_contain_text("7:15")

    follow(tab, "Trace", within=tab.transcript)
    lanes = tab.page.locator(".lane")
    expect(tab.page.get_by_text("Stored trace from chat")).to_contain_text("in the task holiday")
    expect(lanes.first.locator("mark")).to_have_text(["ferry", "Jeju", "leaves"])
    lanes.last.locator(".label").click()
    expect(tab.page.locator(".one-memory .typed")).to_have_text(MARKUP)
    tab.open_tab("Replay")
    expect(tab.page.locator(".side-row.entered")).to_contain_text("it is new")

    k = tab.page.get_by_role("spinbutton", name="k", exact=True)
    k.fill("1")
    k.press("Enter")
    expect(tab.figure("kept")).to_have_text("1")
    tab.open_tab("Compare")
    expect(tab.page.locator(".side-row.left")).to_contain_text(["cut by k under B"] * 2)
    tab.press("Save B as the policy")
    tab.press(re.compile("^Save"), within=tab.dialog)
    expect(tab.notice("The policy is saved.")).to_be_visible()

    tab.open_tab("Ranking")
    tab.press("Why not this one?")
    expect(tab.notice("The smallest fix")).to_contain_text("Raise k from 1 to 3")
    tab.open_tab("Map")
    expect(tab.page.locator(".one-memory")).to_contain_text("cut by k")
    tab.settle()
    tab.page.locator(".scatterlayer .textpoint").click(force=True, delay=100)
    expect(tab.page.locator(".one-memory")).to_contain_text("evidence 1")
    tab.page.reload()
    expect(tab.page.get_by_role("textbox", name="Query")).to_have_value(QUERY)

    tab.open(f"retrieval?memory={refused}")
    expect(tab.notice("The smallest fix")).to_contain_text("Store it anyway")
    tab.open(f"retrieval?user=omar&trace={turn.trace.id}&memory={before[0].id}")
    expect(tab.notice("not in this user's log")).to_be_visible()
    expect(tab.page.get_by_test_id("stMain")).not_to_contain_text("ferry")
    with Workspace.open(server.folder) as workspace:
        assert (Engine(workspace).find(), workspace.store.policy().k) == (before, 1)
