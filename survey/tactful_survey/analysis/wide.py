"""The wide table: a row for each playthrough."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from tactful_survey.analysis import columns as fixed
from tactful_survey.analysis.columns import NEVER_ASKED, Cell, Column, Kind, PlaythroughRow, Translation
from tactful_survey.analysis.names import Clash
from tactful_survey.analysis.tables import Layout
from tactful_survey.analysis.unasked import REASONS, form_ends, why_unasked
from tactful_survey.analysis.variables import ItemVariable, Plan, ScoreVariable, Variable, Variables
from tactful_survey.questionnaire.blocks import Block
from tactful_survey.questionnaire.item_types import AnswerColumn, Value
from tactful_survey.questionnaire.scoring import ALL_NEEDED
from tactful_survey.storage.records import Record

Occasion = int | None  # None stands for the last answers to the items that are not asked at each level


class _Answers:
    """One playthrough's answers, outcomes and scores on one occasion, by variable name."""

    def __init__(self, record: Record, plan: Plan, min_answered: float) -> None:
        given, names = record.answers(), plan.names
        self.values = {names[item]: value for item, value in given.items()}
        self.outcomes = {names[item]: outcome for item, outcome in record.outcomes().items()}
        self.passed = {names[one.id]: given[one.id] == one.expected for one in plan.checks if one.id in given}
        self.keyed = plan.keyed(given)
        self.scores = plan.scores(self.keyed, min_answered)


class _WideRow(PlaythroughRow):
    def __init__(self, record: Record, table: "Wide") -> None:
        super().__init__(record, plan := table.variables.of(record))
        self.ends = form_ends(record)
        self.levels = {result.level: result for result in record.playthrough.levels}
        once = [p for p in record.prompts if p.item not in plan.each_level] if plan.each_level else record.prompts
        self.on: dict[Occasion, _Answers] = {None: _Answers(Record(self.playthrough, once), plan, table.min_answered)}
        for occasion in table.occasions:
            own = [
                prompt
                for prompt in record.prompts
                if prompt.occasion == occasion and (prompt.item in plan.each_level or table.has_repeats)
            ]
            self.on[occasion] = _Answers(Record(self.playthrough, own), plan, table.min_answered)


def wide(samples: list[Record], min_answered: float) -> "Wide":
    return Wide(Variables(samples, fixed.RESERVED), min_answered)


def clashes_in(blocks: Sequence[Block], repeats: Iterable[tuple[str, int]]) -> list[Clash]:
    """The columns of a study that would not get their names. `repeats` are item ids, each with a later occasion."""
    variables = Variables([], fixed.RESERVED, blocks)
    for item, occasion in repeats:
        variables.note_repeat(variables.unplayed, item, occasion)
    Wide(variables, 1)
    harmless = {_as_owner(column) for column in fixed.LAST}
    return [clash for clash in variables.names.clashes if clash.loser not in harmless]


