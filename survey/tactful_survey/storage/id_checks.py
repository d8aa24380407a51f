"""What a researcher should know about the participant IDs in a set of playthroughs. IDs count within one study.

`selected` are the playthroughs that a command works on, and `unfiltered` also has those that it leaves out.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from tactful_survey.questionnaire.participants import format_1_key, id_key, participant_number, plain_id, quoted_ids
from tactful_survey.storage.headers import Header
from tactful_survey.storage.reading import Stored
from tactful_survey.storage.records import Erasure

MOST_NAMED = 20
Known = TypeVar("Known", Stored, Header)


def in_first_spelling(selected: Iterable[Stored]) -> list[Stored]:
    """The same playthroughs, which come oldest first, with each person's ID spelt as in the first of theirs."""
    spellings: dict[tuple[str, str], str] = {}
    respelt = []
    for one in selected:
        first = spellings.setdefault((one.study.casefold(), plain_id(one.participant)), one.participant)
        respelt.append(one if first == one.participant else one._replace(participant=first))
    return respelt


def reused_ids(selected: Iterable[Stored]) -> tuple[set[str], list[str]]:
    """The ids of the playthroughs that share their participant and session with another, and notes that say so."""
    uses = defaultdict(list)
    for one in selected:
        uses[one.study.casefold(), plain_id(one.participant), one.session].append(one)
    repeated = [group for group in uses.values() if len(group) > 1]
    notes = [
        f"The participant ID '{group[0].participant}' is reused in '{group[0].study}', by {len(group)} playthroughs."
        for group in repeated
    ]
    ids = {one.id for group in repeated for one in group}
    return ids, _shortened(notes, "IDs are reused. See the column id_reused.")


def assigned_by_number(selected: Iterable[Known], unfiltered: Iterable[Known]) -> list[Known]:
    """People's playthroughs in studies with several conditions, where the number in an ID picks one.

    Format 1 did not store how many a study has, so there it takes two conditions among `unfiltered` to tell.
    """
    conditions = defaultdict(set)
    for study, condition in {(one.study, one.condition) for one in unfiltered}:
        if study and condition:
            conditions[study.casefold()].add(condition)
    people = (one for one in selected if not (one.simulated or one.arrival))
    return [one for one in people if (one.conditions or len(conditions[(one.study or "").casefold()])) > 1]


def shared_numbers(selected: Iterable[Stored], unfiltered: Iterable[Stored]) -> list[str]:
    """Notes on different IDs that have one participant number."""
    sharing: dict[tuple[str, int], dict[str, Stored]] = defaultdict(dict)
    for one in assigned_by_number(selected, unfiltered):
        if (number := participant_number(one.participant)) is not None:
            sharing[one.study.casefold(), number].setdefault(plain_id(one.participant), one)
    notes = [
        f"In '{group[0].study}', the IDs {quoted_ids([one.participant for one in group])} have the same participant "
        f"number, {number}, and so the same condition. They count as {len(group)} people."
        for (_, number), people in sharing.items()
        if len(group := list(people.values())) > 1
    ]
    return _shortened(notes, "participant numbers are shared.")


def erased_ids_in_use(
    selected: Iterable[Stored], unfiltered: Iterable[Stored], erasures: Sequence[Erasure]
) -> list[str]:
    """Notes on playthroughs that no erasure lists, although their ID was erased from their study.

    A format 1 note names no study. It stands for the studies of its old copies, or for any if none has come back.
    """
    study_of = {one.id: one.study for one in unfiltered}
    erased: set[tuple[str, str | None]] = set()
    for erasure in erasures:
        if erasure.participant_key:
            studies = {erasure.study or study_of.get(listed) for listed in erasure.playthroughs} or {None}
            erased.update((erasure.participant_key, study and study.casefold()) for study in studies)
    return [
        f"The ID '{one.participant}' was erased once, but not its playthrough {one.id} in '{one.study}', of "
        f"{one.started_at:%Y-%m-%d %H:%M}, which is included. Find out whether it is the same person's."
        for one in (selected if erased else ())
        if any(
            (key, study) in erased
            for key in (id_key(one.participant), format_1_key(one.participant))
            for study in (one.study.casefold(), None)
        )
    ]


def _shortened(notes: list[str], others: str) -> list[str]:
    rest = len(notes) - MOST_NAMED
    return [*notes[:MOST_NAMED], f"{rest} more {others}"] if rest > 0 else notes
