"""A new user's first quarter of an hour, on the default models and with no key."""

import json
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

HANDBOOK = """# Allotment rules

## Water

The standpipes are turned off from November to March, so that they do not freeze.

## Fees

A full plot costs $5 ~ $10 a month. <b>Pay</b> the treasurer ![logo](http://pictures.invalid/logo.png).
"""
CROPS = ["leeks", "rhubarb", "chard", "garlic", "squash", "beans", "onions", "kale", "radishes", "peas"]


def write_conversation(path):
    start = datetime(2025, 4, 1, 9, tzinfo=UTC)
    messages = [(0, "Ines", "I adopted a tortoise called Biscuit from the shelter in Faro.")]
    for day, crop in enumerate(CROPS):
        messages += [
            (day, "Ines", f"I planted {day + 2} rows of {crop} by the shed. It took me most of the morning."),
            (day, "Tom", f"Those {crop} will do well there, I should think. They do like a bit of shade."),
            (day, "Ines", f"That is what everyone says about {crop}. We shall see how it all turns out."),
            (
                day,
                "Tom",
                f"You always worry, and the {crop} always come up. Anyway, it was good to catch up.",
            ),
        ]
    lines = (
        {
            "role": "user",
            "name": name,
            "content": text,
            "timestamp": str(start + timedelta(days=day, minutes=n)),
        }
        for n, (day, name, text) in enumerate(messages)
    )
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def test_from_the_demo_to_ones_own_memory_and_back_after_a_restart(server, visit, tmp_path):
    server.start()
    tab = visit()

    expect(tab.page.get_by_text("The jellyfish gallery")).to_be_visible()
    assert int(tab.figure("live").inner_text()) >= 150
    tab.wait_for_models()
    tab.screenshot("demo-opening")
    expect(tab.suggest("Who has been stealing the crabs?")).to_contain_text("Marmalade the octopus")
    expect(tab.suggest("When does my passport expire?")).not_to_contain_text("You told me")
    expect(tab.suggest("Where do I live?")).to_contain_text("Larkspur Hill")
    tab.screenshot("demo")

    tab.choose("Workspace", "My workspace")
    expect(tab.figure("live")).to_have_text("0")
    tab.screenshot("empty")
    expect(tab.say("I'm allergic to sesame")).to_contain_text("Remembered until")
    tab.say("내 생일은 4월 2일이야")
    tab.say("I live in Leeds")
    moved = tab.say("I moved to York last week")
    expect(moved).to_contain_text("Earlier you said “I live in Leeds”. Replace it?")
    expect(tab.figure("live")).to_have_text("4")
    tab.screenshot("told")
    tab.press("Replace", within=moved)
    expect(tab.figure("live")).to_have_text("3")

    (tmp_path / "rules.md").write_text(HANDBOOK)
    tab.upload(write_conversation(tmp_path / "friends.jsonl"), tmp_path / "rules.md")
    expect(tab.notice("friends.jsonl: 41 stored")).to_be_visible()
    expect(tab.notice("rules.md: 2 stored")).to_be_visible()
    expect(tab.figure("live")).to_have_text("46")

    allergy = tab.say("What am I allergic to?")
    expect(allergy).to_contain_text("sesame")
    expect(tab.say("내 생일 언제야?")).to_contain_text("4월 2일")
    expect(tab.say("How much does a full plot cost?")).to_contain_text("$5 ~ $10 a month. <b>Pay</b> the")
    expect(tab.say("What did Ines adopt?")).to_contain_text("tortoise called Biscuit")
    expect(tab.inspector).to_contain_text("Gate: Answer")
    expect(tab.inspector.locator(".evidence").first.locator(".bar")).to_have_count(4)

    allergy.locator("button.cite").click()
    expect(tab.inspector.locator(".evidence.focused")).to_contain_text("I'm allergic to sesame")
    tab.screenshot("cited")

    tab.press("Summarize")
    expect(tab.dialog).to_contain_text("4 recent questions")
    tab.screenshot("summarize")
    tab.press("and expire 41 memories", within=tab.dialog)
    expect(tab.figure("expired")).to_have_text("41")
    tab.press("Run GC")
    tab.press("Move 41 memories to the trash", within=tab.dialog)
    expect(tab.figure("trashed")).to_have_text("41")
    live = tab.figure("live").inner_text()
    assert int(live) < 15
    tab.screenshot("collected")

    tab.page.goto("about:blank")
    server.stop()
    server.start()
    tab = visit(scheme="dark")

    expect(tab.figure("live")).to_have_text(live)
    expect(tab.transcript).to_contain_text("I moved to York last week")
    tab.wait_for_models()
    expect(tab.say("What is Ines's tortoise called?")).to_contain_text("Biscuit")
    tab.screenshot("restarted-dark")

    tab.choose("Workspace", "데모 (한국어)")
    expect(tab.suggest("방범 경보를 울린 범인이 누구였어?")).to_contain_text("누룽지")
    tab.screenshot("demo-korean-dark")
