"""Scenarios as Gymnasium environments."""

import gc
import os
import threading
import tomllib
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import sortie

if not os.environ.get("CI"):
    pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import check_env  # noqa: E402

ROOT = Path(__file__).parents[2]


def shipped(name, **changes):
    scenario = tomllib.loads((ROOT / "scenarios" / f"{name}.toml").read_text())
    for key in ("sweep", "cases", "analysis"):
        scenario.pop(key, None)
    return scenario | changes


HILLS = shipped("templates/field")
HILLS["environment"] |= {"width": 30, "height": 24}
HILLS["mission"]["time_budget"] = "1sol"
FLEET = HILLS | {
    "rovers": {"count": 3, "speed": 0.05},
    "relay": {"bandwidth": 100, "light_time": 300},
    "mission": {"time_budget": "8h", "mode": "shared", "sample_bytes": 1000},
}
# Each with a policy whose actions are stepped.
WORLDS = {
    "transect": (shipped("templates/transect"), "foraging"),
    "pool": (shipped("templates/raster"), "max-entropy"),
    "stream": (shipped("templates/stream"), "sigma"),
    "routes": (shipped("templates/expedition"), "foraging"),
    "hills": (HILLS, "tour-planner"),
    "fleet": (FLEET, "variance-rate"),
    "ground": (FLEET | {"mission": FLEET["mission"] | {"mode": "ground"}}, "lawnmower"),
    "rocks": (shipped("benchmarks/rock_sample_7_8"), "cache-planner"),
}
each_world = pytest.mark.parametrize("world", WORLDS)


def scenario_of(world):
    scenario, policy = WORLDS[world]
    return scenario | {"policies": {policy: {}}}, policy


def play(env, act, **reset):
    observation, info = env.reset(**reset)
    rewards, ended = [], False
    while not ended:
        assert observation in env.observation_space
        observation, reward, ended, _, info = env.step(act(observation, info))
        rewards.append(reward)
    return rewards, info["metrics"]


def action_of(event, env, scenario):
    """What a trace's decision is in the environment's space."""
    if env.kind != "rover":
        return int(event.site) if env.kind == "pool" else int(event.decision == "sample")
    action = np.zeros(env.action_space.shape, int)
    if event.decision == "drive":
        action[:3] = 3, *event.to
    elif event.decision == "measure":
        action[0] = 5 + list(scenario["instruments"]).index(event.instrument)
        action[3:] = getattr(event, "rock", 0)
    return action


@each_world
def test_gymnasium_accepts_it(world):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(sortie.gym.make(scenario_of(world)[0]), skip_render_check=True)


@pytest.mark.parametrize("world", [name for name in WORLDS if name != "ground"])
def test_a_policys_actions_give_its_stored_row(world):
    scenario, policy = scenario_of(world)
    results = sortie.run(scenario, "out", trials=3)
    events = sortie.trace(results, policy, 2).query("event == 'decision'").itertuples()
    env = sortie.gym.make(scenario)

    def act(_, info):
        event = next(events)
        assert info["rover"] + 1 == int(getattr(event, "rover", 1))
        return action_of(event, env, scenario)

    rewards, metrics = play(env, act, options={"trial": 2})
    assert next(events, None) is None
    row = results.missions.iloc[2]
    np.testing.assert_equal(metrics, {name: float(row[name]) for name in metrics})
    assert not any(rewards[:-1])
    assert rewards[-1] == row[env.metric] * (1 if world == "rocks" else -1)


