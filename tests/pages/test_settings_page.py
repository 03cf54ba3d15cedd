from datetime import timedelta

from memory import Engine, Scope
from memory.core.check import Check, Expected
from memory.core.policy import Policy
from memory.services import Services
from memory.workspace import Workspace
from tests.endpoint import Endpoint

TYPED_KEY, KEY_IN_THE_ENVIRONMENT = "typed-not-a-real-key", "environment-not-a-real-key"


def saved_policy(folder):
    with Workspace.open(folder) as workspace:
        return workspace.store.policy()


def save(tab):
    tab.press("Save the policy")
    tab.press("Save", "dialog")
    assert not tab.all("dialog")


def test_the_policy_is_checked_saved_beside_another_tabs_change_and_reset(visit, folder):
    tab = visit("settings?workspace=own")

    tab.fill("Short tier", 0)
    assert "It cannot be saved yet. Short tier" in tab.notices
    assert tab.widget("Save the policy").disabled
    tab.fill("Short tier", 12)
    tab.fill("More patterns to mask", "EMP-(")
    assert "It cannot be saved yet. “EMP-(” is not a regular expression" in tab.notices
    tab.fill("More patterns to mask", "EMP-\\d{6}\n")
    with Workspace.open(folder) as workspace, workspace.store.write() as tx:
        tx.settings.set_policy(Policy(k=9))  # As another tab would.
    save(tab)
    assert tab.figure("changed") == "3"
    wanted = Policy(short_lifetime=timedelta(hours=12), k=9, mask_patterns=[r"EMP-\d{6}"])
    assert saved_policy(folder) == wanted

    tab.press("Reset to the defaults")
    save(tab)
    assert tab.figure("changed") == "0"
    assert saved_policy(folder) == Policy()


def test_models_are_tried_and_no_key_is_kept_or_shown(visit, folder, httpserver, monkeypatch, caplog, capfd):
    endpoint = Endpoint(httpserver)
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY_IN_THE_ENVIRONMENT)
    tab = visit("settings?workspace=own")

    assert tab.figure("models ready") == "1 of 1"
    tab.open_tab("Models")
    endpoint.fail(401, f"Incorrect key: {KEY_IN_THE_ENVIRONMENT}")
    tab.press("Test the connections")
    assert "384 dimensions" in tab.notices
    assert "rejected the API key" in tab.notices
    shown = tab.source

    tab.fill("Address", endpoint.url)
    tab.fill("Model", "small-model")
    endpoint.fail(500, "Out of memory")
    tab.press("Test and use it")
    assert "Out of memory" in tab.notices
    tab.fill("Key", TYPED_KEY)
    endpoint.reply("OK")
    tab.press("Test and use it")
    assert "chat by small-model" in tab.text()
    # The environment's key goes to the environment's address, and never to a typed one.
    keys = [request.headers["Authorization"].split()[1] for request, _ in httpserver.log]
    assert keys == [KEY_IN_THE_ENVIRONMENT, "none", TYPED_KEY]

    tab.open_tab("Storage")
    tab.press("Rebuild the index")
    assert "The index was rebuilt" in tab.notices
    assert "agrees with the store" in tab.notices

    written = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    logged = "".join((caplog.text, *capfd.readouterr())).encode()
    assert not any(b"not-a-real-key" in data for data in (*written, logged, shown, tab.source))


def test_a_size_budget_warns_of_the_check_that_it_would_break_and_review_lists_it(visit, folder):
    hall, seats = "The hall has 90 seats.", "How many seats does the hall have?"
    with Workspace.open(folder) as workspace:
        for text in (hall, "My dog is called Bori."):
            Engine(workspace).remember(text)
        Services(workspace).checks.save(
            [Check(question=seats, scope=Scope(), answer=Expected("90"))], Scope()
        )
    tab = visit("settings?workspace=own")

    tab.fill("Size budget", 1)
    tab.press("Save the policy")
    assert "will move 1 memory to the trash" in tab.text("dialog")
    assert seats in tab.text("dialog")
    tab.press("Save anyway", "dialog")

    tab.open("review?workspace=own")
    assert hall in tab.text(".st-key-spared")
    tab.press("Pin it")
    assert not tab.all(".st-key-spared")
