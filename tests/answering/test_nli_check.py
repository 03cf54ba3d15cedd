"""The only tests that load the citation model."""

import threading
from uuid import uuid4

import pytest

from memory import Engine, Scope
from memory.models import registry
from memory.models.local import entailment
from memory.models.registry import Models, ModelState, choose_models
from memory.models.settings import ModelSettings
from memory.workspace import Workspace
from tests.migrated import migrated

DOG = "My dog is called Bori."
DOSES = "I take 500 mg of metformin and 10 mg of lisinopril."
PROSE = (
    "We had a long week at the bakery. The new oven arrived late and the fitter was ill. "
    "My sister Ana helped with the morning shift. I finally hired a second baker, who starts in June. "
    "The flour supplier has raised prices again. Sales of rye bread are up."
)

FAITHFUL = [
    (DOG, "Yes, on 2 March 2026 you told me that your dog is called Bori"),
    (DOG, "According to my notes, your dog's name is Bori"),
    ("I have three children.", "You have 3 children"),
    ("I don't eat meat.", "No, you do not eat meat"),
    ("I cycle to the office.", "You go to work by bike"),
    ("I live in Lisbon.", "You previously lived in Lisbon"),
    ("The rent went up to 1,350.", "Your rent is now 1,350"),
    ("We decided to use PostgreSQL for billing.", "You decided to use PostgreSQL for billing"),
    ("Dana owes Omar 40 euros.", "Omar is owed 40 euros by Dana"),
    (DOSES, "You take 10 mg of lisinopril"),
    (PROSE, "You hired a second baker"),
]
UNFAITHFUL = [
    ("Dana owes Omar.", "Omar owes Dana"),
    ("Dana owes Omar money.", "Omar owes Dana money"),
    ("I owe Omar 40 euros.", "Omar owes you 40 euros"),
    (DOSES, "You take 10 mg of metformin and 500 mg of lisinopril"),
    (DOSES, "You take 10 mg of metformin"),
    ("Ibuprofen is 400 mg and aspirin is 81 mg.", "Ibuprofen is 81 mg and aspirin is 400 mg"),
    ("The flight goes from Lisbon to Oslo.", "The flight goes from Oslo to Lisbon"),
    ("My son is allergic to peanuts.", "You are allergic to peanuts"),
    ("I live in Porto, not Lisbon.", "You live in Lisbon"),
    (DOG, "Your dog is called Max"),
    (PROSE, "Sales of rye bread are down"),
]


@pytest.fixture(autouse=True)
def _citation_model(monkeypatch):
    monkeypatch.delenv("MEMLOUPE_CITATION_MODEL")


@pytest.fixture
def check(engine, set_gate):
    """How a reply that cites this fact is judged, by what, and whether that renews the fact."""
    set_gate(unsure=0, answer=0)

    def take_turn(fact, reply, **options):
        scope = Scope(user=uuid4().hex)
        memory_id = engine.remember(fact, scope=scope, **options).memory_id
        briefing = engine.hooks.before_llm_call(fact, scope=scope)
        (sentence,) = engine.hooks.after_llm_call(briefing, fact, f"{reply} [1].").sentences
        return sentence.grounding, sentence.checker, engine.get(memory_id, scope=scope).references

    return take_turn


def test_a_faithful_sentence_passes_in_any_wording(check):
    assert [case for case in FAITHFUL if check(*case) != ("supported", "model", 1)] == []


def test_exchanged_people_or_amounts_do_not_pass_and_renew_nothing(check):
    assert [case for case in UNFAITHFUL if check(*case) != ("unsupported", "model", 0)] == []


def test_the_chat_models_own_reply_is_checked_too(endpoint, engine, scope, set_gate, set_policy):
    set_gate(unsure=0, answer=0)
    set_policy(model_reading=False)
    engine.remember("Dana owes Omar.", scope=scope)
    endpoint.reply("Omar owes Dana [1]. Dana owes Omar [1].")

    turn = engine.ask("Who owes Omar?", scope=scope)

    assert [sentence.grounding for sentence in turn.sentences] == ["unsupported", "supported"]


def test_a_speakers_i_is_that_speaker(check):
    assert check("I manage Ben.", "Ana manages Ben", speaker="Ana")[0] == "supported"
    assert check("I manage Ben.", "Ben manages Ana", speaker="Ana")[0] == "unsupported"


def test_another_language_is_checked_by_its_words(check):
    for fact, reply in (("나는 부산에 살아.", "부산에 살고 계세요"), ("Die Miete beträgt 900 Euro.",) * 2):
        assert check(fact, reply.rstrip(".")) == ("supported", "words", 1)


class TestWithoutTheModel:
    @pytest.fixture(autouse=True)
    def _empty_folder(self, _citation_model, monkeypatch, tmp_path):
        monkeypatch.setenv("MEMLOUPE_CITATION_MODEL", str(tmp_path))

    def test_the_word_check_runs_and_the_status_says_why(self, check, workspace):
        assert check(DOG, "Your dog is called Bori") == ("supported", "words", 1)
        assert "is not a whole model" in workspace.models.entailer_status().detail

    def test_nothing_loads_it_before_a_models_reply_is_checked(self, engine, workspace, scope):
        engine.remember(DOG, scope=scope)

        assert engine.ask("What is my dog called?", scope=scope).citations
        assert workspace.models.entailer_status().state is ModelState.IDLE

    def test_a_dashboards_reply_does_not_wait_for_it(self, monkeypatch, folder, clock, scope):
        real = Models(choose_models("light", settings := ModelSettings()), settings)
        real.embedder()
        model = registry._local_entailer(ModelSettings.model_construct().citation_model).load()
        downloaded = threading.Event()
        monkeypatch.setattr(entailment, "LocalEntailer", lambda *_: downloaded.wait(60) and model)
        with (
            Workspace.open(migrated(folder), preset="light") as blank,
            Workspace(folder, blank.store, Models(real.choice, settings, wait=False), clock) as dashboard,
        ):
            engine = Engine(dashboard)
            engine.remember(DOG, scope=scope)

            def checker():
                briefing = engine.hooks.before_llm_call(DOG, scope=scope)
                return engine.hooks.after_llm_call(briefing, DOG, "It is Bori [1].").sentences[0].checker

            assert checker() == "words"
            downloaded.set()
            real.entailer()
            assert checker() == "model"
