"""Scripted hands, and the answers that each must leave. The window, the overlay and the page all run this one table.

A step is (seconds since the first question appeared, action, what):

    click   the button with this label, if it is on show
    tap     the middle of the window's width, at this share of its height
    key     press and release a key, named as a browser names it: "Enter", "Control+Enter", "ArrowDown", "Space", "a"
    down    press a key and keep it down. Again, it is one of the key's repeats
    up      let it go

Before the question, in play, the hands are `resting`, `tapping` at HEIGHTS in turn every BEAT seconds, or `holding`
ArrowDown. They go on so until it appears, and a held key is still down then. The times are for a game that does not
share its controls, and keep 0.15 s clear of each threshold, so that they can be run in real time.
"""

from typing import NamedTuple

from helpers import block_study

BEAT = 0.25
HEIGHTS = (0.3, 0.55, 0.85)
LABELS = ["Never", "Rarely", "Sometimes", "Often", "Always"]
COUNTRIES = {"no": "Norway", "ug": "Uganda", "uk": "United Kingdom", "us": "United States"}

SCALE = {}
SLIDER = {"first": 0, "last": 100, "step": 5, "ends": ["Low", "High"]}
CHOICE = {"type": "choice", "options": COUNTRIES}
SHORT_TEXT = {"type": "text", "max_length": 100}
LONG_TEXT = {"type": "text"}
SCALES = [SCALE] * 3


class Hand(NamedTuple):
    """`answers` are the exported values of all the valid answers, in order. Nothing may be skipped, put off or undone.

    `sign` is the id of the words that show just after the last step. `options_open` is how Options must end up.
    """

    name: str
    items: list
    where: str  # "menu" or "form", which both come after the first level
    before: str
    steps: list
    answers: list
    sign: str = ""
    options_open: bool = False


def study_for(hand, **keys):
    """The items are q1, q2 and so on, in that order."""
    items = []
    for number, item in enumerate(hand.items, 1):
        own = {"scale": "slider"} if item is SLIDER else item
        items.append({"id": f"q{number}", "text": f"Question {'ABCDEF'[number - 1]}"} | own)
    when = "each_level" if hand.where == "form" else "during"
    study = block_study((when, items, {"order": "fixed"}), policy="breaks", **keys)
    instrument = study.parent / "b1.toml"
    text = instrument.read_text()
    for letter, label in zip("abcde", LABELS, strict=True):
        text = text.replace(f'"{letter}"', f'"{label}"')
    slider = "".join(f"{key} = {value!r}\n" for key, value in SLIDER.items())
    instrument.write_text(f"{text}\n[scales.slider]\n{slider}")
    return study


def every(gap, start, action, whats):
    return [(round(start + number * gap, 3), action, what) for number, what in enumerate(whats)]


def typed(start, text):
    return every(0.1, start, "key", [{" ": "Space", "\n": "Enter"}.get(char, char) for char in text])


def in_both(name, *rest, **more):
    items, *rest = rest
    return [Hand(f"{name}, in a {where}", items, where, *rest, **more) for where in ("menu", "form")]


TAPS = every(BEAT, 0.1, "tap", HEIGHTS * 4)
CLICKS = every(BEAT, 0.1, "click", ["Never", "Sometimes", "Always"] * 4)
HELD = [*every(0.05, 0.05, "down", ["ArrowDown"] * 30), (1.6, "up", "ArrowDown")]

HANDS = [
    # Hands that are still busy with the game
    *in_both("tapping high, middle and low", SCALES, "tapping", TAPS, []),
    *in_both("tapping on the answers", SCALES, "tapping", CLICKS, [], sign="hands_off"),
    *in_both("tapping on the answers, more slowly", SCALES, "tapping", every(0.7, 0.3, "click", LABELS[:4]), []),
    *in_both("tapping that starts as the question comes", SCALES, "resting", CLICKS, [], sign="too_soon"),
    *in_both("tapping, a rest, and an answer", SCALES, "tapping", [*CLICKS[:4], (2.3, "click", "Often")], ["4"]),
    Hand("a held key, then Enter", [SLIDER, SCALE], "form", "holding", [*HELD, (1.9, "key", "Enter")], []),
    Hand(
        "a held key, then Enter and Space again and again",
        SCALES,
        "form",
        "holding",
        [*HELD, *every(0.6, 1.9, "key", ["Enter", "Space", "Enter"])],
        [],
    ),
    Hand(
        "steering on with the arrows, then Enter",
        [SLIDER, SCALE],
        "form",
        "holding",
        [(0.1, "up", "ArrowDown"), *every(BEAT, 0.3, "key", ["ArrowUp", "ArrowDown", "ArrowDown"] * 2 + ["Enter"])],
        [],
        sign="hands_off",
    ),
    *in_both("a digit that is hit while steering", SCALES, "holding", [*HELD[:20], (1.02, "key", "2"), *HELD[20:]], []),
    # One press, made twice or held
    *in_both("a double click", SCALES, "resting", every(0.15, 0.7, "click", ["Often"] * 2), ["4"], sign="too_soon"),
    *in_both("a slow triple click", SCALES, "resting", every(BEAT, 0.7, "click", ["Often"] * 4), ["4"]),
    *in_both("a triple press of a digit", SCALES, "resting", every(BEAT, 0.7, "key", "222"), ["2"]),
    *in_both("a held digit", SCALES, "resting", [*every(0.05, 0.7, "down", "2" * 30), (2.3, "up", "2")], ["2"]),
    *in_both(
        "a double click on Options",
        SCALES,
        "resting",
        every(0.15, 0.7, "click", ["Options", "Stop asking", "Options"]),
        [],
        options_open=True,
    ),
    # Typing
    *in_both(
        "a new paragraph in a long text",
        [LONG_TEXT, SCALE],
        "resting",
        [*typed(0.7, "fun\ni was 4"), (2.0, "key", "Control+Enter")],
        ["fun\ni was 4"],
    ),
    *in_both(
        "typing on after a short text",
        [SHORT_TEXT, SCALE, SCALE],
        "resting",
        [*typed(0.7, "fun\n"), *typed(1.8, "4 of us, next"), *typed(3.7, "2 x")],
        ["fun"],
        sign="hands_off",
    ),
    *in_both(
        "typing on after a long text",
        [LONG_TEXT, SCALE, SCALE],
        "resting",
        [*typed(0.7, "fun"), (1.1, "key", "Control+Enter"), *typed(1.3, "i was"), *typed(2.4, "4 then, just")],
        ["fun"],
    ),
    *in_both(
        "letters that find an option",
        [SCALE, CHOICE, SCALE],
        "resting",
        [(0.7, "key", "2"), *typed(1.5, "united s"), (2.6, "key", "Enter")],
        ["2", "us"],
    ),
    # Players who mean it
    *in_both("brisk digits", SCALES, "resting", every(0.75, 0.6, "key", "135"), ["1", "3", "5"]),
    *in_both("brisk clicks", SCALES, "resting", every(0.75, 0.6, "click", LABELS[:3]), ["1", "2", "3"]),
    *in_both(
        "a brisk text, and then a digit",
        [LONG_TEXT, SCALE],
        "resting",
        [*typed(0.6, "fun"), (1.0, "key", "Control+Enter"), (1.75, "key", "3")],
        ["fun", "3"],
    ),
    *in_both("an impatient click", SCALES, "resting", every(0.55, 0.15, "click", ["Often"] * 2), ["4"]),
    *in_both(
        "an impatient digit",
        SCALES,
        "resting",
        [(0.7, "key", "1"), (1.05, "key", "2"), (1.6, "key", "2")],
        ["1", "2"],
    ),
]
