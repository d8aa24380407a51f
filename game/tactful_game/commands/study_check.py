"""Everything that can be known to be wrong with a study before it runs."""

from dataclasses import dataclass, field
from pathlib import Path

from tactful_agent.simulation.rehearsal import problems, rehearse
from tactful_agent.study import Study, assemble
from tactful_game.commands.terminal import progress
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
class CheckResult:
    """Problems keep a study from running, and warnings do not. Only a study with no problem has a summary."""

    problems: list[str]
    warnings: list[str] = field(default_factory=list)
    summary: list[str] = field(default_factory=list)


def find_problems(path: Path) -> CheckResult:
    file, misspelt = salvage_study(path)
    study, unloaded = assemble(path, file)
    result = CheckResult(misspelt + unloaded)
    if file.name == TEMPLATE_NAME:
        result.warnings.append(f"{path}: name: give the study its own. Studies of one name count as one study.")
    if study:
        try:
            result.problems += glyph_problems(study, Fonts(study.font))
        except TactfulError as error:
            result.problems.append(error.message)
        _rehearse(study, result)
        if not result.problems:
            result.summary = _summary(study)
    return result


def _rehearse(study: Study, result: CheckResult) -> None:
    language = study.file.language
    if foreign := [item.id for item in study.items if not study.instrument.is_in(language, item)]:
        result.problems.append(
            f"{study.path}: the study's language is '{language}', but {_subject(foreign)} in another language."
        )
    setups = {condition.setup.rules.fingerprint: condition.setup for condition in study.conditions if study.items}
    for setup in setups.values():
        with progress("Rehearsing", REHEARSALS) as step:
            rehearsal, source = rehearse(pong_world(setup), REHEARSALS, step), setup.rules.source
        result.warnings += vocabulary.warnings(setup.rules) + [f"{source}: {line}" for line in problems(rehearsal)]
        if never := [item.id for item in study.items if item.id not in rehearsal.shown and item.id not in foreign]:
            problem = f"in {REHEARSALS} simulated playthroughs, {_subject(never)} never allowed."
            result.problems.append(f"{source}: {problem}")


def _subject(ids: list[str]) -> str:
    """The start of a sentence about some items, such as "q1, q2 are"."""
    more = f" and {len(ids) - 10} more" if len(ids) > 10 else ""
    return ", ".join(ids[:10]) + more + (" are" if ids[1:] else " is")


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
