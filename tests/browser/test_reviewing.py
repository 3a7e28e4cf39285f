"""The review desk, by keyboard alone."""

from playwright.sync_api import expect

from tests.support.studies import LABEL


def test_a_reviewer_rules_skips_undoes_and_audits_by_keys(site, admin_page):
    slug, page = site.new_study(questions=[LABEL]), admin_page
    said = {"<b>tied</b>": "pos neg", "split": "pos pos neg", "plain": "pos pos pos"}
    rows = [f"{t},{t},a{n},{v}" for t, votes in said.items() for n, v in enumerate(votes.split())]
    file = "votes.csv", "\n".join(["item,text,annotator,label", *rows])
    site.finish(site.api.post(f"studies/{slug}/imports/", files={"file": file}))
    assert site.api.get(f"studies/{slug}/review/").json()["count"] == 2
    page.goto(f"/studies/{slug}/review/")
    page.evaluate("window.sameDocument = true")
    text = page.locator(".item-text")
    expect(text).to_have_text("<b>tied</b>")
    for key, then in [("2", "split"), ("u", "<b>tied</b>"), ("1", "split")]:
        page.keyboard.press(key)
        expect(text).to_have_text(then)
    page.keyboard.press("s")
    expect(page.get_by_text("You skipped 1.")).to_be_visible()
    assert page.evaluate("window.sameDocument")

    page.get_by_role("link", name="Audit", exact=True).click()
    expect(text).to_be_visible()
    audited = text.inner_text()
    page.wait_for_load_state()
    page.context.set_offline(True)
    page.keyboard.press("2")
    expect(page.get_by_role("alert")).to_contain_text("did not go through")
    page.context.set_offline(False)
    page.keyboard.press("2")
    expect(page.get_by_text("upheld 0 of 1 audited")).to_be_visible()
    rulings = site.api.get(f"studies/{slug}/rulings/").json()["results"]
    assert [(r["item"], r["value"], r["audit"]) for r in rulings] == [
        (audited, "neg", True),
        ("<b>tied</b>", "pos", False),
    ]
