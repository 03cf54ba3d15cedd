"""A new user's first quarter of an hour, on the default models and with no key."""

import json
from datetime import UTC, datetime, timedelta

from tests.pages.tab import close_dashboard

HANDBOOK = """# Allotment rules

## Water

The standpipes are turned off from November to March, so that they do not freeze.

## Fees

A full plot costs $5 ~ $10 a month. <b>Pay</b> the treasurer ![logo](http://pictures.invalid/logo.png).
"""
CROPS = ["leeks", "rhubarb", "chard", "garlic", "squash", "beans", "onions", "kale", "radishes", "peas"]


def conversation():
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
    return "\n".join(map(json.dumps, lines)).encode()


def test_from_the_demo_to_ones_own_memory_and_back_after_a_restart(visit, monkeypatch):
    monkeypatch.delenv("MEMLOUPE_MODELS")
    tab = visit()

    assert "The jellyfish gallery" in tab.text()
    assert int(tab.figure("live")) >= 150
    assert "Marmalade the octopus" in tab.suggest("Who has been stealing the crabs?")
    assert "You told me" not in tab.suggest("When does my passport expire?")
    assert "Larkspur Hill" in tab.suggest("Where do I live?")

    tab.choose("Workspace", "My workspace")
    assert tab.figure("live") == "0"
    assert "Until" in tab.say("I'm allergic to sesame")
    tab.say("내 생일은 4월 2일이야")
    tab.say("I live in Leeds")
    assert "replace “I live in Leeds”?" in tab.say("I moved to York last week")
    assert tab.figure("live") == "4"
    tab.press("Replace", tab.replies[-1])
    assert tab.figure("live") == "3"

    tab.upload({"friends.jsonl": conversation(), "rules.md": HANDBOOK.encode()})
    tab.wait_for_import()
    assert "friends.jsonl: 41 stored" in tab.notices
    assert "rules.md: 2 stored" in tab.notices
    assert tab.figure("live") == "46"

    allergy = len(tab.replies)
    assert "sesame" in tab.say("What am I allergic to?")
    assert "4월 2일" in tab.say("내 생일 언제야?")
    assert "$5 ~ $10 a month. <b>Pay</b> the" in tab.say("How much does a full plot cost?")
    assert "tortoise called Biscuit" in tab.say("What did Ines adopt?")
    assert "Gate: Answer" in tab.text(".st-key-inspector")
    assert len(tab.one(".st-key-inspector .evidence").select(".bar")) == 4

    tab.click(tab.replies[allergy].select_one("button.cite"))
    assert "I'm allergic to sesame" in tab.text(".st-key-inspector .evidence.focused")

    tab.press("Summarize")
    assert "4 recent questions" in tab.text("dialog")
    tab.press("and expire 41 memories", "dialog")
    assert tab.figure("expired") == "41"
    tab.press("Run GC")
    tab.press("Move 41 memories to the trash", "dialog")
    assert tab.figure("trashed") == "41"
    live = tab.figure("live")
    assert int(live) < 15

    close_dashboard()
    tab = visit()

    assert tab.figure("live") == live
    assert "I moved to York last week" in tab.text(".st-key-transcript")
    assert "Biscuit" in tab.say("What is Ines's tortoise called?")

    tab.choose("Workspace", "데모 (한국어)")
    assert "누룽지" in tab.suggest("방범 경보를 울린 범인이 누구였어?")
    assert tab.widget("아는 것을 물어보세요", kinds="chat_input")
    tab.press("둘러보기")
    assert "에이전트가 지나가는 말을" in tab.text(".st-key-tour")
