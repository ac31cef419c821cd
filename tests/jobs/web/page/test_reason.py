from playwright.sync_api import expect

from browsing import await_held, button, expect_idle, expect_moves, hold, marked

ODD_THREAT = "444441566662222426273333"


def test_the_plan_arrives_after_the_scores_and_is_drawn_as_the_service_gives_it(visit, shipped_service):
    reason = shipped_service.get("/api/reason", params={"pos": ODD_THREAT}).json()
    assert reason == shipped_service.get("/api/analysis", params={"pos": ODD_THREAT, "why": True}).json()["reason"]
    page = visit("?mode=play&side=both")
    expect_idle(page)
    expect(page.locator("#reason-card")).to_be_hidden()  # It would be a hint.
    held = hold(page, "reason")
    page.goto(f"{page.url.partition('?')[0]}?pos={ODD_THREAT}")
    request = await_held(page, held)
    expect(page.locator("#scores .best").first).to_be_visible()
    expect(page.locator("#reason")).to_have_text("Looking for the reason.")
    request.continue_()
    expect(page.locator("#reason")).to_have_text(reason["words"])
    assert marked(page, "wins") == [[1, 5]]
    assert sorted(marked(page, "wins") + marked(page, "claimed")) == reason["plan"]["claimed"]
    assert marked(page, "keep-out") == reason["plan"]["keep_out"]
    page.get_by_role("switch", name="Draw the plan").uncheck()
    assert marked(page, "plan") == []


def test_a_forcing_line_can_be_played(visit):
    page = visit("?pos=4455")
    expect(page.locator("#reason")).to_contain_text("Red wins by force, with 3 2 6")
    button(page, "Play this line").click()
    expect_moves(page, "4455326")
    expect(page.locator("#reason-card")).to_be_hidden()
