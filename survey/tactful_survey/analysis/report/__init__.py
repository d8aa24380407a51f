"""The report: one self-contained HTML page, with a section for each study."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from tactful_survey.analysis.report import answers, participation
from tactful_survey.analysis.report.groups import by_condition, by_study
from tactful_survey.analysis.tables import variables_of
from tactful_survey.files import write_text
from tactful_survey.sleec import Violation
from tactful_survey.storage.collection import Collection
from tactful_survey.storage.records import Record


def write_report(collection: Collection[list[Violation]], path: Path) -> None:
    environment = Environment(
        loader=PackageLoader("tactful_survey.analysis.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html").render(
        studies={name: _section(group, collection.findings) for name, group in by_study(collection.records).items()},
        # These notes name files. A path can hold a user's name, and a report is passed on.
        notes=[note for note in collection.notes if not note.startswith("Passed over")],
        damaged=len(collection.damaged),
        limits=participation,
    )
    write_text(path, page)


def _section(records: list[Record], violations: dict[str, list[Violation]]) -> dict[str, object]:
    """The figures of one study."""
    variables, conditions = variables_of(records), by_condition(records)
    return {
        "overview": participation.StudySummary(records),
        "notes": variables.notes,
        "scales": answers.by_scale(records, variables),
        "scores": answers.scores(records, variables),
        "scores_by_condition": {name: answers.scores(group, variables) for name, group in conditions.items()},
        "conditions": {name: participation.ConditionSummary(group) for name, group in conditions.items()},
        "suspects": [suspect for record in records if (suspect := participation.suspect(record))],
        "violations": [(r.playthrough, v) for r in records for v in violations[r.playthrough.id]],
    }
