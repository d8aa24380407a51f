"""Pong, as the world in which simulated players meet the chatbot."""

from functools import partial
from pathlib import Path

from tactful_agent.conversation.setup import Setup
from tactful_agent.simulation.players import load_players
from tactful_agent.simulation.playthrough import World
from tactful_agent.study import default_setup
from tactful_game.pong.flow import Flow
from tactful_game.pong.physics import TACTFUL, Edition
from tactful_survey.vocabulary import load_game_rules

new_pong = partial(Flow, TACTFUL)


def pong_world(setup: Setup) -> World:
    return World(setup, load_players(), new_pong)


def load_world(players: str | Path = "mixed", rules: str | Path = "default", edition: Edition = TACTFUL) -> World:
    return World(default_setup(load_game_rules(rules)), load_players(players), partial(Flow, edition))
