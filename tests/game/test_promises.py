"""What Pip promises a player holds under any rules, and Pip claims only what it did."""

import shutil
from pathlib import Path

import pytest

from helpers import edited_rules, exported, make_study, rules_text, tactful, write
from host import Host, answers, asked, consenting, play_window, prompts
from tactful_agent.interview import Interview

ITEMS = ["Plain", {"id": "private", "text": "Private", "sensitive": True}]


@pytest.fixture
def lax():
    """Rules that ban nothing."""
    return write("lax.sleec", rules_text("R when Ask then OfferSkip", "event Ask event OfferSkip"))


def without(rule):
    return edited_rules(f"{rule} when", "//")


@pytest.mark.parametrize(("reply", "shown"), [("n", {"i1"}), ("y", {"i1", "private"})])
def test_a_no_to_sensitive_items_holds_under_any_rules(data, lax, reply, shown):
    host = consenting(study=make_study(items=ITEMS, rules=lax), data=data)
    host.press(reply)
    host.to_break(final=True)
    host.press("3", "u", "m", "3", "x", "m", "n", "3")
    assert {item for (item,) in prompts(data, "item")} == shown


def test_somebody_who_declines_every_item_is_asked_nothing(data, lax):
    talk = Interview(make_study(items=ITEMS[1:], rules=lax), data=data)
    talk.consent(0, True, sensitive_items=False)
    talk.enter(1, "menu", final=True)
    talk.request(2)
    talk.update(3)
    assert talk.item is None and talk.failure is None


def test_stop_is_final_under_any_rules(data, lax):
    host = asked(study=make_study(rules=lax), data=data)
    host.press("4")
    host.stop()
    assert "I'll stop asking" in host.said
    host.press("u", "m")
    assert not host.chatbot.waiting
    host.to_break(final=True)
    host.press("m", "5")
    assert prompts(data, "outcome", "value")[-2:] == [("valid", "4"), ("stopped", "")]


def test_nothing_shows_after_a_stop_whatever_the_program_calls(data, lax):
    talk = Interview(make_study(rules=lax), data=data)
    talk.consent(0, True)
    talk.update(1)
    talk.reply(3, "valid", 2)
    talk.stop(4)
    talk.undo(5)
    talk.request(6)
    talk.update(7)
    assert talk.item is None and answers(data) == ["2"]


def test_pip_calls_a_question_its_last_only_if_it_is(data):
    for rules, last in (("default", True), (without("E1_answer_is_final"), False)):
        host = asked(study=make_study(items=["One"], rules=rules), data=data, remember=False)
        host.press("3")
        assert ("my last question" in host.said) == last != host.chatbot.waiting


def test_withdrawal_erases_copies_too(data):
    host = asked(study=make_study(), data=data)
    host.press("4")
    shutil.copy(next(data.iterdir()), data / "a copy.json")
    host.withdraw()
    assert "are erased" in host.said and host.chatbot.interview.failure is None
    assert not any('"prompts"' in path.read_text() for path in data.iterdir())


@pytest.mark.parametrize("answers_again", [False, True])
def test_pip_does_not_claim_to_have_erased_a_file_that_was_moved(data, answers_again):
    host = asked(study=make_study(), data=data)
    host.press("4")
    data.rename("moved")
    if answers_again:
        host.press("5")
    host.withdraw()
    host.chatbot.close()
    assert "are erased" not in host.said and "could not erase" in host.said
    assert "moved" in host.chatbot.interview.failure
    assert answers("moved") == ["4"] and exported("moved", "--data", data) == []


def test_an_erasure_that_fails_is_owned_up_to_and_tried_again(data, monkeypatch, no_waiting):
    def locked(*_, **__):
        raise PermissionError(13, "Permission denied")

    host = asked(study=make_study(), data=data)
    with monkeypatch.context() as patch:
        patch.setattr("os.unlink", locked)
        host.withdraw()
        assert "are erased" not in host.said and "could not finish erasing" in host.said
    host.run(2)
    assert "are erased" in host.chatbot.messages[-1] and host.chatbot.interview.failure is None
    assert not any('"prompts"' in path.read_text() for path in data.iterdir())


def test_withdrawing_after_close_erases(data):
    talk = Interview(data=data, saving="background")
    talk.consent(0, True)
    talk.close(1)
    talk.withdraw(2)
    assert talk.failure is None and not any('"prompts"' in path.read_text() for path in data.iterdir())


@pytest.mark.parametrize(
    ("options", "opens"), [({}, False), ({"pilot": True}, True), ({"researcher_view": True}, True)]
)
def test_a_host_opts_in_to_the_researchers_view(data, options, opens):
    host = Host(data=data, **options)
    before = host.covered()
    assert host.press("f3") == opens == (host.covered() > before)


@pytest.mark.parametrize(
    ("in_study", "pilot", "opens"), [(False, False, True), (True, False, False), (True, True, True)]
)
def test_a_participant_cannot_see_their_condition(monkeypatch, in_study, pilot, opens):
    def script(player):
        before = player.picture()
        yield from player.press("f3")
        assert (player.picture() != before) == opens

    play_window(monkeypatch, script, *["--study", make_study(), "--participant", "P1"] * in_study, *["--pilot"] * pilot)


@pytest.mark.parametrize(
    ("file", "old", "new", "same"),
    [
        ("study.toml", "May I?", "May we?", False),
        ("study.toml", '"eager"', '"breaks"', False),
        ("study.toml.instrument.toml", "Plain", "Simple", False),
        ("study.toml.instrument.toml", '"e"', '"f"', False),
        ("study.toml.instrument.toml", "sensitive = true", "sensitive = false", False),
        ("study.toml", "[consent]", "# A comment\n[consent]", True),
    ],
)
def test_the_fingerprints_cover_everything_that_participants_meet(file, old, new, same):
    before = tactful("study", "check", make_study(items=ITEMS)).stdout
    write(file, Path(file).read_text().replace(old, new))
    assert (tactful("study", "check", "study.toml").stdout == before) == same
