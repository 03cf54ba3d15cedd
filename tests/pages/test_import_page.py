from memory import Engine
from memory.ui.importing import background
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


def test_a_table_is_remapped_and_a_chat_is_distilled_with_its_saved_memories(visit):
    tab, account, past = visit("import?workspace=own"), ".st-key-account", ".st-key-imports"

    def drop(name, content):
        assert tab.all(".formats")
        tab.upload({name: content}, ".st-key-source")
        tab.wait_for_import()

    assert "None yet" in tab.text(past)
    drop("notes.csv", f"note;Detail *x*;date\nFlat;{TYPED};03/04/2026\nVet;On Elm Street;\n".encode())
    assert 'line 2: the date "03/04/2026" is ambiguous' in tab.text(account)
    tab.choose("Date order", "Day, month, year")
    tab.wait_for_import()
    assert "3 Apr 2026" in tab.text(account)
    tab.choose("Text", "Detail *x*")
    tab.wait_for_import()
    assert TYPED in tab.text(account)
    assert "None yet" in tab.text(past)
    tab.press("Import 2 records")
    tab.wait_for_import()
    assert tab.figure("stored") == "2"
    tab.press("Undo", past)
    assert "2 memories removed" in tab.notices

    drop("export.zip", zipped({"conversations.json": EXPORT}))
    assert "ChatGPT export" in tab.text(account)
    assert "an edit or a retry replaced" in tab.text(account)
    tab.press("Import 2 records")
    tab.wait_for_import()
    assert "Works nights as a nurse." in tab.text(account)
    tab.toggle_first_box(account)
    tab.press("Store the ticked")
    assert "Stored 1 memory" in tab.notices
    tab.press("Summarize", account)
    tab.press("Make 1 card and archive 2 memories", "dialog")
    assert "Made 1 card" in tab.notices


def test_an_import_into_the_demo_is_warned_of_carried_over_and_then_erased(visit, demo, folder, monkeypatch):
    tab, past = visit("?workspace=en"), ".st-key-imports"

    tab.upload({"rows.csv": b"text\nI keep bees\nI keep bees\nThe share price is $40 right now\n"})
    tab.wait_for_import()
    assert "deleted when the demo is started again" in tab.text("main .callout")
    store = background.store  # From here on, as if each click on Import arrived twice.
    monkeypatch.setattr(background, "store", lambda *arguments: (store(*arguments), store(*arguments)))
    tab.press("Import into my workspace")
    tab.wait_for_import()

    assert "workspace=own" in tab.address
    assert "of 3 records" in tab.text(".figures")
    assert "1 of 2 new records will expire in under" in tab.notices
    tab.press("Import 2 records")
    tab.wait_for_import()
    assert (tab.figure("stored"), tab.figure("duplicate")) == ("2", "1")
    with Engine.open(folder) as engine:
        assert engine.stats().live == 2

    tab.press("Undo and erase", past)
    tab.press("Erase it for good", "dialog")
    assert "Erased 2 memories." in tab.notices
    assert "undone" in tab.text(past)
    assert not tab.all(f"{past} button, .st-key-account")