@each_world
def test_an_agent_scores_alike_in_training_with_gains_and_in_a_study(world):
    scenario, _ = scenario_of(world)
    env = sortie.gym.make(scenario)
    choices = getattr(env.action_space, "nvec", None)

    def act(observation, _=None):
        random = np.random.default_rng(observation.view("u4"))
        if choices is None:
            return random.integers(env_choices)
        return np.maximum(random.integers(choices), [1] + [0] * (len(choices) - 1))

    env_choices = int(getattr(env.action_space, "n", 0))
    rewards, metrics = play(env, act, options={"trial": 1})
    gains, again = play(sortie.gym.make(scenario, gains=True), act, options={"trial": 1})
    np.testing.assert_equal(again, metrics)
    assert sum(gains) == pytest.approx(rewards[-1])
    assert np.count_nonzero(gains[:-1]) or world in ("rocks", "ground")

    sortie.gym.register_policy(f"agent-{world}", act, env)
    row = sortie.run(
        scenario | {"policies": {f"agent-{world}": {}}}, trials=2, keep=False
    ).missions.iloc[1]
    np.testing.assert_equal(metrics, {name: float(row[name]) for name in metrics})


@pytest.mark.parametrize("action", [[2, 0, 0], [3, 5, 5], [4, 0, 0]])
def test_an_agent_that_repeats_a_deed_of_no_use_soon_runs_out_of_time(action):
    rewards, metrics = play(sortie.gym.make(scenario_of("fleet")[0]), lambda *_: action, seed=0)
    assert len(rewards) < 3 * 210 and metrics["samples"] == 0


def test_a_plug_ins_world_is_an_environment_too(cli, python):
    library = cli.program.parent / "plug_ins/libdrills.so"
    cli.write("drills.toml", cli("new", "drills", "--plugin", library).stdout)
    script = f"""if True:
        import sortie
        from gymnasium.utils.env_checker import check_env
        sortie.load_plugin("{library}")
        env = sortie.gym.make("drills.toml")
        check_env(env)
        (frost, _), ended = env.reset(options={{"trial": 0}}), False
        while not ended:
            frost, reward, ended, _, _ = env.step(int(frost[0] >= 0.7))
        assert reward == sortie.run("drills.toml").missions.query("policy == 'choosy'").ice.iloc[0]
    """
    python("-c", script)


def test_a_plain_reset_draws_trials_that_no_study_has(transect):
    env = sortie.gym.make(transect(None))
    trials = [env.reset(seed=3)[1]["trial"], *(env.reset()[1]["trial"] for _ in range(200))]
    assert min(trials) >= 10**9 and len(set(trials)) == len(trials)
    assert env.reset(seed=3)[1]["trial"] == trials[0]


def test_the_observation_tells_nothing_of_the_truth(transect):
    """Until it samples, a learner cannot tell worlds apart whose rates differ."""
    seen = []
    for success in ([0.1, 0.5, 0.9], [0.7, 0.2, 0.3]):
        env = sortie.gym.make(transect(None), set={"environment.success": success}, gains=True)
        seen.append([])
        play(env, lambda observation, _: seen[-1].append(observation) or 0, options={"trial": 0})
    np.testing.assert_equal(*seen)


@pytest.mark.parametrize("world", ["transect", "fleet"])
def test_many_side_by_side_are_each_as_one_alone(world):
    scenario, _ = scenario_of(world)
    envs = sortie.gym.make_vec(scenario, 3)
    alone = [sortie.gym.make(scenario) for _ in range(3)]
    observations, info = envs.reset(seed=0, options={"trial": 5})
    assert list(info["trial"]) == [5, 6, 7]
    ended, endings = np.ones(3, bool), 0
    envs.action_space.seed(0)
    actions = rewards = None
    for _ in range(150):
        for i, env in enumerate(alone):
            if ended[i]:
                expected = env.reset(options={"trial": envs.trials[i]})[0], 0, False, False, {}
            else:
                expected = env.step(actions[i])
            assert (observations[i] == expected[0]).all()
            assert rewards is None or rewards[i] == expected[1]
            ended[i] = expected[2]
            if ended[i]:
                endings += 1
                assert info["_metrics"][i]
                assert info["metrics"]["samples"][i] == expected[4]["metrics"]["samples"]
        actions = envs.action_space.sample()
        observations, rewards, _, _, info = envs.step(actions)
    assert endings > 3


