import httpx2
from playwright.sync_api import expect

from tests.browser.dashboard import SECRET

HOSTILE = "![x](https://site.invalid/x.png) <b>$5</b> is the price of port 6543."
QUESTION = "What is the price of port 6543?"


def test_an_agents_calls_appear_live_and_lead_to_their_traces(server, visit, scope):
    with httpx2.Client(headers={"authorization": f"Bearer {SECRET}"}, timeout=120, trust_env=False) as http:

        def call(route, **body):
            response = http.post(
                f"{server.url}/api/v1/{route}?tenant={scope.tenant}&agent=coder&task=fix", json=body
            )
            return response.raise_for_status().json()

        dashboard = visit("activity")
        page, events = dashboard.page, dashboard.page.locator('[class*="st-key-event-"]')
        expect(page.get_by_text("Nothing has happened yet")).to_be_visible()

        call("memories", text=HOSTILE)
        call("hooks/after-tool-call", tool="ls", output="ok")
        briefing = call("hooks/before-llm-call", goal=QUESTION)
        call(
            "hooks/after-llm-call",
            briefing_id=briefing["briefing_id"],
            prompt="My own prompt",
            answer="Five dollars.",
        )

        expect(events).to_have_count(3)
        expect(events.nth(2)).to_contain_text(HOSTILE)
        expect(events.nth(2)).to_contain_text("coder · REST")
        expect(events.nth(1)).to_contain_text("It is filler")
        expect(dashboard.figure("recall")).to_have_text("1")

        events.first.get_by_role("link", name="Trace").click()
        expect(page.get_by_text("Stored trace from an agent's hook")).to_be_visible()
        page.get_by_role("link", name="Open the turn").click()
        expect(dashboard.replies).to_contain_text("Five dollars.")
        dashboard.open_tab("Prompt")
        expect(dashboard.inspector).to_contain_text("My own prompt")
