"""The table of scripted hands, against Pong's page and against the chat in somebody else's game."""

from itertools import cycle

import pytest
from playwright.sync_api import expect

from browsing import DESKTOP, PHONE, Tab, browser_page
from hands import BEAT, HANDS, HEIGHTS, SCALE, SHORT_TEXT, Hand, study_for, typed
from tactful_agent.conversation.chat.words import WORDS

pytest_plugins = ["browsing"]

# The game's frames come only when the test asks for them, so a question appears at a known time on the page's clock.
FRAMES_ON_REQUEST = """() => {
  let next = null, now = performance.now() + 100;
  window.requestAnimationFrame = (then) => (next = then);
  window.runFrames = (frames) => { while (frames--) next((now += 50)); };
}"""
POINTING = [hand for hand in HANDS if any(action in ("click", "tap") for _, action, _ in hand.steps)]


class Hands:
    def __init__(self, tab, touch):
        self.tab, self.page = tab, tab.page
        self.point_at = self.page.touchscreen.tap if touch else self.page.mouse.click
        self.heights = cycle(HEIGHTS)

    def do(self, action, what):
        page = self.page
        if action == "tap":
            self.point_at(page.viewport_size["width"] / 2, page.viewport_size["height"] * what)
        elif action == "click":
            if self.tab.button(what).count():
                box = self.tab.button(what).bounding_box()
                self.point_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        else:
            {"key": page.keyboard.press, "down": page.keyboard.down, "up": page.keyboard.up}[action](what)

    def play_a_beat(self, how):
        self.tab.wait(BEAT)
        if how == "tapping":
            self.do("tap", next(self.heights))
        elif how == "holding":
            self.do("down", "ArrowDown")

    def follow(self, hand, delay=0):
        tab, now = self.tab, -delay
        expect(tab.heading).to_be_visible()
        for at, action, what in hand.steps:
            tab.wait(at - now)
            now = at
            self.do(action, what)
            self.let_the_server_reply()
        if hand.sign:
            expect(self.page.get_by_text(WORDS[hand.sign][0])).to_be_in_viewport()
        assert tab.button("Stop asking").is_visible() == hand.options_open
        assert tab.answers() == hand.answers
        assert not [row for row in tab.rows() if row["outcome"] in ("skipped", "na")]

    def let_the_server_reply(self):
        self.page.wait_for_function("document.querySelector('.tactful').dataset.busy === 'false'", polling=5)


def tab_for(hand, page, serve):
    return Tab(page, serve(repr((hand.items, hand.where)), lambda: study_for(hand)))


@pytest.mark.parametrize(
    ("hand", "device"),
    [pytest.param(hand, DESKTOP, id=f"{hand.name}, by mouse and keys") for hand in HANDS]
    + [pytest.param(hand, PHONE, id=f"{hand.name}, by touch") for hand in POINTING],
)
def test_pong(hand, device, browser, serve):
    with browser_page(browser, **device) as page:
        tab = tab_for(hand, page, serve).open_pong().agree()
        page.evaluate(FRAMES_ON_REQUEST)
        tab.button("Play").click()
        hands = Hands(tab, touch=device is PHONE)
        for _ in range(6):
            hands.play_a_beat(hand.before)
        while page.get_attribute("main", "data-scene") == "match":
            hands.play_a_beat(hand.before)
            page.evaluate("runFrames(40)")
        hands.follow(hand)


@pytest.mark.parametrize("hand", HANDS, ids=lambda hand: hand.name)
def test_a_game_that_shares_its_controls(hand, browser, serve):
    """Such a game may use any key, so a calm player begins only once the question has been in view for a moment."""
    with browser_page(browser, **DESKTOP) as page:
        tab = tab_for(hand, page, serve).open_game().agree()
        tab.tell("rally", level=1)
        hands = Hands(tab, touch=False)
        for _ in range(6):
            hands.play_a_beat(hand.before)
        tab.end_level()
        hand = hand._replace(sign="")
        if hand.name.startswith("an impatient click"):
            hand = hand._replace(answers=[])
        means_it = hand.before == "resting" and (hand.answers or hand.options_open)
        hands.follow(hand, delay=1.2 if means_it else 0)


def test_a_space_in_typing_that_runs_on_does_not_reach_the_game(browser, serve):
    hand = Hand("", [SHORT_TEXT, SCALE], "menu", "resting", typed(0.7, "fun\nso far"), ["fun"])
    with browser_page(browser, **DESKTOP) as page:
        tab = tab_for(hand, page, serve).open_game().agree()
        tab.tell("rally", level=1)
        tab.wait(1.5)
        tab.end_level()
        Hands(tab, touch=False).follow(hand, delay=1.2)
        assert " " not in page.evaluate("keys")
        tab.wait(2)
        page.keyboard.press("Space")
        assert " " in page.evaluate("keys")
