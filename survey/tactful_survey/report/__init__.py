"""The report: one self-contained HTML page."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from tactful_survey.collection import Collection
from tactful_survey.files import write_text
from tactful_survey.report import answers, conduct
from tactful_survey.sleec import Violation
from tactful_survey.tables import variables_of


def write_report(collection: Collection[list[Violation]], path: Path) -> None:
    records, variables = collection.records, variables_of(collection)
    conditions = conduct.by_condition(records)
    environment = Environment(
        loader=PackageLoader("tactful_survey.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html").render(
        facts=conduct.facts(records),
        notes=[*variables.notes, *(note for note in collection.notes if not note.startswith("Passed over"))],
        damaged=len(collection.damaged),
        scales=answers.by_scale(records, variables),
        scores=answers.scores(records, variables),
        scores_by_condition={name: answers.scores(group, variables) for name, group in conditions.items()},
        conditions={name: conduct.summary(group) for name, group in conditions.items()},
        suspects=[suspect for record in records if (suspect := conduct.suspect(record))],
        limits=conduct,
        violations=[(r.playthrough, v) for r in records for v in collection.findings[r.playthrough.id]],
    )
    write_text(path, page)
