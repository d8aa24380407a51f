"""What stays the same in every conversation of a study condition or a training run."""

from dataclasses import dataclass

from tactful_survey.questionnaire.instrument import Item
from tactful_survey.sleec import RuleBook


@dataclass(frozen=True, slots=True)
class Setup:
    items: tuple[Item, ...]
    rules: RuleBook
    foreign: frozenset[str] = frozenset()  # the ids of items that are not in the study's language
