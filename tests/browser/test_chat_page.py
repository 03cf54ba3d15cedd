from playwright.sync_api import expect

from memory import Engine

LIGHT = {"MEMLOUPE_MODELS": "light"}


def test_a_demos_clock_moves_its_queue_empties_and_it_can_start_again(server, visit):
    server.start(**LIGHT)
    tab = visit()
    tab.wait_for_models()
    live, queue = tab.figure("live").inner_text(), tab.page.locator(".st-key-queue")

    expect(queue).to_contain_text("4 ready")
    tab.press("Approve", within=queue)
    expect(queue).to_contain_text("3 ready")
    tab.press("Undo")
    expect(queue).to_contain_text("4 ready")

    tab.press("+30 d")
    expect(tab.page.get_by_text("30 d ahead")).to_be_visible()
    expect(tab.figure("live")).not_to_have_text(live)
    tab.screenshot("a-month-on")
    tab.press("Reset")
    expect(tab.figure("live")).to_have_text(live)

    tab.choose("Conversation", "Hi, I'm Wren Tolliver")
    expect(tab.transcript).to_contain_text("I'm allergic to latex")
    tab.press("Forget", within=tab.transcript)
    expect(tab.figure("live")).to_have_text(str(int(live) - 1))
    tab.press("Start the demo again")
    expect(tab.figure("live")).to_have_text(live)


def test_a_chat_models_answer_is_checked_and_its_failure_loses_nothing(endpoint, server, visit):
    server.start(**LIGHT, MEMLOUPE_CHAT_MODEL="stand-in")
    tab = visit("?workspace=own")
    tab.wait_for_models()

    endpoint.fail(401, "Incorrect API key provided")
    expect(tab.say("My bicycle is a green Brompton")).to_contain_text("OPENAI_API_KEY")
    expect(tab.figure("live")).to_have_text("1")

    endpoint.reply("Your bicycle is a green Brompton [1]. It cost 900 pounds [7].")
    answer = tab.say("What colour is my bicycle?")
    expect(answer.locator("button.cite")).to_have_text("1")
    expect(answer.locator(".cite.flagged")).to_have_text("7")
    tab.inspector.get_by_role("tab", name="Details").click()
    expect(tab.inspector.get_by_text("unsupported", exact=True)).to_be_visible()
    tab.screenshot("citation-check")
    tab.inspector.get_by_role("tab", name="Prompt").click()
    expect(tab.inspector.locator(".prompt").last).to_have_text(endpoint.prompts[-1][-1]["content"])
    tab.screenshot("prompt")

    answer.get_by_role("radio").first.click()
    tab.press("Keep")
    expect(tab.transcript).to_contain_text("Kept for good")
    with Engine.open(server.folder) as engine:
        (memory,) = engine.find()
    assert (memory.references, memory.pinned) == (2, True)


def test_bad_input_gets_a_sentence_and_scopes_stay_apart(server, visit, tmp_path):
    server.start(**LIGHT)
    tab = visit("?workspace=own")
    tab.wait_for_models()

    essay = "word " * 2000
    tab.type(essay)
    expect(tab.notice("too long").first).to_be_visible()
    expect(tab.message_box).to_have_value(essay)

    (tmp_path / "cut.jsonl").write_text('{"role": "user", "content": "I own a canoe"}\n{"role": "us')
    tab.upload(tmp_path / "cut.jsonl")
    expect(tab.notice("cut.jsonl")).to_contain_text("line 2")
    expect(tab.figure("live")).to_have_text("0")

    tab.say("I own a kayak")
    tab.choose("User", "sam", typed=True)
    expect(tab.figure("live")).to_have_text("0")
    expect(tab.transcript).not_to_contain_text("kayak")
    tab.page.reload()
    expect(tab.page.get_by_role("combobox", name="User")).to_have_value("sam")

    tab.open("?workspace=elsewhere")
    expect(tab.notice("'elsewhere'")).to_be_visible()
    tab.press("Start over")
    expect(tab.figure("live")).to_have_text("1")


def test_without_a_network_it_runs_on_keywords_and_says_so(server, visit, tmp_path):
    server.start(HF_HUB_OFFLINE="1", HF_HOME=str(tmp_path / "hub"), XDG_CACHE_HOME=str(tmp_path / "cache"))
    tab = visit()

    expect(tab.page.get_by_role("button", name="Try loading again")).to_be_visible()
    expect(tab.notice("Searching by keyword only, as the embedder is not working.")).to_be_visible()
    expect(tab.suggest("Who has been stealing the crabs?")).to_contain_text("Marmalade the octopus")
    expect(tab.inspector).to_contain_text("Searched by keyword only.")
    tab.screenshot("offline")
