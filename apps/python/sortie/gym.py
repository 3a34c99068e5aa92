"""Scenarios as Gymnasium environments, and trained agents as policies."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from sortie._core import Episodes, build
from sortie._failures import InputError
from sortie._registry import Registration, check_name
from sortie._studies import File, scenario_in_memory
from sortie._values import array, trial_number

try:
    import gymnasium
    from gymnasium import spaces
    from gymnasium.vector.utils import batch_space
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("sortie.gym needs Gymnasium: pip install gymnasium") from error

__all__ = ["Env", "VectorEnv", "make", "make_vec", "register_policy"]


class _Missions:
    """What one environment and many have in common."""

    def __init__(
        self,
        scenario: File | Mapping[str, Any],
        count: int,
        *,
        set: Mapping[str, object] | None = None,
        metric: str | None = None,
        gains: bool = False,
        kind: str = "",
        missing_reward: float | None = None,
    ) -> None:
        if not hasattr(count, "__index__") or not 1 <= count < 2**32:
            raise InputError(f"n: found {count!r}, expected a whole number from 1")
        settings = {**(set or {}), **({} if metric is None else {"analysis.metric": metric})}
        stand_in = None if missing_reward is None else float(missing_reward)
        with scenario_in_memory(scenario, settings) as read:
            core = Episodes(read, count, str(kind), bool(gains), stand_in)
        self._core = core
        self.kind, sizes, choices, self._metrics, self.metric = core.describe()
        self._choices = choices
        ends = itertools.accumulate(sizes.values())
        self.parts = {
            name: slice(end - sizes[name], end) for name, end in zip(sizes, ends, strict=True)
        }
        self._observation_space = spaces.Box(0, 1, (sum(sizes.values()),), np.float32)
        self._action_space = (
            spaces.MultiDiscrete(choices) if choices[1:] else spaces.Discrete(*choices)
        )
        self._observations = array(core.observations(), "f4").reshape(count, -1)
        self._rewards = array(core.rewards())
        self._rovers = array(core.actors(), "i8")
        self._trials = array(core.trials(), "i8")
        self._rows = array(core.rows()).reshape(-1, count)

    def _start(self, random: np.random.Generator, options: Mapping[str, Any] | None) -> None:
        trials = []
        if options and (stray := set(options) - {"trial"}):
            raise InputError(f"options: unknown key {min(stray)!r}. Allowed: 'trial'")
        if options and options["trial"] is not None:
            given, count = options["trial"], len(self._trials)
            if np.ndim(given) == 0:
                given = range(trial_number(given, 2**32), given + count)
            trials = [trial_number(trial, 2**32) for trial in given]
            if len(trials) != count:
                raise InputError(f"trial: found {len(trials)} trials, expected one or {count}")
        self._core.reset(random.bit_generator.random_raw(), trials)

    def _masks(self) -> Any:
        if "available" in self.parts:
            return self._observations[:, self.parts["available"]] > 0
        return np.ones((len(self._trials), sum(self._choices)), bool)


class Env(_Missions, gymnasium.Env):
    """One mission at a time. See `make`."""

    def __init__(self, scenario: File | Mapping[str, Any], **keywords: Any) -> None:
        super().__init__(scenario, 1, **keywords)
        self.observation_space = self._observation_space
        self.action_space = self._action_space
        self._observe = self._observations[0].copy
        self._reward = self._core.rewards().cast("d")
        self._step = self._core.stepper()

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Meets trial `options["trial"]`, or else one that no study has."""
        gymnasium.Env.reset(self, seed=seed)
        self._start(self.np_random, options)
        return self._observe(), {"trial": self._trials.item(), "rover": self._rovers.item()}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        rover = self._step(action)
        if rover >= 0:
            return self._observe(), self._reward[0], False, False, {"rover": rover}
        metrics = dict(zip(self._metrics, self._rows[:, 0].tolist(), strict=True))
        return self._observe(), self._reward[0], True, False, {"metrics": metrics}

    def action_masks(self) -> Any:
        """Which actions are of use: in a pool, the points that have no sample."""
        return self._masks()[0]

    def close(self) -> None:
        self._core.close()


