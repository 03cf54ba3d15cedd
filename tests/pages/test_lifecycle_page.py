import json
from datetime import UTC, datetime

from memory import Engine
from memory.ui.charts import EXPIRED, SERIES
from memory.workspace import Workspace
from tests.store.records import DAY, put, record


def test_a_gc_is_previewed_amended_applied_and_undone(demo, visit):
    tab = visit("lifecycle")
    expired, trashed = (int(tab.figure(name)) for name in ("expired", "trashed"))

    tab.press("Run GC")
    assert "What did the sound check give at the bench?" in tab.text("dialog")
    tab.press("Pin it", "dialog")
    assert "this plan harms none" in tab.text("dialog")
    tab.select("dialog", rows=[3])
    tab.press("Leave out", "dialog")
    assert tab.figure("expired") == str(expired)

    tab.press(f"ove {expired - 2} memories to the trash and pin 1 memory", "dialog")
    assert tab.figure("expired") == "1"
    assert tab.figure("trashed") == str(trashed + expired - 2)

    tab.open_tab("Journal")
    tab.press("Undo", ".st-key-journal")
    assert (tab.figure("expired"), tab.figure("trashed")) == (str(expired), str(trashed))

    tab.open_tab("Trash")
    tab.select(rows=[0])
    tab.press("Restore 1")
    assert tab.figure("trashed") == str(trashed - 1)

    tab.open_tab("Cards")
    tab.click(tab.one(".beside button.cite"))
    assert tab.all(".source.focused mark")

    tab.press("Erase", "[class*=st-key-erase-]")
    tab.press("Erase 1 memory for good", "dialog")
    assert "Erased 1 memory." in tab.text()


def test_looking_ahead_and_a_copy_change_nothing_and_a_user_can_be_erased(visit, folder):
    with Engine.open(folder) as engine:
        for number in range(3):
            engine.remember(f"Crate {number} holds the winter bulbs", tier="work", importance=0.2)
    tab = visit("lifecycle")

    tab.fill("Look ahead", tab.widget("Look ahead").options[-1])
    assert tab.figure("expired") == "3"
    tab.press("Run GC")
    assert tab.widget("to the trash", "dialog").disabled
    tab.dismiss_dialog()

    tab.press("Copy to sandbox")
    assert "Sandbox clock" in tab.text("aside")
    tab.press("Run GC")
    tab.press("Move 3 memories to the trash", "dialog")
    assert tab.figure("trashed") == "3"
    tab.press("Delete it all")
    assert tab.figure("live") == "3"

    tab.open_tab("Jobs")
    tab.press("Erase this user")
    tab.fill("", "default", "dialog")
    tab.press("Erase everything for good", "dialog")
    assert tab.figure("live") == "0"


def test_what_has_just_expired_is_grey_on_the_timeline(visit, folder):
    now = datetime.now(UTC)
    crates = [record(f"Crate {n}.", stored_at=now - DAY, expires_at=now + n * DAY) for n in (0, 1)]
    with Workspace.open(folder) as workspace:
        put(workspace.store, *crates)

    ((bars, *_),) = visit("lifecycle").chart_data(".st-key-timeline")

    assert len(bars["marker"]["color"]) == 2
    assert bars["marker"]["color"].count(SERIES[EXPIRED]) == 1


def test_a_conversation_is_replayed_and_charted(visit):
    said = (
        {
            "role": "user",
            "content": f"I photographed heron h{n} beside pond p{n}. It was all rather nice, really.",
            "timestamp": (datetime.now(UTC) - (9 - n // 4) * DAY).isoformat(),
        }
        for n in range(12)
    )
    tab = visit("lifecycle?workspace=own&tab=Simulation")
    tab.upload({"walks.jsonl": "\n".join(map(json.dumps, said)).encode()})
    tab.wait_for_import()
    assert "What would forgetting cost?" in tab.text()
    own, *demos = tab.widget("Conversation").options
    assert (own, [name[:5] for name in demos]) == ("walks.jsonl (12 messages)", ["Demo:"] * 2)

    tab.choose("Conversation", own)
    tab.press("Run")

    assert tab.figure("answerable").endswith("%")
    assert [len(lines) for lines in tab.chart_data()] == [2, 2]
    assert "Search is by keyword only" in tab.text()


def test_bars_carry_their_text_and_what_is_ticked_while_looking_ahead_is_extended_and_pinned(
    visit, workspace
):
    now = datetime.now(UTC)
    crates = [record(f"Crate {n}.", stored_at=now, expires_at=now + 2 * DAY) for n in range(3)]
    put(workspace.store, *crates, record("The <b>barrel</b>.", stored_at=now, expires_at=now + 9 * DAY))
    tab = visit("lifecycle")
    ((bars, *_),) = tab.chart_data(".st-key-timeline")
    assert len(bars["y"]) == 2
    assert [label["text"] for label in tab.chart_layout(".st-key-timeline")["annotations"]][:2] == [
        "<b>3 memories</b>, such as: Crate 0.",
        "The &lt;b&gt;barrel&lt;/b&gt;.",
    ]

    tab.fill("Look ahead", "+3 d")
    for action, expired in {"Extend 1": "2", "Pin 1": "1"}.items():
        tab.select(rows=[0])
        tab.press(action)
        assert tab.figure("expired") == expired

    tab.open_tab("Journal")
    pinned, extended = tab.texts(".entry")[:2]
    assert "Pinned 1 memory “Crate 1.”" in pinned
    assert "Extended 1 memory “Crate 0.”" in extended
