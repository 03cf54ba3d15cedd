from dataclasses import replace

from memory import Engine, Scope, Status
from memory.core.draft import Draft
from memory.core.record import Stance


def retype(tab, text):
    tab.fill("Text", text, "dialog")
    tab.press("Save", "dialog")


def test_a_refused_text_is_stored_anyway_and_two_tabs_do_not_overwrite_each_other(visit, folder):
    tab = visit("memories?workspace=own")

    tab.press("Add a memory")
    tab.fill("Text", "ok thanks", "dialog")
    tab.press("Remember", "dialog")
    assert "The store gate refused it." in tab.text("dialog")
    tab.press("Store anyway", "dialog")
    assert tab.text(".memory-text") == "ok thanks"

    other = visit(tab.address)
    for each in (tab, other):
        each.press("Edit")
    retype(tab, "The tide tables are in the shed.")
    assert "Saved." in tab.notices
    retype(other, "The oars are in the shed.")
    assert "changed elsewhere" in other.text("dialog")
    assert "tide tables" in other.text("dialog .diff")
    with Engine.open(folder) as engine:
        assert engine.find()[0].text == "The tide tables are in the shed."
    other.press("Save", "dialog")
    assert other.text(".memory-text") == "The oars are in the shed."


def test_everything_is_exported_whichever_task_is_chosen(visit, folder):
    with Engine.open(folder) as engine:
        for task in ("boat", "shed"):
            engine.remember(f"The {task} needs a coat of paint.", scope=Scope(task=task))
    tab = visit("memories?workspace=own&task=boat")

    listed, everything = (tab.download("CSV", f".st-key-export-{which}-csv") for which in ("listed", "all"))

    assert "Everything: 2," in tab.text()
    assert (b"shed" in listed, b"shed" in everything, b"boat" in everything) == (False, True, True)


def test_memories_are_found_by_meaning_and_erased(visit, folder):
    with Engine.open(folder) as engine:
        engine.remember("The harbour master keeps a grey parrot.")
        engine.remember("The invoice is due on Friday.")
        engine.remember("The oars are in the shed.")
    tab = visit("memories?by=meaning&q=a+pet+bird")

    assert tab.figure("listed") == "3"
    assert not tab.all(".st-key-outcome .callout")
    tab.select(cells=[[0, "Memory"]])
    assert "grey parrot" in tab.text(".st-key-detail")
    tab.select(rows=[0, 1])
    tab.press("Erase", ".st-key-actions")
    tab.press("Erase 2 memories for good", "dialog")

    assert "This user has no such memory." in tab.text()
    with Engine.open(folder) as engine:
        assert len(engine.find(statuses=tuple(Status))) == 1


def test_a_memory_is_marked_as_replacing_another_and_its_stance_is_corrected(visit, workspace, engine):
    old = engine.remember("The oars are in the shed.", pinned=True).memory_id
    draft = Draft(text="If anyone asks, try the loft.", wordings=("The oars are in the loft.",), pinned=True)
    new = workspace.writer.remember(replace(draft, stance=Stance.SUPPOSED), Scope()).memory_id
    tab = visit(f"memories?workspace=own&memory={new}")
    assert "supposed" in tab.texts(".st-key-detail .badge")
    assert "“The oars are in the loft.” (the chat model's words)" in tab.text(".st-key-detail")

    tab.press("Edit")
    tab.widget("Stance", "dialog").set_value(Stance.STATED)
    tab.press("Save", "dialog")
    assert (engine.get(new).stance, engine.get(new).wordings) == ("stated", draft.wordings)

    tab.press("Replaces…")
    tab.fill("Find it", "shed", "dialog")
    tab.press("Replace this", "dialog")
    assert (engine.get(old).status, engine.get(new).supersedes) == ("superseded", (old,))
    tab.press("Undo")
    assert engine.get(old).status == "live"


def test_metadata_is_shown_and_edited_and_a_shared_memory_is_only_shown(visit, folder):
    with Engine.open(folder) as engine:
        own = engine.remember("The oars are in the shed.", metadata={"shelf": 2}).memory_id
        shared = engine.remember("The shed is locked at six.", shared=True).memory_id
    tab = visit(f"memories?workspace=own&memory={own}")

    assert '{"shelf": 2}' in tab.text(".st-key-detail")
    tab.press("Edit")
    tab.fill("Metadata, as JSON", "{shelf: 3}", "dialog")
    tab.press("Save", "dialog")
    assert "Metadata is not valid JSON" in tab.text("dialog")
    tab.fill("Metadata, as JSON", '{"shelf": 3}', "dialog")
    tab.press("Save", "dialog")
    assert '{"shelf": 3}' in tab.text(".st-key-detail")

    detail = visit(f"memories?workspace=own&memory={shared}").text(".st-key-detail")
    assert "choose the user (shared)" in detail
    assert "Erase" not in detail
