"""train, evaluate, reproduce and embed."""

from pathlib import Path

import click

from tactful_game.commands import options
from tactful_game.commands.terminal import print_json, print_table, progress, progress_by_share, say
from tactful_survey.errors import TactfulError

out_option = click.option("--out", type=options.FOLDER, required=True, metavar="DIR", help="Where the results go.")
rules_option = click.option(
    "--rules", default="default", metavar="FILE", show_default=True, help="A .sleec file, or default or minimal."
)
seed_option = click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same run.")
slow_option = click.option(
    "--slow-seconds",
    type=click.FloatRange(0.1, 600),
    default=8.0,
    show_default=True,
    callback=options.refuse_nan,
    help="An answer counts as slow from here on.",
)


@click.command()
@out_option
@options.players
@rules_option
@click.option("--episodes", type=options.COUNT, default=10_000, show_default=True, help="Of Q-learning.")
@slow_option
@seed_option
@options.as_json
def train(out: Path, players: str, rules: str, episodes: int, slow_seconds: float, seed: int, as_json: bool) -> None:
    """Learn when to ask, against simulated players."""
    from tactful_agent.learning import training
    from tactful_game.simulator import load_world
    from tactful_survey.analysis.overwriting import require_replaceable_in
    from tactful_survey.files import require_writable

    world = load_world(players, rules)
    require_replaceable_in(out, ("policy.json", "policy.png", "learning.png", "hull.png"))
    require_writable(out)
    with progress("Training", episodes + training.counted_episodes(episodes)) as step:
        result = training.train(world, training.default_parameters(slow_seconds), episodes, seed, step)
    embedding = result.embedding
    summary = {
        "episodes": episodes,
        "counted_episodes": training.counted_episodes(episodes),
        "threshold": embedding.threshold,
        "sampling_error": embedding.sampling_error,
        "ethical_weight": embedding.weight,
    }
    names = ", ".join(player.name for player in world.players.player)
    origin: dict[str, str | float] = {
        "players": names,
        "rules_fingerprint": world.setup.rules.fingerprint,
        "seed": seed,
    }
    policy = result.learner.policy({key: round(value, 4) for key, value in summary.items()} | origin)
    policy.save(out / "policy.json")

    from tactful_agent.learning import charts

    marks = {"threshold": embedding.threshold, "weight used": embedding.weight}
    charts.save(charts.learning_figure(result.counted, result.tallies), out / "learning.png")
    charts.save(charts.hull_figure("The ethical embedding", embedding, marks), out / "hull.png")
    charts.save(charts.policy_figure(policy), out / "policy.png")
    if not policy.states:
        say("These rules never left the policy a choice, so it always waits. See `tactful rules check`.")
    if as_json:
        seconds = sum(one.seconds for one in result.tallies)
        print_json(summary | {"simulated_seconds": seconds, "learning_cpu_seconds": result.cpu_seconds})
        return
    click.echo(f"Threshold: {embedding.threshold:.3f}")
    click.echo(
        f"Ethical weight: {embedding.weight:.3f}, the least within the sampling error ({embedding.sampling_error:.3f})"
    )
    click.echo(f"Wrote policy.json, policy.png, learning.png and hull.png to {out}.")


@click.command()
@click.option("--policy", default="shipped", metavar="FILE|end|breaks|eager|random", show_default=True)
@options.players
@rules_option
@click.option("--episodes", type=options.COUNT, default=1000, show_default=True)
@slow_option
@seed_option
@options.as_json
def evaluate(
    policy: str, players: str, rules: str, episodes: int, slow_seconds: float, seed: int, as_json: bool
) -> None:
    """Measure a policy beside the fixed schedules, on fresh seeds."""
    from tactful_agent.learning import evaluation
    from tactful_agent.policies.loading import load_policy
    from tactful_agent.policies.schedules import SCHEDULES
    from tactful_game.simulator import load_world

    chosen, world = load_policy(policy), load_world(players, rules)
    policies = {chosen.name: chosen} | ({} if as_json else SCHEDULES)
    with progress("Evaluating", episodes * len(policies)) as step:
        results = {
            name: evaluation.evaluate(one, world, slow_seconds, episodes, seed, step) for name, one in policies.items()
        }
    if as_json:
        own = results[chosen.name]
        means = {name: e.mean for name, e in own.means.items()}
        intervals = {name: e.interval for name, e in own.means.items()}
        print_json(means | {"longest_run": own.longest_run, "episodes": episodes, "intervals": intervals})
        return
    rows = [[name, *(str(result.means[name]) for result in results.values())] for name in evaluation.MEANS]
    rows.append(["longest_run", *(str(result.longest_run) for result in results.values())])
    print_table(f"Means over {episodes} simulated playthroughs, with 95% intervals", ["", *results], rows)


@click.command()
@out_option
@seed_option
@click.option("--jobs", type=click.IntRange(1), help="Processes to use. [default: one a core]")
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
    reproduction.write(result, out)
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
    from tactful_agent.ethics.model import load_model

    momdp = load_model(model, gamma)
    try:
        with progress_by_share("Finding the hull") as reach:
            embedding = ethical_embedding(momdp, progress=reach)
    except TactfulError as error:
        raise TactfulError(f"{model}: {error.message}") from None
    if as_json:
        print_json({"hull": embedding.hull, "threshold": embedding.threshold})
        return
    click.echo(f"{'individual':>14}{'ethical':>14}")
    for value in embedding.hull:
        click.echo(f"{value.individual:14.6g}{value.ethical:14.6g}")
    click.echo(f"Threshold: any ethical weight above {embedding.threshold:.6g} makes the first policy the best.")
