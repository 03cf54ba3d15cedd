import threading
from datetime import UTC, datetime

from streamlit.runtime.context import ContextProxy

from memory import Engine
from memory.ui import palette
from memory.ui.chat import composer


def test_a_demos_clock_moves_its_queue_empties_and_it_can_start_again(demo, visit):
    tab = visit()
    live, queue = tab.figure("live"), ".st-key-queue"

    assert "4 ready" in tab.text(queue)
    tab.press("Approve", queue)
    assert "3 ready" in tab.text(queue)
    tab.press("Undo")
    assert "4 ready" in tab.text(queue)

    tab.press("+30 d")
    assert "30 d ahead" in tab.text("aside")
    assert tab.figure("live") != live
    tab.press("Reset")
    assert tab.figure("live") == live

    tab.choose("Conversation", "Hi, I'm Wren Tolliver")
    assert "I'm allergic to latex" in tab.text(".st-key-transcript")
    tab.press("Trash", ".st-key-transcript")
    assert tab.figure("live") == str(int(live) - 1)
    tab.press("Delete it all")
    assert tab.figure("live") == live


def test_a_chat_models_answer_is_checked_and_its_failure_loses_nothing(endpoint, visit, folder, monkeypatch):
    monkeypatch.setenv("MEMLOUPE_CHAT_MODEL", "stand-in")
    tab = visit("?workspace=own")

    assert "not been called yet" in tab.text(".chat-model")
    endpoint.fail_reading(401, "Incorrect API key provided")
    endpoint.fail(401, "Incorrect API key provided")
    assert "OPENAI_API_KEY" in tab.say("My bicycle is a green Brompton")
    assert tab.figure("live") == "1"
    assert palette.BAD in tab.one(".chat-model .dot")["style"]

    endpoint.reply("Your bicycle is a green Brompton [1]. It cost 900 pounds [7].")
    tab.say("What colour is my bicycle?")
    assert palette.GOOD in tab.one(".chat-model .dot")["style"]
    assert tab.texts(".st-key-transcript button.cite") == ["1"]
    assert tab.texts(".st-key-transcript .cite.flagged") == ["7"]
    tab.open_tab("Details")
    assert "unsupported" in tab.texts(".st-key-inspector .badge")
    assert "by words" in tab.text(".st-key-inspector")
    tab.open_tab("Prompt")
    assert tab.all(".st-key-inspector .prompt")[-1].get_text() == endpoint.prompts[-1][-1]["content"]

    tab.rate(tab.replies[-1], helpful=True)
    tab.press("Pin")
    assert "Pinned" in tab.text(".st-key-transcript")
    with Engine.open(folder) as engine:
        (memory,) = engine.find()
    assert (memory.references, memory.pinned) == (2, True)


def test_bad_input_gets_a_sentence_and_scopes_stay_apart(visit):
    tab = visit("?workspace=own")

    essay = "word " * 2000
    tab.type(essay)
    assert "too long" in tab.notices
    assert tab.widget("Tell me something", kinds="chat_input").proto.value == essay

    tab.upload({"cut.jsonl": b'{"role": "user", "content": "I own a canoe"}\n{"role": "us'})
    tab.wait_for_import()
    assert "cut.jsonl" in tab.notices
    assert "line 2" in tab.notices
    assert tab.figure("live") == "0"

    tab.say("I own a kayak")
    tab.choose("User", "sam")
    assert tab.figure("live") == "0"
    assert "kayak" not in tab.text(".st-key-transcript")
    tab.reload()
    assert tab.widget("User", kinds="selectbox").value == "sam"

    tab.open("?workspace=elsewhere")
    assert "'elsewhere'" in tab.notices
    tab.press("Start over")
    assert tab.figure("live") == "1"


