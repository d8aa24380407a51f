"""simulate and calibrate: running simulated players, and fitting them to stored playthroughs."""

from functools import partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

import click

from tactful_game.commands import options
from tactful_game.commands.terminal import print_table, progress
from tactful_survey.errors import TactfulError

if TYPE_CHECKING:
    from tactful_agent.simulation.rhythm import Rhythm
    from tactful_survey.storage.reading import Stored


@click.command()
@click.option("--playthroughs", type=options.COUNT, required=True)
@options.study_file
@options.players
@options.game
@options.participant
@options.session
@options.condition
@options.language
@options.data_folder
@click.option("--seed", type=int, help="The same seed gives the same prompts and answers.")
def simulate(
    playthroughs: int,
    study: Path | None,
    players: list[str],
    game: str,
    participant: str | None,
    session: int | None,
    condition: str | None,
    language: str | None,
    data: Path | None,
    seed: int | None,
) -> None:
    """Store playthroughs by simulated players, marked as simulated. Each player goes through all the sessions."""
    from tactful_agent.interview import Interview
    from tactful_agent.simulation.opinions import Opinions
    from tactful_agent.simulation.players import load_audience
    from tactful_agent.simulation.playthrough import SimulatedPlaythrough
    from tactful_agent.study import load_study
    from tactful_game.desktop.settings import OPTIONS, Settings
    from tactful_game.pong.physics import SPEEDS
    from tactful_game.simulator import load_game
    from tactful_survey.storage.records import PONG

    loaded, crowd, rng = load_study(study), load_audience(players), Random(seed)
    languages, new_game = loaded.file.all_languages, load_game(game)
    is_pong = game.casefold() == "pong"
    batch = "".join(Random().choices("bcdfghjklmnpqrstvwxz", k=5))
    with progress("Simulating", playthroughs) as step:
        for number in range(1, playthroughs + 1):
            person, visit = divmod(number - 1, 1 if session else loaded.file.sessions)
            interview = Interview(
                loaded,
                participant=f"sim-{batch}-{person + 1}" if participant is None else participant,
                session=session or visit + 1,
                condition=condition,
                language=language or languages[person // len(loaded.conditions) % len(languages)],
                data=data,
                seed=rng.getrandbits(32),
                simulated=True,
                saving="at_close",
            )
            items, settings = interview.conversation.setup.items, Settings(speed=interview.condition.speed or "normal")
            interview.note_game(PONG if is_pong else f"a simulated rhythm, {Path(game).stem}")
            interview.note_settings(0, **{name: settings.word(name) for name in OPTIONS})
            interview.consent(0, given=True, sensitive_items=any(item.sensitive for item in items))
            playthrough = SimulatedPlaythrough(
                interview.conversation,
                crowd.pick(rng),
                new_game(rng),
                rng,
                Opinions(items, rng),
                speed=SPEEDS[settings.speed] if is_pong else 1.0,
            )
            playthrough.follow(interview.condition.policy)
            interview.close(interview.now)
            if interview.failure:
                raise TactfulError(f"{interview.failure} {number - 1} playthrough(s) were stored before that.")
            step()
    click.echo(f"Stored {playthroughs} simulated playthrough(s) in {interview.folder}.")


@click.command()
@click.option("--out", type=options.FILE, metavar="PLAYERS.toml", help="Where the fitted player goes.")
@click.option("--game-out", type=options.FILE, metavar="RHYTHM.toml", help="Where the game's fitted rhythm goes.")
@options.selection
def calibrate(out: Path | None, game_out: Path | None, **selected: Any) -> None:
    """Fit a players file, or a game's rhythm, to stored playthroughs."""
    from tactful_agent.simulation.conduct import conduct_of
    from tactful_agent.simulation.rhythm import save_rhythm
    from tactful_agent.simulation.rhythm_fit import ENOUGH_TIMELINES, fit_rhythm, timeline_of
    from tactful_game.commands.selection import Selection, say_notes_and_exit_if_incomplete
    from tactful_survey.analysis.overwriting import FileKind, require_replaceable

    if not (out or game_out) or (out and game_out and out.resolve() == game_out.resolve()):
        raise click.UsageError("Give --out for the player, --game-out for the rhythm, or both with two names.")
    for path, kind in ((out, FileKind.PLAYERS), (game_out, FileKind.RHYTHM)):
        if path and path.suffix.lower() != ".toml":
            raise TactfulError(f"{path}: the name must end in .toml.")
        if path:
            require_replaceable(path, kind)
    selection = Selection(**selected)
    collection = selection.collect(conduct_of)
    records = collection.playthroughs
    if not records:
        raise selection.nothing_found("playthroughs to fit a player to", collection)
    if len(studies := sorted({one.study for one in records})) > 1:
        names = ", ".join(f"'{name}'" for name in studies)
        raise TactfulError(f"The data hold {len(studies)} studies: {names}. Pick one with --study NAME.")
    simulated_count = sum(one.simulated for one in records)
    origin, rhythm = f"Fitted to {len(records)} playthrough(s), {simulated_count} of them simulated.", None
    if game_out:
        loaded = (one.load_unless_gone() for one in records[:: len(records) // ENOUGH_TIMELINES + 1])
        rhythm, notes = fit_rhythm(studies[0], [timeline_of(record) for record in loaded if record])
        save_rhythm(game_out, rhythm, [origin, *notes])
        click.echo(f"{game_out.read_text(encoding='utf-8')}\nWrote {game_out}.")
    if out:
        _fit_player(out, origin, records, rhythm)
    say_notes_and_exit_if_incomplete(collection)


def _fit_player(out: Path, origin: str, records: "list[Stored]", rhythm: "Rhythm | None") -> None:
    from tactful_agent.simulation.calibration import ENOUGH, Fit, behaviour
    from tactful_agent.simulation.comparison import simulate_alike
    from tactful_agent.simulation.players import load_players, save_player
    from tactful_agent.simulation.rhythm import RhythmGame
    from tactful_game.simulator import new_pong

    observed = [one.finding for one in records]
    fit, comments = Fit(observed, load_players(), rhythm), [origin]
    thin = [figure.name for figure in fit.figures if figure.observations < ENOUGH]
    if thin:
        comments.append(f"Little or no evidence, so these stay near the shipped assumptions: {', '.join(thin)}.")
    save_player(out, fit.player, comments)
    rows = ((f.name, f.assumed, f.fitted, f.observations, "little evidence" * (f.name in thin)) for f in fit.figures)
    print_table(origin, ("", "assumed", "fitted", "observations", ""), rows)
    simulated, notes = simulate_alike(records, fit.player, partial(RhythmGame, rhythm) if rhythm else new_pong)
    theirs = behaviour(simulated) if simulated else {}
    pairs = ((k, f"{v:.2f}", f"{theirs[k]:.2f}" if k in theirs else "-") for k, v in behaviour(observed).items())
    title = f"The fitted player, under the same conditions, in {'the fitted rhythm' if rhythm else 'Pong'}"
    print_table(title, ("", "observed", "simulated"), pairs)
    click.echo("\n".join([*comments[1:], *notes, f"Wrote {out}."]))
