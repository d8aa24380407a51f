"""Drafts, Options and joining: what a player has begun is kept, and what they got wrong can be put right."""

import pygame
import pytest

from driver import Window
from helpers import EXAMPLE, block_study, exported, make_study
from host import Host, answers, asked, click_events, consenting, key_events, type_text

TEXT = {"id": "a", "text": "?", "type": "text"}
NUMBER = {"id": "a", "text": "?", "type": "number", "min": 0, "max": 99}
TICKS = {"id": "a", "text": "?", "type": "choice", "multiple": True, "options": {"pc": "PC", "pad": "Console"}}
SLIDER = {"id": "a", "text": "?", "scale": "long"}


def in_a_form(data, *items, **options):
    study = block_study(("before", list(items)))
    path = study.parent / "b1.toml"
    path.write_text(path.read_text() + '[scales.long]\nfirst = 0\nlast = 100\nends = ["Low", "High"]\n')
    return consenting(study=study, data=data, **options)


# Drafts

DRAFTS = [(TEXT, "too hard", "too hard"), (NUMBER, "42", "42"), (TICKS, "2", "pad"), (SLIDER, "35", "35")]


@pytest.mark.parametrize(("item", "typed", "stored"), DRAFTS)
def test_a_draft_outlasts_a_no_to_withdrawing_and_to_stopping(data, item, typed, stored):
    host = in_a_form(data, item)
    type_text(host, typed)
    host.click("Options", "Withdraw and erase my answers", "No, keep them", "Options", "Stop asking")
    host.press("n")
    host.click("OK")
    assert answers(data) == [stored]


@pytest.mark.parametrize(("item", "typed", "stored"), DRAFTS)
def test_an_answer_is_back_in_its_box_after_each_undo(data, item, typed, stored):
    host = in_a_form(data, item, TEXT | {"id": "b"})
    type_text(host, typed)
    host.click("OK")
    type_text(host, "next")
    host.click("Options", "Undo", "OK", "Options", "Undo")
    assert answers(data) == []
    host.click("OK", "OK")
    assert answers(data) == [stored, "next"]


@pytest.mark.parametrize("withdraws", [True, False])
def test_no_draft_is_left_after_a_withdrawal_or_for_a_new_player(data, withdraws):
    host = in_a_form(data, TEXT)
    type_text(host, "secret")
    if withdraws:
        host.withdraw()
    host.chatbot.new_player()
    host.run(2)
    host.press("y")
    type_text(host, "mine")
    host.click("OK")
    assert answers(data) == ["mine"]


def test_y_confirms_a_stop_in_a_form(data):
    host = in_a_form(data, "a", "b")
    host.stop()
    assert "Yes, stop asking" in host.chatbot.buttons
    host.press("y")
    assert not host.chatbot.waiting and "I'll stop asking" in host.said


# Options


def test_play_waits_while_options_is_open_between_points(data):
    window = Window(data, policy="eager")
    window.press("y", "return")
    window.lose_point()
    window.until(lambda: window.talk.prompt)
    window.wait(1)
    window.press("3")
    window.click("Options")
    window.wait(10)
    assert not window.app.scene.pong.in_play and {"Undo", "Play on"} <= set(window.offered())
    window.click("Undo")
    window.press("5", "o", "escape")
    assert window.scene == "Match" and "Undo" not in window.offered() and answers(data) == ["5"]
    window.press("o", "space")
    window.until(lambda: window.app.scene.pong.in_play, 4)


@pytest.mark.parametrize("way", ["escape", "play_on", "rally"])
def test_a_host_is_told_to_wait_until_options_closes(data, way):
    host = consenting(data=data)
    host.click("Options")
    assert host.chatbot.waiting
    if way == "escape":
        assert host.press("escape") and not host.press("escape")
    elif way == "play_on":
        host.chatbot.play_on()
    else:
        host.chatbot.tell("rally")
    assert not host.chatbot.waiting
    host.run(0.1)
    assert "Stop asking" not in host.chatbot.buttons


def test_space_after_a_click_presses_nothing_in_a_form(data):
    host = in_a_form(data, "a", "b")
    host.press("tab")
    host.click("Options")
    host.press("space")
    assert "Stop asking" in host.chatbot.buttons and answers(data) == []


def test_space_after_a_click_in_the_settings_goes_back(data):
    window = Window(data)
    window.click("Settings", "Speed: normal")
    window.press("space")
    window.click("Settings")
    assert "Speed: fast" in window.offered()


def test_however_many_quick_clicks_press_one_button_of_a_menu(data):
    window = Window(data)
    (spot,) = (rect.center for spec, rect in window.buttons() if spec.label == "Settings")
    for _ in range(6):
        window.frame(click_events(spot))
        window.wait(0.25)
    assert window.scene == "SettingsMenu" and window.app.context.settings == window.app.context.launch.settings


def test_a_question_that_the_game_has_not_drawn_takes_no_answer(data):
    host = asked(study=make_study(), data=data)
    host.chatbot.handle(key_events("4")[0])
    host.chatbot.handle(key_events("4")[1])
    host.chatbot.interview.wait_for_the_disk()
    for _ in range(30):
        host.chatbot.update(0.1)
    assert host.item and not host.press("2") and answers(data) == ["4"]


# Joining


@pytest.mark.parametrize("size", [(1280, 720), (640, 360)])
def test_the_id_and_the_language_can_be_changed_until_consent_is_answered(data, size):
    window = Window(data, EXAMPLE, size=size)
    window.click("Deutsch", "Sprache ändern", "Deutsch")
    window.type("P71")
    window.press("return")
    for _ in range(3):
        window.click("Sprache ändern", "Deutsch", "Weiter")
    window.click("Sprache ändern", "English", "Continue", "Change my ID")
    window.press("backspace", "return")
    assert not data.exists()
    window.click("Yes, ask me")
    assert [(row["participant"], row["language"]) for row in exported(data)] == [("P7", "en")]
    assert not {"Change my ID", "Change the language"} & set(window.offered())


def test_what_the_researcher_has_set_cannot_be_changed(data):
    window = Window(data, EXAMPLE, participant="P1", language="en")
    assert not {"Change my ID", "Change the language"} & set(window.offered())


def test_an_accidental_no_can_be_taken_back_until_play_begins(data):
    window = Window(data, make_study(), participant="P1")
    window.press("n")
    window.wait(20)
    window.click("Ask me after all", "No, just play", "Ask me after all", "Yes, ask me")
    assert [row["participant"] for row in exported(data)] == ["P1"]


def test_in_a_host_the_language_can_be_changed_beside_the_consent(data):
    host = Host(study=EXAMPLE, participant="P9", data=data)
    host.click("Deutsch", "Sprache ändern", "English", "Yes, ask me")
    assert [row["language"] for row in exported(data)] == ["en"]


def test_the_enter_that_confirms_a_word_submits_no_id(data):
    window = Window(data, make_study())
    window.frame([pygame.Event(pygame.TEXTEDITING, text="yama", start=0, length=4)])
    window.frame([pygame.Event(pygame.TEXTINPUT, text="山"), *key_events("return")])
    window.wait(0.6)
    window.type("7")
    window.press("return")
    assert window.talk.participant == "山7"
