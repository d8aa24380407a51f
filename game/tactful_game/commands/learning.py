"""train, evaluate, reproduce and embed."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tactful_game.commands import options
from tactful_game.commands.terminal import print_json, print_table, progress, progress_by_share, say
from tactful_survey.errors import TactfulError

if TYPE_CHECKING:
    from tactful_agent.simulation.playthrough import World

out_option = click.option("--out", type=options.FOLDER, required=True, metavar="DIR", help="Where the results go.")
seed_option = click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same run.")
slow_option = click.option(
    "--slow-seconds",
    type=click.FloatRange(0.1, 600),
    default=8.0,
    show_default=True,
    callback=options.refuse_nan,
    help="An answer counts as slow from here on.",
)


def world_options(command: Callable[..., None]) -> Callable[..., None]:
    """Who is simulated, in which game, and under which items and rules."""
    rules_help = "A .sleec file, or default or minimal. [default: the study's]"
    command = click.option("--condition", metavar="NAME", help="Which of the study's conditions.")(command)
    command = click.option("--rules", metavar="FILE", help=rules_help)(command)
    return options.players(options.game(options.study_file(command)))


def _world(players: list[str], game: str, study: Path | None, rules: str | None, condition: str | None) -> "World":
    from tactful_game.simulator import load_condition, load_world

    if condition and not study:
        raise TactfulError("--condition names a condition of a study. Give its file with --study.")
    if study:
        return load_world(players, rules, game, load_condition(study, condition))
    return load_world(players, rules, game)


@click.command()
@out_option
@world_options
@click.option("--episodes", type=options.COUNT, default=4000, show_default=True, help="After the ones at random.")
@click.option(
    "--weight",
    type=click.FloatRange(0, 100),
    callback=options.refuse_nan,
    help="The ethical weight. [default: the one that the hull calls for]",
)
@slow_option
@seed_option
@options.jobs
@options.as_json
def train(
    out: Path,
    episodes: int,
    weight: float | None,
    slow_seconds: float,
    seed: int,
    jobs: int | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Learn when to ask, against simulated players."""
    from tactful_agent.learning import results, training
    from tactful_survey.analysis.overwriting import require_replaceable_in
    from tactful_survey.files import require_writable

    world = _world(**chosen)
    require_replaceable_in(out, results.FILES)
    require_writable(out)
    with progress_by_share("Training") as show_progress:
        result = training.train(
            world,
            slow_seconds=slow_seconds,
            episodes=episodes,
            weight=weight,
            seed=seed,
            jobs=jobs,
            progress=show_progress,
        )
    results.write(result, out, world, game=Path(chosen["game"]).stem, seed=seed, jobs=jobs)
    if not result.rows:
        say("These rules never left the policy a choice, so it always waits. See `tactful rules check`.")
    elif not any(row.action == "ask" for row in result.rows):
        say("No question was worth its ethical cost here, so the policy always waits. A lower --weight asks more.")
    if as_json:
        print_json(results.summary(result))
        return
    if result.too_short:
        click.echo("There were too few playthroughs to say what a weight costs. Raise --episodes.")
    else:
        print_table("What the weight costs, by the simulated playthroughs", results.HEADS, results.costs(result))
    click.echo(f"Ethical weight: {result.weight:g}")
    click.echo(f"Wrote policy.json, policy.png, learning.png and hull.png to {out}.")


@click.command()
@click.option("--policy", default="shipped", metavar="FILE|end|breaks|eager|random", show_default=True)
@world_options
@click.option("--episodes", type=options.COUNT, default=1000, show_default=True)
@slow_option
@seed_option
@options.jobs
@options.as_json
def evaluate(
    policy: str, episodes: int, slow_seconds: float, seed: int, jobs: int | None, as_json: bool, **chosen: Any
) -> None:
    """Measure a policy beside the fixed schedules, on fresh seeds."""
    from tactful_agent.learning import evaluation
    from tactful_agent.policies.loading import load_policy
    from tactful_agent.policies.schedules import SCHEDULES

    measured = load_policy(policy)
    world = _world(**chosen)
    policies = {measured.name: measured}
    if not as_json:
        policies.update(SCHEDULES)
    with progress_by_share("Evaluating") as show_progress:
        results = evaluation.evaluate(
            policies, world, slow_seconds=slow_seconds, episodes=episodes, seed=seed, jobs=jobs, progress=show_progress
        )
    if as_json:
        result = results[measured.name]
        means = {name: estimate.mean for name, estimate in result.means.items()}
        intervals = {name: estimate.interval for name, estimate in result.means.items()}
        print_json(means | {"longest_run": result.longest_run, "episodes": episodes, "intervals": intervals})
        return
    rows = []
    for name in evaluation.MEANS:
        cells = [str(result.means[name]) for result in results.values()]
        rows.append([name, *cells])
    longest_runs = [str(result.longest_run) for result in results.values()]
    rows.append(["longest_run", *longest_runs])
    print_table(f"Means over {episodes} simulated playthroughs, with 95% intervals", ["", *results], rows)
    say(f"Game: {chosen['game']}. Players: {', '.join(chosen['players'])}. Change them with --game and --players.")


@click.command()
@out_option
@seed_option
@options.jobs
@options.as_json
def reproduce(out: Path, seed: int, jobs: int | None, as_json: bool) -> None:
    """Run the article's experiment, and draw its figures."""
    from tactful_game.commands.article import experiment, reproduction
    from tactful_survey.analysis.overwriting import require_replaceable_in
    from tactful_survey.files import require_writable

    require_replaceable_in(out, reproduction.FILES)
    require_writable(out)
    with progress("Reproducing", len(experiment.WEIGHTS) * experiment.RUNS) as step:
        result = reproduction.run(seed, jobs, step)
    reproduction.write(result, out, jobs)
    if as_json:
        print_json(result.summary())
        return
    print_table(f"Means of the last {experiment.LAST} simulated episodes", reproduction.HEADS, result.comparison())
    click.echo(result.weight_note())
    click.echo(f"Wrote figures 7 to 11, their numbers and both policies to {out}.")


@click.command()
@click.argument("model", type=options.FILE, metavar="MODEL.npz")
@click.option("--gamma", type=float, required=True, help="The discount factor, from 0 to 1.")
@options.as_json
def embed(model: Path, gamma: float, as_json: bool) -> None:
    """Find the convex hull and the least ethical weight of a model."""
    from tactful_agent.ethics.embedding import ethical_embedding
    from tactful_agent.ethics.model_file import load_model
    from tactful_agent.ethics.policy_walk import policy_walk

    momdp = load_model(model, gamma)
    try:
        with progress_by_share("Finding the hull") as show_progress:
            embedding = ethical_embedding(policy_walk(momdp, show_progress))
    except TactfulError as error:
        raise TactfulError(f"{model}: {error.message}") from None
    if as_json:
        print_json({"hull": embedding.hull, "threshold": embedding.threshold})
        return
    click.echo(f"{'individual':>14}{'ethical':>14}")
    for value in embedding.hull:
        click.echo(f"{value.individual:14.6g}{value.ethical:14.6g}")
    click.echo(f"Threshold: any ethical weight above {embedding.threshold:.6g} makes the first policy the best.")
