"""What is in view without scrolling."""

from playwright.sync_api import expect


def test_the_first_screen_has_the_panels_the_message_box_and_the_latest_reply(visit, engine, scope):
    for number in range(15):
        engine.ask(f"Crate {number} holds the winter bulbs", scope=scope)
    tab = visit()
    tab.page.set_viewport_size({"width": 1280, "height": 720})
    tab.wait_for_models()

    for panel in ("expiry", "size", "queue"):
        expect(tab.page.locator(f".st-key-{panel}")).to_be_in_viewport(ratio=0.99)
    expect(tab.replies.last).to_be_in_viewport()
    tab.replies.first.scroll_into_view_if_needed()
    expect(tab.say("My dog is called Bori")).to_be_in_viewport(ratio=0.99)

    tab.page.set_viewport_size({"width": 390, "height": 700})
    expect(tab.message_box).to_be_in_viewport(ratio=0.99)
