"""The notebook on a real IndexedDB."""

import json
import math
import re
from pathlib import Path

from playwright.sync_api import expect
from pytest import approx

from pendweb.formats.notebook import read_notebook
from tests.e2e import phones
from tests.e2e.driver import PHONE, control, downloaded, outcome, part, value_of, wait_for_engine
from tests.e2e.scenes import LOOP_PERIOD_S

NOTEBOOK = Path(__file__).parents[1] / "formats" / "notebook" / "version-1.json"
MARKUP = '<img src="x" onerror="document.title=1">'
NO_STORAGE = """for (const name of ["indexedDB", "localStorage", "caches"])
  Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError"); } });"""
STORED_ENTRIES = """() => new Promise((resolve) => {
  indexedDB.open("pendweb-notebook").onsuccess = ({ target: { result: database } }) => {
    database.transaction("records").objectStore("records").getAll().onsuccess = ({ target }) => {
      database.close();
      resolve(target.result.map((record) => JSON.parse(record.entry)));
    };
  };
})"""


def wait_until_stored(page, is_wanted):
    for _ in range(600):
        if any(map(is_wanted, entries := page.evaluate(STORED_ENTRIES))):
            return
        page.wait_for_timeout(200)
    raise AssertionError(entries)


def import_file(page, name, data):
    control(page, "import").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})


def test_two_tabs_share_a_notebook_whose_names_stay_text_and_whose_deletions_can_be_undone(open_page):
    page = open_page("notebook")
    other = open_page("notebook", context=page.context)
    import_file(page, "newer.json", NOTEBOOK.read_bytes().replace(b'"version": 1', b'"version": 7'))
    expect(part(page, "notebook-status")).to_contain_text("newer.json is a notebook of version 7")
    import_file(page, "mine.json", NOTEBOOK.read_bytes())
    expect(part(other, "run-title")).to_have_count(3)

    card, other_card = (tab.locator("article[data-key=filmed]") for tab in (page, other))
    for each in (card, other_card):
        each.locator("summary").click()
    card.get_by_label("Name").fill(MARKUP)
    other_card.get_by_label("Notes").fill("From the other tab")
    expect(other_card.locator("h3")).to_have_text(MARKUP)
    expect(card.get_by_label("Notes")).to_have_value("From the other tab")

    card.get_by_role("button", name="Delete").click()
    expect(other_card).to_have_count(0)
    control(page, "undo").click()
    expect(other_card).to_have_count(1)
    entries = json.loads(downloaded(other, control(other, "export").last).read_bytes())["entries"]
    filmed = next(entry for entry in entries if entry["id"] == "filmed")
    assert (len(entries), filmed["name"], filmed["notes"]) == (5, MARKUP, "From the other tab")
    assert filmed["pieces"] == json.loads(NOTEBOOK.read_bytes())["entries"][0]["pieces"]


def test_a_series_is_typed_on_a_phone_with_no_storage_and_can_still_be_taken_away(open_page):
    page = open_page("notebook", script=NO_STORAGE, **{**PHONE, "viewport": {"width": 360, "height": 740}})
    expect(page.locator("[data-view=store-banner]")).to_contain_text("does not let the page save")
    page.get_by_text("Add a row", exact=True).click()
    for count, length_cm in enumerate((30, 60, 90, 120), start=1):
        slip_s = 2 if length_cm == 120 else 0
        control(page, "timing-length").fill(str(length_cm))
        control(page, "timing-times").fill(f"{10 * math.tau * math.sqrt(length_cm / 980) + slip_s:.3f}")
        page.keyboard.press("Enter")
        expect(control(page, "row-used")).to_have_count(count)
    control(page, "row-used").last.uncheck()
    expect(part(page, "series-g")).to_contain_text("9.80")
    assert value_of(page, "series-exponent") == approx(0.5, abs=1e-3)
    expect(page.locator("[data-panel=notebook] .plot canvas:visible")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert "Left out" in downloaded(page, control(page, "series-report")).read_text(encoding="utf-8")
    rescued = downloaded(page, page.locator("[data-view=store-banner]").get_by_role("button"))
    assert len(read_notebook("rescued.json", rescued.read_bytes())) == 4


def test_a_full_store_is_reported_and_nothing_is_lost(open_page):
    page = open_page("notebook")
    quota = {"origin": page.evaluate("location.origin"), "quotaSize": 1}
    page.context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
    import_file(page, "mine.json", NOTEBOOK.read_bytes())
    expect(page.locator("[data-view=store-banner]")).to_contain_text("storage is full")
    rescued = downloaded(page, page.locator("[data-view=store-banner]").get_by_role("button"))
    assert len(read_notebook("rescued.json", rescued.read_bytes())) == 5


FILL_THE_STORE = """({ records, pieces }) => new Promise((resolve) => {
  indexedDB.open("pendweb-notebook").onsuccess = ({ target: { result: database } }) => {
    const writing = database.transaction(["records", "pieces"], "readwrite");
    for (const record of records) writing.objectStore("records").put(record);
    for (const id in pieces) pieces[id].forEach((text, index) => writing.objectStore("pieces").put(text, [id, index]));
    writing.oncomplete = () => resolve(database.close());
  };
})"""


def test_the_first_releases_store_opens_and_a_note_outlasts_a_reload_at_once(open_page):
    page = open_page("notebook")
    expect(part(page, "no-runs")).to_be_visible()
    page.evaluate(FILL_THE_STORE, json.loads((NOTEBOOK.parents[2] / "released" / "store.json").read_bytes()))
    page.reload()
    card = page.locator("article[data-key=camera]")
    card.locator("summary").click()
    card.get_by_label("Notes").fill("Typed in haste")
    page.reload()
    expect(card).to_contain_text("Typed in haste")
    card.get_by_role("button", name="Open").click()
    assert (outcome(page), value_of(page, "g")) == ("done", approx(9.81, rel=1e-3))
    expect(part(page, "steps")).to_be_hidden()


def test_a_live_run_survives_a_reload(open_page):
    page = open_page(script=phones.script(phones.WEBCAM))
    page.get_by_test_id("camera-on").click()
    page.get_by_test_id("start").click()
    expect(page.get_by_test_id("period")).to_have_attribute("data-value", re.compile("."))
    wait_until_stored(page, lambda entry: entry["layout"]["duration_s"] > 6)
    page.reload()
    wait_for_engine(page)
    page.get_by_role("link", name="Notebook").click()
    expect(part(page, "run-warning")).to_contain_text("Not finished")
    control(page, "run-open").click()
    assert outcome(page) == "done"
    assert value_of(page, "period") == approx(LOOP_PERIOD_S, rel=0.002)
    wait_until_stored(page, lambda entry: entry["run"]["finished"])
