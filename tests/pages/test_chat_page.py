from memory import Engine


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
    tab.press("Start the demo again")
    assert tab.figure("live") == live


def test_a_chat_models_answer_is_checked_and_its_failure_loses_nothing(endpoint, visit, folder, monkeypatch):
    monkeypatch.setenv("MEMLOUPE_CHAT_MODEL", "stand-in")
    tab = visit("?workspace=own")

    endpoint.fail(401, "Incorrect API key provided")
    assert "OPENAI_API_KEY" in tab.say("My bicycle is a green Brompton")
    assert tab.figure("live") == "1"

    endpoint.reply("Your bicycle is a green Brompton [1]. It cost 900 pounds [7].")
    tab.say("What colour is my bicycle?")
    assert tab.texts(".st-key-transcript button.cite") == ["1"]
    assert tab.texts(".st-key-transcript .cite.flagged") == ["7"]
    tab.open_tab("Details")
    assert "unsupported" in tab.texts(".st-key-inspector .badge")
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