@pytest.mark.parametrize("action", [2, -1, 0.5, "1", None, [1], 2**70])
def test_an_action_outside_the_space_is_refused_and_the_mission_goes_on(transect, action):
    env = sortie.gym.make(transect(None))
    env.reset()
    with pytest.raises(
        sortie.InputError, match="outside the space: expected a whole number from 0 to 1"
    ):
        env.step(action)
    env.step(np.int8(1))
    envs = sortie.gym.make_vec(transect(None), 2)
    envs.reset()
    with pytest.raises(sortie.InputError, match="outside the space"):
        envs.step([action, action])
    envs.step([True, False])


@pytest.mark.filterwarnings("error")
def test_what_is_no_scenario_or_count_is_refused(transect):
    with pytest.raises(sortie.InputError, match="expected a file, a name or a dict"):
        sortie.gym.make(None)
    with pytest.raises(sortie.InputError, match="expected a file, a name or a dict"):
        sortie.run(42)
    for count in (0, 2.0, 10**6):
        with pytest.raises(sortie.InputError, match="from 1"):
            sortie.gym.make_vec(transect(None), count)


def test_a_step_needs_a_mission(transect):
    env = sortie.gym.make(transect(None))
    with pytest.raises(sortie.InputError, match="call reset"):
        env.step(1)
    play(env, lambda *_: 1)
    with pytest.raises(sortie.InputError, match="has ended"):
        env.step(1)


def test_a_mission_with_nothing_to_decide_ends_at_its_first_step(transect):
    env = sortie.gym.make(transect(None), set={"mission.sample_budget": 0})
    rewards, metrics = play(env, lambda *_: 1)
    assert rewards == [-metrics["rmse"]] and metrics["samples"] == 0


def test_a_score_with_no_value_is_no_free_reward(raster):
    scenario = raster("stream", None) | {"targets": {"any": "channel_1 >= 0"}}
    scenario["environment"] = {"type": "raster", "file": np.ones((9, 2)) * [5, 7]}
    with pytest.raises(sortie.InputError, match="missing_reward"):
        play(sortie.gym.make(scenario, metric="any_precision"), lambda *_: 0)
    env = sortie.gym.make(scenario, metric="any_precision", missing_reward=-1)
    assert play(env, lambda *_: 0)[0][-1] == -1
    with pytest.raises(sortie.InputError, match="neither better"):
        sortie.gym.make(scenario, metric="time_used")


def test_an_agent_is_refused_where_its_spaces_do_not_fit(raster):
    sortie.gym.register_policy("first", lambda _: 0, sortie.gym.make(raster("pool", None)))
    with pytest.raises(sortie.InputError, match="made for observations of 337 numbers"):
        sortie.run(raster("pool", {"first": {}}), set={"environment.width": 9}, keep=False)


def test_more_training_is_an_edit(transect):
    weights = np.zeros(9)
    sortie.gym.register_policy(
        "linear", lambda seen: seen @ weights >= 0, sortie.gym.make(transect(None))
    )
    sortie.run(transect({"linear": {}}), "out")
    weights[0] = -1
    with pytest.raises(sortie.InputError, match="--redo linear"):
        sortie.run(transect({"linear": {}}), "out")


def test_any_thread_may_step_or_drop_a_fleet():
    scenario, _ = scenario_of("fleet")
    env = sortie.gym.make(scenario)
    expected = play(env, lambda *_: [5, 0, 0], options={"trial": 0})[0]
    env.reset(options={"trial": 0})
    for reward in expected[:-1]:
        with ThreadPoolExecutor(1) as pool:
            assert pool.submit(env.step, [5, 0, 0]).result()[1] == reward
    thread = threading.Thread(target=[env].clear)
    del env
    thread.start()
    thread.join()


def test_missions_dropped_half_way_leak_nothing():
    def pages():
        for _ in range(100):
            env = sortie.gym.make(scenario_of("fleet")[0])
            env.reset()
            env.step([5, 0, 0])
            env.reset()
        gc.collect()
        return int(Path("/proc/self/statm").read_text().split()[0])

    before = pages()
    assert pages() - before < 1000  # One mission's stacks take 800.
