"""Everything that can be known to be wrong with a study before it runs."""

from dataclasses import dataclass, field
from pathlib import Path

from tactful_agent.simulation.rehearsal import problems, rehearse
from tactful_agent.study import Study, assemble
from tactful_game.commands.common import progress
from tactful_game.panel.glyphs import glyph_problems
from tactful_game.panel.widgets.fonts import Fonts
from tactful_game.simulator import pong_world
from tactful_survey import vocabulary
from tactful_survey.errors import TactfulError
from tactful_survey.questionnaire.study_file import salvage_study

REHEARSALS = 40
TEMPLATE_NAME = "My study"
EXAMPLE_PARTICIPANTS = 12


@dataclass
class Findings:
    problems: list[str]
    warnings: list[str] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)


def inspect(path: Path) -> Findings:
    file, misspelt = salvage_study(path)
    study, unloaded = assemble(path, file)
    findings = Findings(misspelt + unloaded)
    if file.name == TEMPLATE_NAME:
        findings.warnings.append(f"{path}: name: give the study its own. Studies of one name count as one study.")
    if study:
        try:
            findings.problems += glyph_problems(study, Fonts(study.font))
        except TactfulError as error:
            findings.problems.append(error.message)
        _rehearse(study, findings)
        if not findings.problems:
            findings.summary = _summary(study)
    return findings


def _rehearse(study: Study, findings: Findings) -> None:
    if foreign := [item.id for item in study.items if not study.instrument.is_in(study.file.language, item)]:
        findings.problems.append(
            f"{study.path}: the study's language is '{study.file.language}', but {_some(foreign)} in another language."
        )
    setups = {condition.setup.rules.fingerprint: condition.setup for condition in study.conditions if study.items}
    for setup in setups.values():
        with progress("Rehearsing", REHEARSALS) as step:
            played, source = rehearse(pong_world(setup), REHEARSALS, step), setup.rules.source
        findings.warnings += vocabulary.warnings(setup.rules) + [f"{source}: {line}" for line in problems(played)]
        if never := [item.id for item in study.items if item.id not in played.shown and item.id not in foreign]:
            findings.problems.append(f"{source}: in {REHEARSALS} simulated playthroughs, {_some(never)} never allowed.")


def _some(ids: list[str]) -> str:
    return (
        ", ".join(ids[:10]) + (f" and {len(ids) - 10} more" if len(ids) > 10 else "") + (" are" if ids[1:] else " is")
    )


def _summary(study: Study) -> list[str]:
    lines = [f"{study.file.name}: no problems. It asks {len(study.items)} item(s) of {study.instrument.name}."]
    lines.append(f"  Study fingerprint {study.fingerprint}, of everything that participants meet")
    for condition in study.conditions:
        numbers = [str(n) for n in range(1, EXAMPLE_PARTICIPANTS + 1) if study.condition_for(str(n)) is condition]
        lines.append(
            f"  {condition.name}: policy {condition.policy.fingerprint}, rules {condition.setup.rules.fingerprint}, "
            f"participants {', '.join([*numbers, '...'])}"
        )
    return lines
