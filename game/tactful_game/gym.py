"""The survey problem as a Gymnasium environment, with MO-Gymnasium's vector reward. It needs the `gym` extra."""

from pathlib import Path
from random import Random
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from tactful_agent.conversation.state import STAGES
from tactful_agent.learning.environment import returns
from tactful_agent.policies.observations import LONGEST_RUN_SEEN, REMAINING_STEPS, full_state
from tactful_game.simulator import load_simulator
from tactful_survey.storage.records import MOMENTS

Observation = NDArray[np.int64]


class SurveyEnv(gymnasium.Env[Observation, np.int64]):
    """Actions are 0 (Wait) and 1 (Ask). A banned Ask is carried out as Wait. The reward is (individual, ethical)."""

    def __init__(self, players: str | Path = "mixed", rules: str | Path = "default") -> None:
        self._simulator = load_simulator(players, rules)
        self._allowed: bool | None = None  # None when no playthrough is under way
        self.action_space = spaces.Discrete(2)
        self.observation_space = spaces.MultiDiscrete(
            [STAGES + 1, len(MOMENTS), 2, 2, 2, LONGEST_RUN_SEEN + 1, REMAINING_STEPS + 1]
        )
        self.reward_space = spaces.Box(np.array([0, -2], np.float32), np.array([1, 1], np.float32))
        self.reward_dim = 2

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._talk, self._decisions = self._simulator(Random(int(self.np_random.integers(2**63))))
        self._allowed = next(self._decisions)
        return self._observe()

    def step(self, action: np.int64) -> tuple[Observation, Any, bool, bool, dict[str, Any]]:
        if self._allowed is None:
            raise gymnasium.error.ResetNeeded("call reset() first")
        talk = self._talk
        earlier = len(talk.rewards)
        talk.act(bool(action))
        self._allowed = next(self._decisions, None)
        reward = np.array(returns(talk, earlier), np.float32)
        observation, info = self._observe()
        return observation, reward, self._allowed is None, False, info

    def action_masks(self) -> NDArray[np.int8]:
        return np.array([1, bool(self._allowed)], np.int8)

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        level, _, *rest = full_state(self._talk, self._simulator.setup.slow_seconds)
        observation = np.array([level, MOMENTS.index(self._talk.moment), *rest], np.int64)
        return observation, {"action_mask": self.action_masks()}
