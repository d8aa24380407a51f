"""Scores, derived from raw answers and never stored."""

from collections.abc import Mapping, Sequence

from tactful_survey.questionnaire.instrument import Item, Scale


def keyed(items: Sequence[Item], scale: Scale, answers: Mapping[str, float]) -> list[float] | None:
    """The items' values with reversed ones turned round, or None if any is missing."""
    values = []
    for item in items:
        value = answers.get(item.id)
        if value is None:
            return None
        values.append(scale.reverse(0) - value if item.reversed else value)
    return values


def subscale_score(items: Sequence[Item], scale: Scale, answers: Mapping[str, float]) -> float | None:
    """The mean of a subscale's items. A subscale with a missing item has no score."""
    values = keyed(items, scale, answers)
    return None if values is None else sum(values) / len(values)


def total_score(subscale_scores: Sequence[float | None]) -> float | None:
    """The sum of all the subscale scores, if there is every one."""
    known = [score for score in subscale_scores if score is not None]
    return sum(known) if len(known) == len(subscale_scores) else None
