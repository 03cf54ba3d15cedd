from playwright.sync_api import expect


def test_each_step_of_the_tour_really_runs(server, visit):
    server.start(MEMLOUPE_MODELS="light")
    tab = visit()
    tab.wait_for_models()
    tour = tab.page.locator(".st-key-tour")
    live = int(tab.figure("live").inner_text())

    def take(step):
        tab.press(step, within=tour)
        tab.settle()
        tab.screenshot(f"tour {step}")

    tab.press("Take the tour")
    take("Ask")
    expect(tab.replies.last).to_contain_text("behind the penguin pool")
    take("See the evidence")
    expect(tab.page.locator(".st-key-results")).to_contain_text("behind the penguin pool")
    take("Move the clock")
    assert int(tab.figure("live").inner_text()) < live
    take("Ask again")
    expect(tab.replies).to_have_count(2)
    expect(tab.replies.last).not_to_contain_text("penguin pool")
    take("Ask why not")
    expect(tab.page.locator(".st-key-why-not")).to_contain_text("Expired")
    take("Restore it and ask")
    expect(tab.replies).to_have_count(3)
    expect(tab.replies.last).to_contain_text("behind the penguin pool")

    take("Preview a summary")
    tab.dialog.locator(".st-key-confirm button").click()
    expect(tab.notice("card")).to_be_visible()
    tab.settle()
    expired = tab.figure("expired").inner_text()
    take("Preview GC")
    tab.dialog.locator(".st-key-confirm button").click()
    expect(tab.figure("expired")).to_have_text("0")
    take("Undo the GC")
    expect(tab.notice("Undone")).to_be_visible()
    expect(tab.figure("expired")).to_have_text(expired)
    tab.press("Close", within=tour)
    expect(tour).to_have_count(0)
