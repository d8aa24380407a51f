"""Everything that can be known to be wrong with a study before it runs."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from tactful_agent.conversation.chat.catalogues import gaps_in
from tactful_agent.conversation.chat.words import WORDS
from tactful_agent.conversation.setup import Setup
from tactful_agent.simulation.rehearsal import Rehearsal, forecast, problems, rehearse
from tactful_agent.study import Condition, Study, assemble
from tactful_game.commands.askable import REHEARSALS, different_setups, in_another_language, never_allowed
from tactful_game.commands.terminal import progress
from tactful_game.panel.glyphs import glyph_problems
from tactful_game.pong.physics import SPEEDS
from tactful_game.pong.words import GAME_WORDS
from tactful_game.simulator import pong_world
from tactful_survey import vocabulary
from tactful_survey.analysis.variables import TOTAL_OF
from tactful_survey.analysis.wide import clashes_in
from tactful_survey.errors import TactfulError
from tactful_survey.questionnaire.blocks import problems_between
from tactful_survey.questionnaire.instrument_checks import names_one_slip_apart
from tactful_survey.questionnaire.salvage import salvage_study
from tactful_survey.questionnaire.texts import same_language

ALL_WORDS = {**WORDS, **GAME_WORDS}
TEMPLATE_NAME = "My study"
EXAMPLE_PARTICIPANTS = 12
LEAST_SHARE_IN_PLAY = 0.5
_WHEN = {
    "before": "Before play",
    "during": "During play",
    "each_level": "After each level",
    "after": "After the last level",
}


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
    try:
        _check_catalogues(study, result)
        result.problems += glyph_problems(study, ALL_WORDS)
    except TactfulError as error:
        result.problems.append(error.message)
    _check_wording(study, result)
    repeats = {repeat for setup in different_setups(study) for repeat in _rehearse(setup, result).repeats}
    _check_columns(study, repeats, result)
    if not result.problems:
        result.summary = [f"{study.file.name}: no problems."]
        result.summary.append(f"  Study fingerprint {study.fingerprint}, of everything that participants meet")
        for condition in study.conditions:
            _describe(study, condition, result)
    result.problems, result.warnings = list(dict.fromkeys(result.problems)), list(dict.fromkeys(result.warnings))
    return result


def _check_catalogues(study: Study, result: CheckResult) -> None:
    """English needs none, and so its catalogue need not be whole."""
    for language in study.file.all_languages:
        catalogues, english = study.in_language(language).catalogues, same_language(language, "en")
        if language in study.file.catalogues:
            result.problems += gaps_in(ALL_WORDS, language, catalogues)
        elif not (catalogues or english):
            (result.problems if study.file.all_languages[1:] else result.warnings).append(
                f"{study.path}: there is no translation of the game and the chatbot for '{language}', so they would "
                f"speak English. Run `tactful study words {language}.po --language {language}`, translate that file, "
                "and name it under `catalogues`."
            )


def _check_wording(study: Study, result: CheckResult) -> None:
    result.problems += in_another_language(study)
    for block in study.blocks:
        sizes = Counter(entry.subscale for entry in block.instrument.item)
        for one, other in names_one_slip_apart(block.instrument):
            (result.problems if 1 in (sizes[one], sizes[other]) else result.warnings).append(
                f"{block.instrument.name}: the subscales '{one}' and '{other}' are one slip apart. "
                "If they are meant to be one, mend the name. If not, rename one."
            )


def _check_columns(study: Study, repeats: set[tuple[str, int]], result: CheckResult) -> None:
    """Ids that clash between blocks have their own message. Totals cannot be renamed, so two are no mistake."""
    if not study.blocks or problems_between(study.blocks, [one.name for one in study.file.condition]):
        return
    for wanted, given, loser, holder in clashes_in(study.blocks, repeats):
        said = f"{study.path}: {loser} clashes with {holder}, so exports would name it {given}, not {wanted}."
        if loser.startswith(TOTAL_OF) and holder.startswith(TOTAL_OF):
            result.warnings.append(said)
        else:
            result.problems.append(f"{said} Change an id or an option's code.")


def _rehearse(setup: Setup, result: CheckResult) -> Rehearsal:
    with progress("Rehearsing", REHEARSALS) as step:
        rehearsal, source = rehearse(pong_world(setup), REHEARSALS, step), setup.rules.source
    result.warnings += vocabulary.warnings(setup.rules) + [f"{source}: {line}" for line in problems(rehearsal)]
    result.problems += never_allowed(setup, rehearsal.shown)
    return rehearsal


def _describe(study: Study, condition: Condition, result: CheckResult) -> None:
    """What its participant will meet."""
    setup, names = study.setup(condition), {block.id: block.instrument.name for block in study.blocks}
    numbers = [str(n) for n in range(1, EXAMPLE_PARTICIPANTS + 1) if study.condition_for(str(n)) is condition]
    result.summary.append(
        f"  {condition.name}: policy {condition.policy.fingerprint}, rules {condition.rules.fingerprint}, "
        f"participants {', '.join([*numbers, '...'])}" + " in session 1" * (study.file.sessions > 1)
    )
    lines = []
    for part in setup.parts:
        follow_ups = sum(bool(item.show_if) for item in part.items)
        lines.append(
            f"{_WHEN[part.when]}: {part.id + ', ' if study.file.block else ''}"
            f"{len(part.items)} item(s) of {names[part.id]}, "
            f"{'shuffled' if part.shuffled else 'in fixed order'}"
            + f", {follow_ups} only as follow-ups"
            * bool(follow_ups)
        )
    lines += ["No chatbot in play"] * setup.control + [f"Speed fixed at {condition.speed}"] * bool(condition.speed)
    lines += ["Then the last page: the debrief, the code or the link"] * bool(study.ending(""))
    expected = forecast(replace(pong_world(setup), speed=SPEEDS[condition.speed or "normal"]), condition.policy)
    lines.append(f"About {max(1, round(expected.seconds / 60))} minutes, for a simulated player who stays to the end")
    result.summary += [f"    {line}" for line in lines]
    for block, share in expected.shares_in_play.items():
        if share < LEAST_SHARE_IN_PLAY:
            result.warnings.append(_mostly_after_play(study, condition, block, share))


def _mostly_after_play(study: Study, condition: Condition, block: str, share: float) -> str:
    if sum(part.when == "during" for part in study.setup(condition).parts) == 1:
        cause = "is too long to be asked mostly in play"
        advice = 'Shorten it, or move part of it to a block with when = "after".'
    else:
        cause = "is not asked mostly in play"
        advice = 'Ask fewer items during play, or put this block first with order = "fixed".'
    return (
        f"{study.path}: in the condition '{condition.name}', the block '{block}' {cause}. "
        f"Simulated players met {share:.0%} of it before the final screen. {advice}"
    )
