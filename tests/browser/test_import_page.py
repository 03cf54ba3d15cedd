from playwright.sync_api import expect

from tests.importing.samples import gpt_chat, gpt_instructions, gpt_message, zipped

TYPED = "Rent is $5 ~ $10 <b>a day</b> ![x](/pixel.png)"
EXPORT = [
    gpt_chat(
        gpt_instructions("Works nights as a nurse.", "Answer in metric units."),
        gpt_message("user", "I am allergic to sesame."),
        gpt_message("user", "What can I cook tonight?"),
        gpt_message("assistant", "Try a leek risotto."),
        drafts=[gpt_message("assistant", "Try hummus.")],
        title="Dinner",
    )
]


def test_a_table_is_remapped_and_a_chat_is_distilled_with_its_saved_memories(server, visit, tmp_path):
    (tmp_path / "notes.csv").write_text(
        f"note;Detail *x*;date\nFlat;{TYPED};03/04/2026\nVet;On Elm Street;\n"
    )
    (tmp_path / "export.zip").write_bytes(zipped({"conversations.json": EXPORT}))
    server.start(MEMLOUPE_MODELS="light")
    tab = visit("import?workspace=own")
    page, account, past = tab.page, tab.page.locator(".st-key-account"), tab.page.locator(".st-key-imports")
    requested = []
    page.on("request", lambda request: requested.append(request.url))

    def drop(name):
        expect(page.locator(".formats")).to_be_visible()
        tab.settle()
        page.locator(".st-key-source input[type=file]").set_input_files(tmp_path / name)

    expect(past).to_contain_text("None yet")
    drop("notes.csv")
    expect(account).to_contain_text('line 2: the date "03/04/2026" is ambiguous')
    tab.choose("Date order", "Day, month, year")
    expect(account).to_contain_text("3 Apr 2026")
    tab.choose("Text", "Detail *x*")
    expect(account).to_contain_text(TYPED)
    expect(past).to_contain_text("None yet")
    tab.screenshot("import-table")
    tab.press("Import 2 records")
    expect(tab.figure("stored")).to_have_text("2")
    tab.press("Undo", past)
    expect(tab.notice("2 memories removed")).to_be_visible()

    drop("export.zip")
    expect(account).to_contain_text("ChatGPT export")
    expect(account).to_contain_text("an edit or a retry replaced")
    tab.press("Import 2 records")
    expect(account).to_contain_text("Works nights as a nurse.")
    tab.screenshot("import")
    account.get_by_test_id("stCheckbox").first.click()
    tab.press("Store the ticked")
    expect(tab.notice("Stored 1 memory")).to_be_visible()
    tab.press("Distil", account)
    tab.press("Make 1 card and archive 2 memories", tab.dialog)
    expect(tab.notice("Made 1 card")).to_be_visible()
    assert [url for url in requested if "pixel" in url] == []
