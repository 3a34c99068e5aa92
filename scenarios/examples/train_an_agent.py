"""Trains a linear agent by REINFORCE, and then studies it beside the built-in policies.

Run it with `python3 train_an_agent.py`. It needs Gymnasium.
"""

import numpy as np

import sortie
import sortie.gym

SCENARIO = {
    "title": "A trained agent against the built-in policies",
    "trials": 500,
    "mission": {"time_budget": 100, "search_cost": 0.2, "sample_cost": 4},
    "environment": {"type": "patchy", "arrival": [30, 10, 3, 1], "success": [0.2, 0.7, 0.4, 0.6]},
    "policies": {"random": {}, "foraging": {}, "trained": {}},
    "analysis": {"metric": "rmse"},
}


def features(observations: np.ndarray) -> np.ndarray:
    return np.concatenate([np.ones_like(observations[..., :1]), observations - 0.5], axis=-1)


def train(envs: sortie.gym.VectorEnv, rounds: int = 80) -> np.ndarray:
    """Each round plays one mission in every environment, and moves towards the better ones."""
    random = np.random.default_rng(0)
    weights = np.zeros(envs.single_observation_space.shape[0] + 1)
    for seed in range(rounds):
        observations, _ = envs.reset(seed=seed)
        playing = np.ones(envs.num_envs, bool)
        returns = np.zeros(envs.num_envs)
        gradients = np.zeros((envs.num_envs, len(weights)))
        while playing.any():
            inputs = features(observations)
            chances = 1 / (1 + np.exp(-inputs @ weights))
            actions = random.random(envs.num_envs) < chances
            gradients += (playing * (actions - chances))[:, None] * inputs
            observations, rewards, ended, _, _ = envs.step(actions)
            returns += playing * rewards
            playing &= ~ended
        # The least-squares fit of the returns is the natural gradient.
        step = np.linalg.lstsq(gradients, returns - returns.mean(), rcond=1e-3)[0]
        weights += 0.5 * step / np.linalg.norm(step)
    return weights


if __name__ == "__main__":
    envs = sortie.gym.make_vec(SCENARIO, 1024)
    weights = train(envs)
    sortie.gym.register_policy("trained", lambda seen: features(seen) @ weights > 0, envs)
    print(sortie.run(SCENARIO, keep=False))
