"""The dialogue as the page is told it: what to show, in words, with the ids of the choices."""

from collections.abc import Iterable, Mapping
from typing import Any

from tactful_agent.conversation.chat.catalogues import Translator
from tactful_agent.conversation.chat.keys import (
    FINDING_SECONDS,
    KEYS,
    by_choice,
    keys_beside,
    letters_find_options,
    option_keys,
    scale_keys,
)
from tactful_agent.conversation.chat.messages import Choice
from tactful_agent.conversation.state import Showing, State, entry_of, prompt_of
from tactful_agent.header import Header
from tactful_agent.interviewer.interviewer import Interviewer
from tactful_survey.questionnaire.item_types import FreeText, ItemType, MultipleChoice, Number, Scale, SingleChoice

View = dict[str, Any]

_KEYS = by_choice(KEYS)
BLANK: View = {
    "type": "view",
    "turn": "",
    "form": "sheet",
    "fills": True,
    "waiting": True,
    "needs_consent": True,
    "may_ask": True,
    "remark": "",
    "lead": "",
    "text": "",
    "answer": None,
    "replies": [],
    "options": [],
    "options_key": _KEYS["options"],
    "undo_key": "",
    "progress": None,
    "problem": "",
    "code": "",
    "link": "",
    "speed": None,
}


def turn_of(interview: Interviewer) -> str:
    """Names what awaits a reply. It is saved with the state, so that an answer still on its way counts once."""
    return f"{interview.dialogue.phase} {interview.dialogue.turn}"


def view_of(interview: Interviewer, header: Header, say: Translator, *, paused: bool) -> View:
    """While a save is failing, the next question is held back."""
    dialogue = interview.dialogue
    held_back = bool(interview.failure and (dialogue.item or dialogue.shows_ending))
    current = None if held_back else dialogue.current
    form = "sheet"
    if dialogue.is_quiet(paused=paused):
        absent = not dialogue.may_speak or dialogue.is_hidden(paused=paused)
        form = "none" if absent and not interview.failure else "badge"
    replies, item = ([], None) if held_back else (dialogue.replies(), dialogue.item)
    ending = dialogue.ending if dialogue.shows_ending and current else None
    keys = keys_beside(item.answer_type if item else None, _KEYS)
    showing = interview.state.showing
    undoable = interview.state.undoable
    answer = None
    if item and showing:
        answer = _answer(item.answer_type, [one for one in replies if one.value is not None])
        answer |= {"name": item.wording, "draft_key": _draft_key(interview.state, showing)}
        if letters_find_options(item.answer_type):
            answer["finding_seconds"] = FINDING_SECONDS
    return BLANK | {
        "turn": turn_of(interview),
        "form": form,
        "fills": dialogue.fills_window,
        "waiting": dialogue.waiting and not held_back,
        "needs_consent": dialogue.needs_consent,
        "may_ask": dialogue.may_speak,
        "remark": " ".join(map(say, header.lines())),
        "lead": say(current.lead) if current and current.lead and item else "",
        "text": say(current.line) if current else "",
        "answer": answer,
        "replies": choice_views((one for one in replies if one.value is None and one.id != "open_link"), say, keys),
        "options": choice_views(dialogue.extras(), say, keys) if form == "sheet" else [],
        "options_key": keys.get("options", ""),
        "undo_key": _draft_key(interview.state, undoable) if undoable else "",
        "progress": dialogue.form_progress,
        "problem": say(dialogue.problem) if dialogue.problem else "",
        "code": say("code", code=ending.completion_code) if ending and ending.completion_code else "",
        "link": ending.exit_link if ending else "",
        "speed": interview.condition.speed if interview.state.consented else None,
    }


def choice_views(choices: Iterable[Choice], say: Translator, keys: Mapping[str, str] = _KEYS) -> list[View]:
    return [
        {"id": one.id, "label": say(one.label), "key": keys.get(one.id, ""), "enabled": one.enabled} for one in choices
    ]


def _draft_key(state: State, showing: Showing) -> str:
    """Names an item and its occasion. It is the same when the item comes again, and does not reveal the item's id."""
    return f"{entry_of(state, showing).position} {prompt_of(state, showing).occasion}"


def _answer(answer_type: ItemType, answers: list[Choice]) -> View:
    def choices(ids: Iterable[str], labels: Iterable[str], keys: list[str]) -> list[View]:
        return [{"id": a, "label": b, "key": c, "enabled": True} for a, b, c in zip(ids, labels, keys, strict=True)]

    ids = [one.id for one in answers]
    match answer_type:
        case Scale(values, labels) if answer_type.is_slider:
            return {"widget": "slider", "values": list(values), "labels": labels}
        case Scale(values, labels):
            return {
                "widget": "scale",
                "values": list(values),
                "choices": choices(ids, labels, scale_keys(values, labels)),
            }
        case SingleChoice(options) | MultipleChoice(options):
            names, widget = [*options.values()], "options" if ids else "ticks"
            return {"widget": widget, "choices": choices(ids or options, names, option_keys(names, options))}
        case Number(least, most, whole):
            return {"widget": "number", "least": least, "most": most, "whole": whole}
        case FreeText(longest):
            return {"widget": "text", "longest": longest, "long": answer_type.is_long}
    raise NotImplementedError(answer_type)
