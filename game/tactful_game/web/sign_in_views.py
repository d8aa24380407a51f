"""What a page shows before the server knows who is there."""

from collections.abc import Collection

from tactful_agent.conversation.chat.catalogues import Translator
from tactful_agent.conversation.chat.keys import option_keys
from tactful_agent.conversation.chat.messages import Choice
from tactful_agent.conversation.chat.words import Line
from tactful_game.web.view import BLANK, View, choice_views
from tactful_survey.questionnaire.participants import LONGEST_ID


def language_view(names: dict[str, str]) -> View:
    """Each language has its own name, and nothing else is said."""
    keys = option_keys([*names.values()])
    choices = [
        {"id": tag, "label": name, "key": key, "enabled": True, "language": tag}
        for (tag, name), key in zip(names.items(), keys, strict=True)
    ]
    return BLANK | {"turn": "language", "text": "Tactful Pong", "answer": {"widget": "options", "choices": choices}}


def returning_view(say: Translator, participant: str) -> View:
    choices = [Choice(name, Line(name)) for name in ("go_on", "new_participant")]
    return BLANK | {
        "turn": "returning",
        "remark": say("participant", id=participant),
        "text": say("returning"),
        "replies": choice_views(choices, say),
    }


def ways_back(say: Translator, changeable: Collection[str]) -> list[View]:
    """The options beside the consent that lead back to the steps of signing in."""
    names = [
        name for step, name in (("participant", "change_id"), ("language", "change_language")) if step in changeable
    ]
    return choice_views([Choice(name, Line(name)) for name in names], say)


def sign_in_view(say: Translator) -> View:
    return BLANK | {
        "turn": "participant",
        "text": say("participant_id"),
        "lead": say("id_hint"),
        "answer": {"widget": "line", "longest": LONGEST_ID},
        "replies": choice_views([Choice("submit", Line("continue"))], say),
    }