class Wide(Layout):
    """Of two columns that want one name, the one that is made first gets it."""

    def __init__(self, variables: Variables, min_answered: float) -> None:
        self.variables, self.min_answered = variables, min_answered
        self.listed: list[ItemVariable | ScoreVariable] = [*variables.items.values(), *variables.scores.values()]
        self.occasions = {n for one in self.listed for n in variables.occasions(one)}
        self.has_repeats = any(one.repeats for one in self.listed)
        self.columns, self.notes = self._columns(), variables.notes[:]
        self._values_of = [column.value for column in self.columns]
        if repeated := [name for name, one in variables.items.items() if one.repeats]:
            self.notes.append(
                f"Answered on more than one occasion: {', '.join(repeated)}. An item's own column holds its last "
                "answer, and scores use that. Columns that end in _1, _2 and so on hold each occasion's answers and "
                "scores."
            )

    @property
    def layout(self) -> object:
        return super().layout, self.variables.layout

    def rows(self, record: Record) -> list[list[Cell]]:
        row = _WideRow(record, self)
        return [[value(row) for value in self._values_of]]

    def _columns(self) -> list[Column[_WideRow]]:
        variables = self.variables
        askings = [(one, n) for one in variables.items.values() for n in self._planned(one)]
        repeats = [(one, n) for one in self.listed for n in sorted(one.repeats) if n not in self._planned(one)]
        subscales = [one for one in variables.scores.values() if one.subscale]
        return [
            *fixed.IDENTIFIERS,
            fixed.COMPLETED,
            *(column for one in self.listed for n in self._planned(one) for column in self._values(one, n)),
            *(self._outcome(one, n) for one, n in askings),
            *fixed.FILTERS,
            *fixed.DETAILS,
            *map(self._giving_way, fixed.RENAMED_ON_CLASH),
            *(column for one, n in repeats for column in self._values(one, n)),
            *map(self._giving_way, fixed.DESIGN),
            *(self._giving_way(column) for level in sorted(variables.levels) for column in _level_columns(level)),
            *(self._passed(one, n) for one, n in askings if one.is_check),
            *(self._count(one, n) for one in subscales for n in [None] * one.once + variables.occasions(one)),
            *(self._why(one, n) for one, n in askings),
            *map(self._giving_way, fixed.LAST),
        ]

    def _planned(self, one: Variable) -> list[Occasion]:
        return [*[None] * one.once, *(sorted(self.variables.levels) if one.each_level else ())]

    def _stem(self, one: Variable, occasion: Occasion) -> str:
        if occasion is None:
            return one.name
        return self.variables.unused_name(f"{one.name}_{occasion}", f"occasion {occasion} of {one.name}")

    def _giving_way(self, column: Column[Any], owner: str = "") -> Column[_WideRow]:
        owner = owner or _as_owner(column)
        return replace(column, name=self.variables.unused_name(column.name, owner))

    def _values(self, one: ItemVariable | ScoreVariable, occasion: Occasion) -> Iterator[Column[_WideRow]]:
        stem, name = self._stem(one, occasion), one.name
        which = "" if occasion is None else f"{'Level' if one.each_level else 'Occasion'} {occasion}: "
        if occasion is None and one.repeats:
            which = "Last answer: " if isinstance(one, ItemVariable) else "From each item's last answer: "
        if isinstance(one, ScoreVariable):
            gaps = one.subscale.gaps(self.min_answered) if one.subscale else ALL_NEEDED
            description = f"{which}{one.title}: {one.formula}. {gaps}"
            yield Column(stem, "number", description, lambda row: row.on[occasion].scores.get(name))
            return
        translated = {language: item.answer_type.columns() for language, item in one.translations.items()}
        for place, part in enumerate(one.item.answer_type.columns()):
            turned = " (as given; reversed only within scores)" * one.item.reversed
            translations = {
                language: Translation(
                    _with_detail(item.wording, own) if (own := translated[language][place]).suffix else item.wording,
                    item.instructions,
                    fixed.listed(own.labels),
                )
                for language, item in one.translations.items()
            }
            description = which + _with_detail(one.item.wording, part) + turned
            value = _answer(name, occasion, part.cell)
            column = Column(
                stem + part.suffix, part.kind, description, value, part.labels, translations, codes=one.codes
            )
            yield self._giving_way(column, f"the option '{part.detail}' of {stem}") if part.suffix else column

    def _outcome(self, one: ItemVariable, occasion: Occasion) -> Column[_WideRow]:
        stem, name = self._stem(one, occasion), one.name
        description = f"What became of {stem}. {fixed.OUTCOME_MEANINGS}; {NEVER_ASKED}"
        return Column(
            f"{stem}_outcome",
            "text",
            description,
            lambda r: r.on[occasion].outcomes.get(name, NEVER_ASKED),
            words=fixed.OUTCOME.words,
        )

    def _why(self, one: ItemVariable, occasion: Occasion) -> Column[_WideRow]:
        def why(row: _WideRow) -> Cell:
            if one.name in row.on[occasion].outcomes:
                return None
            return why_unasked(row.record, row.plan, row.ends, row.plan.ids.get(one.name, ""), occasion)

        meanings = "; ".join(f"{reason}: {meaning}" for reason, meaning in REASONS.items())
        column = self._beside(one, occasion, "why", "text", f"Why {{}} was never asked. {meanings}", why)
        return replace(column, words=tuple(REASONS))

    def _passed(self, one: ItemVariable, occasion: Occasion) -> Column[_WideRow]:
        said = "The attention check {} got the expected answer. Empty if it got none"
        return self._beside(one, occasion, "passed", "boolean", said, lambda r: r.on[occasion].passed.get(one.name))

    def _count(self, one: ScoreVariable, occasion: Occasion) -> Column[_WideRow]:
        def count(row: _WideRow) -> Cell:
            keyed = row.on[occasion].keyed.get(one.name)
            return None if keyed is None else len(keyed)

        return self._beside(one, occasion, "n", "integer", "How many of the items of {} have an answer", count)

    def _beside(
        self, one: Variable, occasion: Occasion, suffix: str, kind: Kind, said: str, value: Callable[[_WideRow], Cell]
    ) -> Column[_WideRow]:
        """A column about another, whose name takes the place of the braces in `said`."""
        stem = self._stem(one, occasion)
        return self._giving_way(Column(f"{stem}_{suffix}", kind, said.format(stem), value), f"the _{suffix} of {stem}")


def _as_owner(column: Column[Any]) -> str:
    """What a message calls a column that wants a name."""
    return f'the column "{column.description}"'


def _answer(name: str, occasion: Occasion, cell: Callable[[Value], Cell]) -> Callable[[_WideRow], Cell]:
    return lambda row: None if (value := row.on[occasion].values.get(name)) is None else cell(value)


def _with_detail(wording: str, column: AnswerColumn) -> str:
    return f"{wording} ({column.detail})" if column.detail else wording


def _level_columns(level: int) -> Iterator[Column[_WideRow]]:
    for one in fixed.LEVEL:
        description = f"Level {level}: {one.description}. Empty if it was neither won nor lost, and in format 1"
        yield Column(f"level{level}_{one.name}", one.kind, description, _of_level(level, one.value), words=one.words)


def _of_level(level: int, value: Callable[[Any], Cell]) -> Callable[[_WideRow], Cell]:
    return lambda row: value(row.levels[level]) if level in row.levels else None
