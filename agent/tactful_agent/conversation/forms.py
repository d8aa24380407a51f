"""Putting the parts' items in order, and opening each form when its time comes."""

from dataclasses import replace
from random import Random

from tactful_agent.conversation.queue import FINAL_OFFERS, Entry, ItemQueue
from tactful_agent.conversation.setup import Part, Setup
from tactful_agent.conversation.state import Place, Showing, State, may_ask
from tactful_survey.questionnaire.blocks import When
from tactful_survey.questionnaire.item_types import Scale
from tactful_survey.questionnaire.items import Item


def draw_order(setup: Setup, rng: Random) -> list[Entry]:
    """Every item, once. Among shuffled items, a follow-up comes straight after the item that it follows."""
    entries: list[Entry] = []
    for parts in _drawn_together(setup.parts):
        written = tuple(item for part in parts for item in part.items)
        part_of = {item.id: part for part in parts for item in part.items}
        items = list(written)
        if parts[0].shuffled:
            rng.shuffle(items)
            items = _follow_ups_in_place(items, written)
        for item in items:
            part = part_of[item.id]
            entries.append(Entry(item, part, position=len(entries), in_form=part.when != "during"))
    return entries


def _drawn_together(parts: tuple[Part, ...]) -> list[list[Part]]:
    """The shuffled `during` blocks are mixed with each other, where the first of them stands. Others stand alone."""
    groups: dict[str | None, list[Part]] = {}
    for part in parts:
        mixed = part.shuffled and (part.when == "during" or part.postponed)
        groups.setdefault(None if mixed else part.id, []).append(part)
    return list(groups.values())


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
    """Each block is a form of its own, but the `during` blocks of a control condition make one together."""
    by_form: dict[str | None, list[Entry]] = {}
    for entry in state.order:
        if entry.part.when == when:
            state.answers.pop(entry.item.id, None)
            form = None if entry.part.postponed else entry.part.id
            by_form.setdefault(form, []).append(replace(entry, first_occasion=occasion))
    state.forms += map(ItemQueue, by_form.values())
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


def can_wait(state: State, showing: Showing) -> bool:
    """Whether "Can't say yet" makes sense for the open item.

    In a form or on the final screen, no more play comes before the item returns. There it is only for a rating, once
    there is something to rate, and only if another item can come first.
    """
    entry = showing.entry
    if not (entry.in_form or state.place.final):
        return True
    if entry.part.when == "before" or not isinstance(entry.item.answer_type, Scale):
        return False
    return any(other is not entry and other.offers < FINAL_OFFERS for other in showing.queue.remaining())


def follow_answers(state: State) -> None:
    for queue in (state.queue, *state.forms):
        queue.follow(state.answers)
