"""The report: one self-contained HTML page, with a section for each study."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from tactful_survey.analysis.columns import RESERVED
from tactful_survey.analysis.report import answers, design, participation, scores
from tactful_survey.analysis.report.groups import by_condition, by_study
from tactful_survey.analysis.variables import Variables
from tactful_survey.files import write_text
from tactful_survey.sleec import Violation
from tactful_survey.storage.collection import Collection
from tactful_survey.storage.records import Record


def write_report(collection: Collection[list[Violation]], path: Path, min_answered: float) -> None:
    environment = Environment(
        loader=PackageLoader("tactful_survey.analysis.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html").render(
        studies={
            name: _section(group, collection.findings, min_answered)
            for name, group in by_study(collection.records).items()
        },
        min_answered=min_answered,
        # These notes name files. A path can hold a user's name, and a report is passed on.
        notes=[note for note in collection.notes if not note.startswith("Passed over")],
        damaged=len(collection.damaged),
        limits=participation,
    )
    write_text(path, page)


def _section(records: list[Record], violations: dict[str, list[Violation]], min_answered: float) -> dict[str, object]:
    """The figures of one study."""
    variables, conditions = Variables(records, RESERVED), by_condition(records)
    items = answers.by_item(records, variables)
    return {
        "overview": participation.StudySummary(records),
        "notes": variables.notes,
        "answers": items,
        "scales": answers.by_scale(items),
        "scores": scores.summaries(records, variables, min_answered),
        "scores_by_condition": {
            name: scores.summaries(own, variables, min_answered) for name, own in conditions.items()
        },
        "cost_of_gaps": scores.people_by_rule(records, variables, (min_answered, 1, 0.5)),
        "blocks": design.blocks_asked(records),
        "setups": design.setups(records),
        "checks": participation.AttentionChecks(records, variables),
        "conditions": {name: participation.ConditionSummary(group) for name, group in conditions.items()},
        "suspects": [suspect for record in records if (suspect := participation.suspect(record, variables.of(record)))],
        "violations": [(r.playthrough, v) for r in records for v in violations[r.playthrough.id]],
    }