class VectorEnv(_Missions, gymnasium.vector.VectorEnv):
    """Many missions side by side. See `make_vec`."""

    def __init__(self, scenario: File | Mapping[str, Any], n: int, **keywords: Any) -> None:
        self.closed = True  # Gymnasium closes even one that failed to start.
        super().__init__(scenario, n, **keywords)
        self.closed = False
        self.metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}
        self.num_envs = n
        self.single_observation_space = self._observation_space
        self.single_action_space = self._action_space
        self.observation_space = batch_space(self._observation_space, n)
        self.action_space = batch_space(self._action_space, n)
        self._ended = array(self._core.ended(), "?")
        self._actions = array(self._core.actions(), "i8").reshape(self.action_space.shape)
        self._mask_names = [f"_{name}" for name in self._metrics]

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """`options["trial"]` lists a trial for each, or is the first of a run of them."""
        gymnasium.vector.VectorEnv.reset(self, seed=seed)
        self._start(self.np_random, options)
        return self._observations.copy(), {
            "trial": self.trials,
            "_trial": np.ones(self.num_envs, bool),
        }

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        given = np.asarray(actions)
        if given.dtype.kind not in "biu" or given.shape != self.action_space.shape:
            raise InputError(
                f"the actions are outside the space: found {given.dtype} of shape {given.shape}, "
                f"expected whole numbers of shape {self.action_space.shape}"
            )
        self._actions[:] = given
        self._core.step_all()
        ended = self._ended.copy()
        info: dict[str, Any] = {}
        if np.count_nonzero(ended):
            info["_metrics"] = mask = ended.copy()
            info["metrics"] = dict(zip(self._metrics, self._rows.copy(), strict=True))
            info["metrics"].update(dict.fromkeys(self._mask_names, mask))
        return (
            self._observations.copy(),
            self._rewards.copy(),
            ended,
            np.zeros(self.num_envs, bool),
            info,
        )

    @property
    def trials(self) -> Any:
        """The trial that each is on."""
        return self._trials.copy()

    @property
    def rovers(self) -> Any:
        """Whose decision it is in each, from 0."""
        return self._rovers.copy()

    def action_masks(self) -> Any:
        """Which actions are of use in each: in a pool, the points that have no sample."""
        return self._masks()

    def close_extras(self, **keywords: Any) -> None:
        self._core.close()


def make(scenario: File | Mapping[str, Any], **keywords: Any) -> Env:
    """An environment in which the learner takes the place of the scenario's first policy.

    `scenario` and `set` are as for `sortie.run`. The reward is `metric`, or else the verdict's,
    signed so that more is better. It comes at the last step, or with `gains=True` as it changes.
    `missing_reward` stands in where the metric has no value. On a map, `kind` is "rover" to choose
    the way, or "transect" to follow the route.
    """
    return Env(scenario, **keywords)


def make_vec(scenario: File | Mapping[str, Any], n: int, **keywords: Any) -> VectorEnv:
    """`n` environments as from `make`, stepped in one call. One that ends restarts at the next."""
    return VectorEnv(scenario, n, **keywords)


def register_policy(name: str, act: Callable[..., Any], env: Any) -> None:
    """Registers `act(observation)`, which returns an action of `env`, as the policy type `name`.

    For an agent with a memory, give a class. Each mission gets a new object of it to call.
    """
    check_name("policy", name)
    missions: Any = getattr(env, "unwrapped", None)
    if not isinstance(missions, _Missions) or not callable(act):
        raise InputError(
            "give a name, a function of an observation, and an environment from sortie.gym"
        )

    def start() -> Callable[[bytes], Any]:
        agent = act() if isinstance(act, type) else act
        return lambda observation: agent(array(observation, "f4").copy())

    added = Registration("policy", name, act)

    def configure(_options: str) -> tuple[str, Callable[..., Any]]:
        return f"{added.fingerprint()}+{build}", start

    added.enter(missions.kind, lambda: missions._core.register(name, added.summary, configure))
