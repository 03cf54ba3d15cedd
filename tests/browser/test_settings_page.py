from datetime import timedelta

from playwright.sync_api import expect

from memory.core.policy import Policy
from memory.workspace import Workspace
from tests.endpoint import Endpoint

TYPED_KEY, KEY_IN_THE_ENVIRONMENT = "typed-not-a-real-key", "environment-not-a-real-key"


def saved_policy(server):
    with Workspace.open(server.folder) as workspace:
        return workspace.store.policy()


def set_rule(tab, name, value):
    tab.settle()
    box = tab.page.get_by_role("spinbutton", name=name)
    box.fill(value)
    box.press("Enter")


def set_patterns(tab, lines):
    tab.settle()
    box = tab.page.get_by_role("textbox", name="More patterns to mask")
    box.fill(lines)
    box.blur()


def save(tab):
    tab.press("Save the policy")
    tab.press("Save", within=tab.dialog)
    expect(tab.dialog).to_have_count(0)


def test_the_policy_the_models_and_the_storage(server, visit, httpserver):
    endpoint = Endpoint(httpserver)
    server.start(MEMLOUPE_MODELS="light", OPENAI_BASE_URL=endpoint.url, OPENAI_API_KEY=KEY_IN_THE_ENVIRONMENT)
    tab = visit("settings?workspace=own")

    set_rule(tab, "Short tier", "0")
    expect(tab.notice("It cannot be saved yet. Short tier")).to_be_visible()
    expect(tab.page.get_by_role("button", name="Save the policy")).to_be_disabled()
    set_rule(tab, "Short tier", "12")
    set_patterns(tab, "EMP-(")
    expect(tab.notice("It cannot be saved yet. “EMP-(” is not a regular expression")).to_be_visible()
    set_patterns(tab, "EMP-\\d{6}\n")
    with Workspace.open(server.folder) as workspace, workspace.store.write() as tx:
        tx.settings.set_policy(Policy(k=9))  # As another tab would.
    save(tab)
    expect(tab.figure("changed")).to_have_text("3")
    wanted = Policy(short_lifetime=timedelta(hours=12), k=9, mask_patterns=[r"EMP-\d{6}"])
    assert saved_policy(server) == wanted
    tab.press("Reset to the defaults")
    save(tab)
    expect(tab.figure("changed")).to_have_text("0")
    assert saved_policy(server) == Policy()

    expect(tab.figure("models ready")).to_have_text("1 of 1")
    tab.open_tab("Models")
    endpoint.fail(401, f"Incorrect key: {KEY_IN_THE_ENVIRONMENT}")
    tab.press("Test the connections")
    expect(tab.notice("384 dimensions")).to_be_visible()
    expect(tab.notice("rejected the API key")).to_be_visible()

    tab.page.get_by_role("textbox", name="Address").fill(endpoint.url)
    tab.page.get_by_role("textbox", name="Model").fill("small-model")
    endpoint.fail(500, "Out of memory")
    tab.press("Test and use it")
    expect(tab.notice("Out of memory")).to_be_visible()
    tab.page.get_by_label("Key", exact=True).fill(TYPED_KEY)
    endpoint.reply("OK")
    tab.press("Test and use it")
    expect(tab.page.get_by_text("chat by small-model")).to_be_visible()
    # The environment's key goes to the environment's address, and never to a typed one.
    keys = [request.headers["Authorization"].split()[1] for request, _ in httpserver.log]
    assert keys == [KEY_IN_THE_ENVIRONMENT, "none", TYPED_KEY]

    tab.open_tab("Storage")
    tab.press("Rebuild the index")
    expect(tab.notice("The index was rebuilt")).to_be_visible()
    expect(tab.notice("agrees with the store")).to_be_visible()

    written = [path.read_bytes() for path in server.folder.rglob("*") if path.is_file()]
    seen = [*written, server.output.encode(), tab.page.content().encode()]
    assert not any(b"not-a-real-key" in data for data in seen)
