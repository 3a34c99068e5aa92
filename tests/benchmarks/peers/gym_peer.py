"""A patchy transect as a plain Gymnasium environment, with the observation and reward of Sortie's."""

import bisect
import itertools
import math
import random

import gymnasium
import numpy as np


class Transect(gymnasium.Env):
    def __init__(self, arrival, success, time_budget, search_cost, sample_cost, uses_numpy=False):
        self.edges = [edge / sum(arrival) for edge in itertools.accumulate(arrival)]
        self.success, self.budget, self.search, self.cost = success, time_budget, search_cost, sample_cost
        self.observation_space = gymnasium.spaces.Box(0, 1, (9,), np.float32)
        self.action_space = gymnasium.spaces.Discrete(2)
        self.uses_numpy = uses_numpy  # As is usual, though Python's own generator is quicker.

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        if seed is not None or not hasattr(self, "draw"):
            self.draw = (self.np_random if self.uses_numpy else random.Random(seed)).random
        count = len(self.success)
        self.met, self.taken, self.won, self.ids = [0] * count, [0] * count, [0] * count, {}
        self.left, self.encounters, self.samples = self.budget, 0, 0
        return self.search_on(), {}

    def search_on(self):
        self.left -= self.search
        self.here = k = bisect.bisect(self.edges, self.draw())
        self.met[k] += 1
        self.encounters += 1
        n, place = self.taken[k], self.ids.setdefault(k, len(self.ids))
        self.seen = np.array(
            [1 / (n + 1), (self.won[k] + 1) / (n + 2), self.met[k] / self.encounters, n / (self.samples or 1),
             1 / len(self.ids), 1 / (place + 1), self.cost / (self.cost + self.search),
             self.left / (self.budget - self.search), 1],
            np.float32,
        )
        return self.seen

    def step(self, action):
        if action:
            k = self.here
            self.left -= self.cost
            self.samples += 1
            self.taken[k] += 1
            self.won[k] += self.draw() < self.success[k]
        if self.left >= self.search + self.cost:
            return self.search_on(), 0.0, False, False, {}
        squares = [
            ((won + 1) / (taken + 2) - rate) ** 2 if taken else (rate - 0.5) ** 2 + 1 / 12
            for won, taken, rate in zip(self.won, self.taken, self.success)
        ]
        return self.seen.copy(), -math.sqrt(sum(squares) / len(squares)), True, False, {}
