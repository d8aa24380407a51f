"""Naming the items and scores of several instruments, so that different things never share a column."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass

from tactful_survey.questionnaire.instrument import Instrument, Item, Scale
from tactful_survey.questionnaire.scoring import subscale_score, total_score
from tactful_survey.storage.records import Record

_SPSS_KEYWORDS = ("all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with")


@dataclass(frozen=True)
class ItemVariable:
    """An item on its scale, under the name that its column has."""

    name: str
    item: Item
    scale: Scale


@dataclass(frozen=True)
class ScoreVariable:
    """A subscale's score or a total, under the name that its column has. `formula` is in words."""

    name: str
    title: str
    formula: str
    scale: Scale | None  # None for a total


@dataclass(frozen=True)
class InstrumentVariables:
    """The variables that stand for one instrument."""

    items: dict[str, str]  # from id to variable name
    subscales: dict[str, tuple[Item, ...]]  # from variable name to members
    total: str | None


class Variables:
    """The items and scores of some instruments, by name. Only their occasions depend on what was answered."""

    def __init__(self, instruments: Iterable[Instrument], taken: Iterable[str]) -> None:
        self.items: dict[str, ItemVariable] = {}
        self.scores: dict[str, ScoreVariable] = {}
        self.occasions: dict[str, list[int]] = {}  # of the repeated items, and of the scores that use them
        self.all_occasions: list[int] = []
        self.notes: list[str] = []
        self._taken = {*taken, *_SPSS_KEYWORDS}
        self._names: dict[Hashable, str] = {}
        self._by_instrument: dict[int, tuple[Instrument, InstrumentVariables]] = {}  # by id(), for speed
        for instrument in instruments:
            if id(instrument) not in self._by_instrument:
                self._by_instrument[id(instrument)] = instrument, self._add(instrument)

    def of(self, record: Record) -> InstrumentVariables:
        return self._by_instrument[id(record.playthrough.instrument)][1]

    def find_repeats(self, records: Iterable[Record]) -> None:
        """Fill in the occasions. An item is repeated if somebody answered it on an occasion after the first."""
        found: dict[str, set[int]] = defaultdict(lambda: {1})
        for record in records:
            for prompt in record.prompts:
                if prompt.occasion != 1 and prompt.value is not None:
                    own = self.of(record)
                    scores = [name for name, items in own.subscales.items() if any(i.id == prompt.item for i in items)]
                    if scores and own.total:
                        scores.append(own.total)
                    for name in (own.items[prompt.item], *scores):
                        found[name].add(prompt.occasion)
        self.occasions = {name: sorted(occasions) for name, occasions in found.items()}
        self.all_occasions = sorted(set().union(*found.values()))

    def unused_name(self, wanted: str, description: str) -> str:
        """A name for a further column, which gives way to every item and score."""
        return self._name_for(wanted, description, description)

    def scores_for(self, record: Record, answers: Mapping[str, float]) -> dict[str, float | None]:
        own, scale = self.of(record), record.playthrough.instrument.scale
        scores = {name: subscale_score(items, scale, answers) for name, items in own.subscales.items()}
        if own.total:
            scores[own.total] = total_score(list(scores.values()))
        return scores

    def _add(self, instrument: Instrument) -> InstrumentVariables:
        scale, names, subscales = instrument.scale, {}, {}
        for item in instrument.item:
            name = names[item.id] = self._name_for(
                item.id, (item.text, scale), f'the wording "{item.text}" on its scale'
            )
            self.items.setdefault(name, ItemVariable(name, item, scale))
        for subscale, title in instrument.subscales.items():
            members = instrument.items_of(subscale)
            terms = [f"{scale.reverse(0)} minus " * item.reversed + names[item.id] for item in members]
            formula = f"the mean of {', '.join(terms)}"
            name = self._name_for(subscale, frozenset(terms), formula)
            self.scores.setdefault(name, ScoreVariable(name, title, formula, scale))
            subscales[name] = members
        total = None
        if instrument.total:
            formula = f"the sum of {', '.join(subscales)}"
            total = self._name_for("total", frozenset(subscales), formula)
            self.scores.setdefault(total, ScoreVariable(total, f"{instrument.name} total", formula, None))
        return InstrumentVariables(names, subscales, total)

    def _name_for(self, wanted: str, meaning: Hashable, description: str) -> str:
        if (wanted, meaning) not in self._names:
            name, version = wanted, 1
            while not self._taken.isdisjoint({name.lower(), f"{name.lower()}_outcome"}):
                version += 1
                name = f"{wanted}_v{version}"
            if version > 1:
                self.notes.append(f"'{wanted}' has more than one meaning here, so {name} holds {description}.")
            self._taken |= {name.lower(), f"{name.lower()}_outcome"}
            self._names[wanted, meaning] = name
        return self._names[wanted, meaning]
