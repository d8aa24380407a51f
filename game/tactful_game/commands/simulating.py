"""simulate."""

from pathlib import Path
from random import Random

import click

from tactful_game.commands.common import (
    COUNT,
    participant_option,
    players_option,
    progress,
    study_option,
)
from tactful_game.commands.options import (
    folder_option,
)
from tactful_survey.errors import TactfulError


@click.command()
@click.option("--playthroughs", type=COUNT, required=True)
@study_option
@players_option
@participant_option
@folder_option
@click.option("--seed", type=int, help="The same seed gives the same prompts and answers.")
def simulate(
    playthroughs: int,
    study: Path | None,
    players: str,
    participant: str | None,
    data: Path | None,
    seed: int | None,
) -> None:
    """Store playthroughs by simulated players, marked as simulated."""
    from tactful_agent.interview import Interview
    from tactful_agent.simulation.players import Opinions, load_players
    from tactful_agent.simulation.playthrough import SimulatedPlaythrough
    from tactful_agent.study import load_study
    from tactful_game.simulator import new_pong

    loaded, crowd, rng = load_study(study), load_players(players), Random(seed)
    batch = "".join(Random().choices("bcdfghjklmnpqrstvwxz", k=5))
    with progress("Simulating", playthroughs) as step:
        for number in range(1, playthroughs + 1):
            interview = Interview(
                loaded,
                participant=f"sim-{batch}-{number}" if participant is None else participant,
                data=data,
                seed=rng.getrandbits(32),
                simulated=True,
                saving="at_close",
            )
            opinions = Opinions(loaded.instrument.scale, rng)
            playthrough = SimulatedPlaythrough(interview.conversation, crowd.draw(rng), new_pong(rng), rng, opinions)
            playthrough.follow(interview.condition.policy)
            interview.close(interview.now)
            if interview.failure:
                raise TactfulError(f"{interview.failure} {number - 1} playthrough(s) were stored before that.")
            step()
    click.echo(f"Stored {playthroughs} simulated playthrough(s) in {interview.folder}.")
