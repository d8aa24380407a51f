"""Grouping playthroughs by study, by condition and by person."""

from collections import defaultdict
from collections.abc import Callable

from tactful_survey.questionnaire.participants import id_key
from tactful_survey.storage.records import Playthrough, Record


def by_study(records: list[Record]) -> dict[str, list[Record]]:
    return _grouped(records, lambda playthrough: playthrough.study)


def by_condition(records: list[Record]) -> dict[str, list[Record]]:
    return _grouped(records, lambda playthrough: playthrough.condition)


def by_person(records: list[Record]) -> list[list[Record]]:
    """Each person's playthroughs, out of those of one study."""
    return list(_grouped(records, lambda playthrough: id_key(playthrough.participant)).values())


def _grouped(records: list[Record], key: Callable[[Playthrough], str]) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record.playthrough)].append(record)
    return dict(sorted(groups.items()))
