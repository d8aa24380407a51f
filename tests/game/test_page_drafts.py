"""An answer that the player has begun is never lost, and never shown to the next person."""

import pytest
from playwright.sync_api import expect

from browsing import DESKTOP, Tab, browser_page
from helpers import block_study

pytest_plugins = ["browsing"]

TEXT = "My secret\nin two lines"
ITEMS = [
    {"id": "item_story", "text": "Story", "type": "text"},
    {"id": "item_age", "text": "Age", "type": "number", "min": 0, "max": 120},
    {"id": "item_pets", "text": "Pets", "type": "choice", "multiple": True, "options": {"cat": "Cat", "dog": "Dog"}},
    {"id": "item_effort", "text": "Effort", "scale": "slider"},
    {"id": "item_last", "text": "Last"},
]


def a_form():
    study = block_study(("before", ITEMS))
    instrument = study.parent / "b1.toml"
    instrument.write_text(f"{instrument.read_text()}\n[scales.slider]\nfirst = 0\nlast = 100\nends = ['Low', 'High']\n")
    return study


@pytest.fixture
def tab(browser, serve):
    with browser_page(browser, **DESKTOP) as page:
        yield Tab(page, serve("form", a_form)).open_game().agree()


def stored(tab):
    return tab.page.evaluate("JSON.stringify([{...sessionStorage}, {...localStorage}])")


def choose_option(tab, name):
    tab.press("Options")
    tab.press(name)


def leave_and_come_back(tab):
    tab.page.goto(f"{tab.server.site}/elsewhere")
    tab.page.go_back(wait_until="commit")
    tab.wait_until(tab.heading.count)


def test_each_kind_of_draft_outlasts_each_interruption(tab):
    page = tab.page
    slider = page.get_by_role("slider")
    dog = page.get_by_role("checkbox", name="Dog")
    kinds = [
        (lambda: tab.box.fill(TEXT), lambda: expect(tab.box).to_have_value(TEXT)),
        (lambda: tab.box.fill("34"), lambda: expect(tab.box).to_have_value("34")),
        (dog.check, lambda: expect(dog).to_be_checked()),
        (lambda: slider.press("End"), lambda: expect(slider).to_have_attribute("aria-valuetext", "100 High")),
    ]
    for begin, is_still_there in kinds:
        begin()
        page.reload()
        is_still_there()
        leave_and_come_back(tab)
        is_still_there()
        tab.press("OK")
        choose_option(tab, "Undo")
        is_still_there()
        choose_option(tab, "Withdraw and erase my answers")
        tab.press("No, keep them")
        is_still_there()
        assert "item_" not in stored(tab)
        tab.press("OK")
    assert tab.answers() == [TEXT, "34", "dog", "100"]


def test_a_sent_draft_is_dropped_once_it_cannot_be_undone(tab):
    tab.box.fill(TEXT)
    assert "My secret" in tab.page.evaluate("JSON.stringify({...sessionStorage})")
    assert "My secret" not in tab.page.evaluate("JSON.stringify({...localStorage})")
    tab.press("OK")
    tab.press("Skip")
    assert "My secret" not in stored(tab)


@pytest.mark.parametrize(
    ("option", "yes"), [("Withdraw and erase my answers", "Yes, erase them"), ("Stop asking", "Yes, stop asking")]
)
def test_drafts_are_dropped_when_the_asking_ends(tab, option, yes):
    tab.box.fill(TEXT)
    choose_option(tab, option)
    tab.press(yes)
    assert "My secret" not in stored(tab)


def test_the_next_person_in_the_tab_sees_no_draft(tab):
    tab.box.fill(TEXT)
    tab.participant += "b"
    tab.open_game().agree()
    expect(tab.box).to_have_value("")
    assert "My secret" not in stored(tab)
    tab.page.go_back(wait_until="commit")
    tab.wait_until(tab.heading.count)
    expect(tab.box).to_have_value("")


def test_a_page_from_the_back_forward_cache_goes_on_with_its_draft(tab):
    tab.box.fill(TEXT)
    tab.page.evaluate("window.isTheSamePage = true")
    leave_and_come_back(tab)
    assert tab.page.evaluate("window.isTheSamePage")
    tab.press("OK")
    assert tab.answers() == [TEXT]