def test_the_demo_opens_on_an_answer_and_both_jobs_move_its_panels_and_can_be_undone(demo, visit):
    tab = visit()
    assert (len(tab.replies), bool(tab.replies[0].select("button.cite"))) == (1, True)
    assert tab.all(".st-key-inspector .evidence")
    assert tab.widget("Take the tour", "main")

    def panels():
        return tab.chart_data(".st-key-expiry"), tab.text(".st-key-size .legend")

    seen = [panels()]
    for job in ("Summarize", "Run GC"):
        tab.press(job)
        tab.confirm()
        assert panels() not in seen
        seen.append(panels())
    assert len(tab.all(".st-key-notice .callout")) == 1

    tab.press("Undo GC and Summarize")
    assert panels()[1] == seen[0][1]


def test_a_summary_that_raises_the_live_count_says_why(visit, engine):
    for text in ("My dog is called Bori", "I decided to rent the flat in Porto"):
        engine.ask(text)
        engine.update(engine.find()[0].id, pinned=True)
    tab = visit("?workspace=own")

    tab.press("Summarize")
    tab.confirm()

    assert "The live count rose from 2 to 3, because a card counts as a memory" in tab.notices


def test_a_reload_while_a_reply_is_under_way_gets_the_reply(endpoint, visit, engine, monkeypatch):
    engine.remember("My dog is called Bori", pinned=True)
    reloaded, follow = threading.Event(), composer.follow
    endpoint.objection = lambda _: None if reloaded.wait(60) else "Nobody came back for it."
    endpoint.reply("Your dog is called Bori [1].")
    tab = visit("?workspace=own")
    monkeypatch.setattr(composer, "follow", lambda _: None)  # A reload stops the page's script here.
    tab.type("What is my dog called?")

    monkeypatch.setattr(composer, "follow", lambda slot: (reloaded.set(), follow(slot)))
    tab.reload()

    assert tab.texts(".said") == ["What is my dog called?"]
    assert "Your dog is called Bori" in tab.replies[-1].get_text()


def test_a_models_markdown_is_drawn_safely_and_its_code_cites_nothing(endpoint, visit, engine):
    engine.remember("My dog is called Bori", pinned=True)
    endpoint.reply(
        "Your dog is called **Bori** [1].\n\n- Try items[0] or `items[2]`.\n\n```python\nrows[3] = 1\n```\n"
        "![dog](http://pictures.invalid/a.png) <img src=x onerror=alert(1)> [Vet](http://vet.invalid)"
    )
    tab = visit("?workspace=own")

    reply = tab.say("What is my dog called?")

    assert (tab.texts(".markdown strong"), tab.texts(".markdown .cite")) == (["Bori"], ["1"])
    assert tab.texts(".markdown code") == ["items[2]", "rows[3] = 1"]
    assert all(text in reply for text in ("items[0]", "<img src=x", "Vet (http://vet.invalid)"))
    assert "unsupported" not in tab.texts(".st-key-inspector .badge")
    tab.follow("Trace")
    assert "Your dog is called Bori [1]." in tab.text(".reply")


def test_dates_are_in_the_browsers_zone_and_a_plain_date_stays_itself(visit, engine, monkeypatch):
    monkeypatch.setattr(ContextProxy, "timezone", "America/Los_Angeles")
    engine.remember("My dog is called Bori", occurred_at=datetime(2026, 2, 10, 3, tzinfo=UTC), pinned=True)
    tab = visit("?workspace=own")
    tab.upload({"log.csv": b"date,text\n2026-02-10,The boiler was serviced by Halden Heating\n"})
    tab.wait_for_import()

    for question, day in {"What is my dog called?": "9 Feb", "Who serviced the boiler?": "10 Feb"}.items():
        assert f"{day} 2026" in tab.say(question)
        assert f"{day} 2026" in tab.texts(".st-key-inspector .evidence")[0]
    for day, text in {"2026-02-09": "Bori", "2026-02-10": "boiler"}.items():
        tab.open(f"memories?workspace=own&said={day}..{day}")
        assert (tab.figure("listed"), text in tab.text("dataframe")) == ("1", True)
