"""Putting the parts' items in order, and opening each form when its time comes."""

from dataclasses import replace
from random import Random

from tactful_agent.conversation.queue import Entry, ItemQueue
from tactful_agent.conversation.setup import Setup
from tactful_agent.conversation.state import Place, State, may_ask
from tactful_survey.questionnaire.blocks import When
from tactful_survey.questionnaire.items import Item


def draw_order(setup: Setup, rng: Random) -> list[Entry]:
    """Every item, once. In a shuffled part, a follow-up comes straight after the item that it follows."""
    entries: list[Entry] = []
    for part in setup.parts:
        items = list(part.items)
        if part.shuffled:
            rng.shuffle(items)
            items = _follow_ups_in_place(items, part.items)
        in_form = part.when != "during"
        entries += [Entry(item, part, position, in_form) for position, item in enumerate(items, len(entries))]
    return entries


def _follow_ups_in_place(shuffled: list[Item], written: tuple[Item, ...]) -> list[Item]:
    """An item is written before its follow-ups, so it is in its place by the time that they are moved."""
    for item in written:
        if item.show_if and item.show_if.item in (ids := [other.id for other in shuffled if other is not item]):
            shuffled.remove(item)
            shuffled.insert(ids.index(item.show_if.item) + 1, item)
    return shuffled


def current_form(state: State) -> ItemQueue | None:
    for form in state.forms:
        if form.left and not form.given_up:
            return form
    return None


def open_forms(state: State, when: When, occasion: int = 1) -> None:
    by_part: dict[str, list[Entry]] = {}
    for entry in state.order:
        if entry.part.when == when:
            state.answers.pop(entry.item.id, None)
            by_part.setdefault(entry.part.id, []).append(replace(entry, first_occasion=occasion))
    state.forms += map(ItemQueue, by_part.values())
    follow_answers(state)


def move_forms(state: State, place: Place) -> None:
    """Call it before the state takes the new place. What is left of a form when play goes on is never asked."""
    if place.moment == "rally" or (place.moment == "pause" and state.has_played):
        state.forms = []
    if place.moment != "menu" or not may_ask(state):
        return
    if state.has_played and (place.level or state.place.moment in ("rally", "pause")):
        level = place.level or len(state.levels_asked) + 1
        if level not in state.levels_asked:
            state.levels_asked.add(level)
            open_forms(state, "each_level", level)
    if place.final and not state.completed:
        open_forms(state, "after")


def follow_answers(state: State) -> None:
    for queue in (state.queue, *state.forms):
        queue.follow(state.answers)
