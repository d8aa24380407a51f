import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from mo_gymnasium.wrappers import LinearReward

from tactful_game.gym import SurveyEnv


@pytest.mark.filterwarnings("ignore:.*WARN")
def test_it_passes_the_environment_checker():
    check_env(SurveyEnv(), skip_render_check=True)
    weighted = LinearReward(SurveyEnv(), np.array([1, 2]))
    weighted.reset(seed=0)
    assert weighted.step(0)[1] == 0


@pytest.mark.parametrize("rules", ["default", "minimal"])
def test_rewards_observations_and_masks(rules):
    env, total, banned = SurveyEnv("paper", rules), np.zeros(2), 0
    for seed in range(30):
        _, info = env.reset(seed=seed)
        over = False
        while not over:
            banned += not info["action_mask"][1]
            observation, reward, over, _, info = env.step(1)
            assert observation in env.observation_space and reward in env.reward_space
            total += reward
    assert banned > 0 and (rules == "minimal" or 9 < total[0] / 30 < 11)
