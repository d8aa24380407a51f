"""The table of scripted hands, in Pong's window and in somebody else's game."""

import pygame
import pytest

from driver import Window
from hands import BEAT, HANDS, HEIGHTS, LABELS, SCALE, SCALES, SHORT_TEXT, Hand, every, study_for, typed
from host import STILL, click_events, consenting, prompts
from tactful_agent.conversation.chat.words import WORDS

FRAME = 0.025
KEY_NAMES = {"Enter": "return", "Space": "space", "ArrowDown": "down", "ArrowUp": "up", "Control": "left ctrl"}


def going_down(name):
    """As SDL gives it: any Ctrl, the key, and its text."""
    *control, name = name.split("+")
    mod = pygame.KMOD_LCTRL if control else 0
    keys = [pygame.key.key_code(KEY_NAMES.get(one, one)) for one in (*control, name)]
    events = [pygame.Event(pygame.KEYDOWN, key=key, mod=mod) for key in keys]
    if len(name) == 1 or name == "Space":
        events.append(pygame.Event(pygame.TEXTINPUT, text=chr(keys[-1])))
    return events


def going_up(name):
    keys = [pygame.key.key_code(KEY_NAMES.get(one, one)) for one in reversed(name.split("+"))]
    return [pygame.Event(pygame.KEYUP, key=key, mod=0) for key in keys]


class InPong:
    def __init__(self, data, study):
        self.window = Window(data, study, size=(800, 600), participant="P1")
        self.window.press("y", "return")
        self.chatbot = self.window.app.context.chatbot

    def frame(self, events):
        self.window.frame(events, FRAME)

    def play(self):
        if self.window.scene == "Match":
            self.window.miss_the_ball()


class InAHost:
    def __init__(self, data, study, shares_controls=False):
        self.host = consenting(study=study, data=data, shares_controls=shares_controls)
        self.chatbot = self.host.chatbot
        self.frames = 0

    def frame(self, events):
        self.host.send(events or [pygame.Event(pygame.USEREVENT)], then=0)
        self.host.run(FRAME, dt=FRAME)

    def play(self):
        self.frames += 1
        self.chatbot.tell("rally" if self.frames < 40 else "menu", level=1)


def events_for(game, action, what):
    if action == "click":
        place = game.chatbot.buttons.get(what)
        return click_events(place.center) if place else []
    if action == "tap":
        return click_events((400, int(600 * what)))
    return {"down": going_down(what), "up": going_up(what), "key": going_down(what) + going_up(what)}[action]


def run(game, hand, delay=0.0):
    """Gives the note that shows after the last step."""
    if hand.before == "holding":
        game.frame(going_down("ArrowDown"))
    for frame in range(2000):
        if game.chatbot.interview.item:
            break
        game.play()
        beat, late = divmod(frame, round(BEAT / FRAME))
        taps = hand.before == "tapping" and not late
        game.frame(events_for(game, "tap", HEIGHTS[beat % len(HEIGHTS)]) if taps else [])
    assert game.chatbot.interview.item.id == "q1" and game.chatbot.fills_window == (hand.where == "form")
    frames = 0
    for seconds, action, what in hand.steps:
        while frames < round((seconds + delay) / FRAME):
            game.frame([])
            frames += 1
        game.frame(events_for(game, action, what))
        frames += 1
    note = game.chatbot.note
    for _ in range(8):
        game.frame([])
    return note


def check(game, hand, data, delay=0.0):
    note = run(game, hand, delay)
    stored = prompts(data, "outcome", "value", "undos")
    assert [value for outcome, value, _ in stored if outcome == "valid"] == hand.answers
    assert all(outcome in ("valid", "ignored", "unseen") and undos == "0" for outcome, _, undos in stored)
    assert ("Stop asking" in game.chatbot.buttons) == hand.options_open
    return note


@pytest.mark.parametrize("hand", HANDS, ids=lambda hand: hand.name)
@pytest.mark.parametrize("front_end", [InPong, InAHost])
def test_each_hand_leaves_its_answers(data, front_end, hand):
    note = check(front_end(data, study_for(hand)), hand, data)
    if hand.sign:
        assert note == WORDS[hand.sign][0]


@pytest.mark.parametrize("hand", HANDS, ids=lambda hand: hand.name)
def test_each_hand_in_a_game_that_shares_its_controls(data, hand):
    """Hands that mean to answer first wait for the buttons to light up."""
    if hand.name.startswith("an impatient click"):  # which here cannot be told from one for the game
        hand = hand._replace(answers=[])
    means_it = hand.before == "resting" and (hand.answers or hand.options_open)
    check(InAHost(data, study_for(hand), shares_controls=True), hand, data, delay=STILL if means_it else 0)


def test_a_space_in_typing_that_runs_on_does_not_reach_a_game_that_shares_its_controls(data):
    hand = Hand("", [SHORT_TEXT, SCALE], "menu", "resting", typed(0.7, "fun\nso"), ["fun"])
    game = InAHost(data, study_for(hand), shares_controls=True)
    run(game, hand, delay=STILL)
    assert game.chatbot.handle(going_down("Space")[0])
    game.frame(going_up("Space"))
    game.host.run(2 * STILL)
    assert not game.chatbot.handle(going_down("Space")[0])


@pytest.mark.parametrize("front_end", [InPong, InAHost])
@pytest.mark.parametrize("where", ["menu", "form"])
@pytest.mark.parametrize(
    ("steps", "answers"),
    [
        (every(0.6, 0.5, "click", LABELS[:3]), ["1", "2", "3"]),
        (every(0.6, 0.5, "key", "123"), ["1", "2", "3"]),
        (every(0.5, 0.05, "click", ["Often"] * 2), ["4"]),
        (every(0.5, 0.5, "key", "122"), ["1", "2"]),
    ],
    ids=["brisk clicks", "brisk digits", "an impatient click", "an impatient digit"],
)
def test_the_quickest_hands_that_must_get_through(data, front_end, where, steps, answers):
    hand = Hand("", SCALES, where, "resting", steps, answers)
    check(front_end(data, study_for(hand)), hand, data)
