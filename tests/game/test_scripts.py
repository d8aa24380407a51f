"""Shaping, line breaks and text that runs right to left, as they show on the screen."""

import re
from pathlib import Path

import numpy as np
import pygame
import pytest
from babel.messages.pofile import read_po, write_po
from fontTools.ttLib import TTFont

from helpers import block_study, make_study, refusal, tactful
from host import Host, answers, click_events

NOTO = "/usr/share/fonts/truetype/noto/NotoSans{}-Regular.ttf"
FONTS = {"ar": "Arabic", "he": "Hebrew", "hi": "Devanagari", "th": "Thai"}
FONTS = {language: NOTO.format(script) for language, script in FONTS.items()}
FONTS["ja"] = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
pytestmark = pytest.mark.skipif(not all(Path(font).exists() for font in FONTS.values()), reason="needs the Noto fonts")


@pytest.fixture
def rendered(monkeypatch):
    """Each text that pygame renders, with its picture."""
    found = []

    class Font(pygame.font.Font):
        def render(self, text, *more):
            found.append((text, super().render(text, *more)))
            return found[-1][1]

    monkeypatch.setattr(pygame.font, "Font", Font)
    return found


def study_in(language, item, **keys):
    """Pip's own words stay English."""
    tactful("study", "words", "words.po", "--language", language)
    with Path("words.po").open("rb") as file:
        messages = read_po(file)
    for message in filter(lambda message: message.id, messages):
        message.string = tuple(message.id[1] for _ in message.string) if message.pluralizable else message.id
    with Path("words.po").open("wb") as file:
        write_po(file, messages)
    keys = {"languages": [language], "catalogues": {language: "words.po"}, "font": FONTS[language]} | keys
    study = block_study(("before", [{"id": "a", "text": "?"} | item]), **keys)
    scales = '[scales.long]\nfirst = -10\nlast = 10\nends = ["Low", "High"]\n'
    Path("b1.toml").write_bytes(f'language = "{language}"\n{Path("b1.toml").read_text("utf-8")}{scales}'.encode())
    return study


def asking(data, language, size=(800, 600), **item):
    host = Host(size, study=study_in(language, item), data=data)
    host.press("y")
    return host


def left_of(host, rendered, text):
    """Where the latest picture of a text lies on the screen."""
    picture = next(picture for drawn, picture in reversed(rendered) if drawn.strip() == text)
    ink = pygame.mask.from_surface(picture, 150)
    colour = picture.get_at(ink.outline()[0])
    screen = pygame.mask.from_threshold(host.screen, colour, (110, 110, 110))
    places = ((x, y) for y in range(screen.get_size()[1]) for x in range(screen.get_size()[0]))
    return next(place[0] for place in places if screen.overlap_area(ink, place) == ink.count())


def shaped(language, text, script, direction):
    font = pygame.font.Font(FONTS[language], 18)  # an item's size in a small window
    font.set_script(script)
    font.set_direction(direction)
    return pygame.surfarray.array_alpha(font.render(text, True, "white"))


@pytest.mark.parametrize(
    ("language", "text", "script", "direction"),
    [
        ("hi", "नियंत्रण क्\u200dष", "Deva", pygame.DIRECTION_LTR),
        ("ar", "می\u200cخواهم", "Arab", pygame.DIRECTION_RTL),
        ("he", "שָׁלוֹם לך", "Hebr", pygame.DIRECTION_RTL),
    ],
)
def test_an_item_is_shaped_with_its_joiners(data, rendered, language, text, script, direction):
    asking(data, language, text=text)
    picture = pygame.surfarray.array_alpha(dict(rendered)[text])
    assert np.array_equal(picture, shaped(language, text, script, direction))
    assert not np.array_equal(picture, shaped(language, text, "Latn", pygame.DIRECTION_LTR))


def test_hebrew_starts_at_the_right_with_numbers_and_latin_words_the_right_way_round(data, rendered):
    host = asking(data, "he", text="שיחקתי Pong (v2) במשך −10 דקות")
    lefts = [left_of(host, rendered, run) for run in ("דקות", "−10", "במשך", "Pong (v2)", "שיחקתי")]
    assert lefts == sorted(lefts) and lefts[0] > 400


@pytest.mark.parametrize(("language", "way"), [("he", -1), ("hi", 1)])
def test_the_scale_runs_the_way_of_the_language(data, language, way):
    buttons = asking(data, language).chatbot.buttons
    assert sorted("abcde", key=lambda label: way * buttons[label].x) == list("abcde")
    assert way * (buttons["Skip"].x - 400) > 0


def test_a_mirrored_slider_is_low_at_the_right_and_its_arrows_go_the_way_they_point(data):
    host = asking(data, "ar", scale="long")
    host.send(click_events((750, host.chatbot.buttons["Skip"].top - 60)))
    host.press("left", "left", "right", "return")
    host.chatbot.close()
    assert answers(data) == ["-9"]


def test_the_keypad_is_not_mirrored(data):
    buttons = asking(data, "ar", type="number", min=0, max=9).chatbot.buttons
    assert sorted("123", key=lambda label: buttons[label].x) == list("123")


@pytest.mark.parametrize("width", [480, 497, 514, 531])
def test_japanese_wraps_without_spaces_and_keeps_punctuation_with_its_words(data, rendered, width):
    text = "「ちょっと」難しい、でも楽しい。" * 6
    asking(data, "ja", (width, 600), text=text)
    lines = [line for line, _ in rendered if re.search("[ぁ-ん]", line)]
    assert text in "".join(lines) and max(map(len, lines)) < 30
    assert not [line for line in lines if line[0] in "」、。ょっ" or line[-1] == "「"]


@pytest.mark.parametrize(("language", "unit"), [("hi", "क्षि"), ("hi", "10\xa0km "), ("th", "สนุกมาก\u200b")])
def test_no_line_ends_inside_a_cluster_a_word_or_a_no_break_space(data, rendered, language, unit):
    asking(data, language, (490, 600), text=unit * 37)
    drawn = unit.replace("\xa0", " ").strip(" \u200b")
    lines = {line for line, _ in rendered if drawn in line}
    assert len(lines) > 1 and not any(line.replace(drawn, "").strip() for line in lines)


def test_typed_text_is_shaped_and_stored_in_reading_order(data, rendered):
    host = asking(data, "ar", type="text")
    host.send([pygame.Event(pygame.TEXTINPUT, text="می\u200cخواهم 12 بُ")])
    assert left_of(host, rendered, "می\u200cخواهم") > left_of(host, rendered, "12") > 400
    host.press("right", "delete", "backspace", "ctrl+return")
    host.chatbot.close()
    assert answers(data) == ["می\u200cخواهم 12"]


@pytest.mark.parametrize("command", [("study", "check"), ("play", "--study")])
def test_what_cannot_be_drawn_rightly_is_refused(monkeypatch, command):
    font = TTFont(FONTS["hi"])
    del font["GSUB"]
    font.save("bare.ttf")
    assert "no shaping tables" in refusal(*command, make_study(items=["नियंत्रण"], font="bare.ttf"))
    assert "zero-width space" in refusal(*command, make_study(items=["เกมนี้สนุกมาก" * 3], font=FONTS["th"]))
    hebrew = make_study(items=["שלום Pong"], font=FONTS["he"])
    tactful("study", "check", hebrew)

    class WithoutHarfBuzz(pygame.font.Font):
        def set_script(self, script):
            raise pygame.error("Unsupported")

    monkeypatch.setattr(pygame.font, "Font", WithoutHarfBuzz)
    assert "HarfBuzz" in refusal(*command, hebrew)
