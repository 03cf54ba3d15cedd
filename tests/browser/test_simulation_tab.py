"""The Simulation tab of the Lifecycle page."""

from playwright.sync_api import expect


def test_a_demo_is_replayed_and_charted(server, visit):
    server.start(MEMLOUPE_MODELS="light")
    dashboard = visit("lifecycle?tab=Simulation")
    expect(dashboard.page.get_by_text("What would forgetting cost?")).to_be_visible()

    dashboard.press("Run", within=dashboard.page.locator(".st-key-simulate"))

    expect(dashboard.figure("answerable")).to_contain_text("%", timeout=300_000)
    expect(dashboard.page.locator(".js-plotly-plot .scatterlayer .trace")).to_have_count(4)
    expect(dashboard.page.get_by_text("Search is by keyword only")).to_be_visible()
    dashboard.screenshot("simulation")
