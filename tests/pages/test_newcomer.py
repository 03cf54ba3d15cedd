"""What makes the pages plain to someone who has not seen them before."""

from pathlib import Path

from memory.core.metrics import Metric, Totals
from memory.ui.quality.definitions import grade

PAGES = sorted(page.stem for page in (Path(__file__).parents[2] / "pages").glob("*.py"))


def test_every_page_says_what_it_is_for_and_explains_its_terms(visit):
    tab, explained = visit("?workspace=own"), set()
    for page in PAGES:
        tab.open(f"{page}?workspace=own")
        assert (tab.text("h1").lower(), tab.text(".purpose").endswith(".")) == (page, True)
        explained.update(tab.texts(".st-key-page-header .facts .muted"))
    assert explained >= {"GC", "Tier", "Support", "Gate", "k", "Tenant"}


def test_controls_and_rules_start_folded_to_a_few(visit):
    tab, inputs = visit("retrieval?workspace=own"), ":is(slider, number_input)"

    assert len(tab.all(f".st-key-knobs {inputs}:not(:is(expander, expandable) *)")) == 3
    tab.open("settings?workspace=own")
    assert len(tab.all(f"main {inputs}:not(:is(expander, expandable) *)")) == 6


def test_a_notice_is_one_stays_on_its_page_and_undoes_all_of_its_action(visit):
    tab = visit("?workspace=own")
    tab.upload({"a.txt": b"The canoe is in the boathouse.", "b.txt": b"The oars are in the shed."})
    tab.wait_for_import()
    assert (tab.figure("live"), len(tab.all(".st-key-notice .callout"))) == ("2", 1)

    tab.press("Undo")
    assert (tab.figure("live"), "Undone" in tab.notices) == ("0", True)
    tab.follow("Lifecycle")
    assert not tab.all(".st-key-notice")


def test_a_bulk_trash_marks_what_is_pinned(visit, engine):
    engine.remember("The oars are in the shed.", pinned=True)
    tab = visit("memories?workspace=own")

    tab.select(rows=[0])
    tab.press("Trash", ".st-key-actions")

    assert "This includes 1 pinned memory" in tab.text("dialog")
    assert "Pinned! To the trash" in tab.text("dialog dataframe")


def test_a_declined_question_keeps_nothing_and_the_map_has_a_legend(visit, engine):
    engine.remember("The oars are in the shed.", pinned=True)
    tab = visit("retrieval?workspace=own&q=When does my passport expire?&tab=Map")

    assert "Declined" in tab.text(".verdict")
    assert (tab.figure("good enough"), "kept" in tab.text(".verdict")) == ("0", False)
    assert all(key in tab.text(".legend") for key in ("long tier", "evidence", "not found"))


def test_good_and_bad_metrics_look_different(endpoint, visit, engine):
    engine.remember("My dog is called Bori", pinned=True)
    endpoint.reply("Your dog is called Max [1].")
    tab = visit("?workspace=own")
    tab.say("What is my dog called?")

    tab.follow("Quality")

    assert tab.texts(f".st-key-metric-{Metric.GROUNDING} .badge") == ["poor"]
    assert tab.texts(f".st-key-metric-{Metric.MISSING_CITATION} .badge") == ["good"]
    assert grade(Metric.GROUNDING, Totals()) is None
