"""Rocks, the instruments for them, and the policies that cache them."""

import pytest

from tests.benchmarks import caching
from tests.rovers.test_power import flags

ROW = """
    trials = 20
    [mission]
    time_budget = 100
    [environment]
    type = "terrain"
    width = 10
    height = 3
    [rocks]
    at = [[2, 0], [4, 0], [6, 0]]
    kinds = ["dull", "rare"]
    prior = [0, 1]
    value = [1, 8]
    [rovers]
    speed = 1
    start = [[0, 0]]
    [instruments.corer]
    collects = true
    cost = 5
    [policies.cache-all]
    """
CAMERA = '[instruments.camera]\nreads = "rocks"\ncost = 1\n'
ALL_THREE = "[policies.cache-greedy]\n[policies.cache-planner]\n"


def values(sortie, study, settings):
    sortie.run(study, *flags(settings))
    return sortie.frame().groupby("policy").science_value.mean()


@pytest.mark.parametrize(
    ("settings", "value"),
    [
        ({}, 24),
        ({"instruments.corer.uses": 2}, 16),
        ({"rocks.repeat_value": 0.5}, 14),
        ({"mission.discount": 0.9}, 8 * (0.9**2 + 0.9**9 + 0.9**16)),
        ({"mission.discount": 0.9, "mission.discount_time": 2}, 8 * (0.9 + 0.9**4.5 + 0.9**8)),
        ({"mission.time_budget": 14}, 16),
        ({"mission.time_budget": 19, "rovers.finish": [0, 0], "rovers.finish_value": 3}, 19),
        ({"rovers.start": [[0, 0], [9, 0]]}, 24),
    ],
)
def test_values_by_hand(sortie, settings, value):
    found = values(sortie, ROW + ALL_THREE, settings)
    assert list(found) == pytest.approx([value] * 3)


def test_samples_count_only_at_a_required_finish(sortie):
    risky = {"rovers.finish": [9, 0], "rovers.faults": "{every=30,fatal=1}"}
    sortie.run(ROW, *flags(risky))
    rows = sortie.frame()
    lost = rows[rows.rovers_lost == 1]
    assert lost.rocks_collected.max() > 0
    assert set(lost.science_value) == {0}
    assert set(rows[rows.rovers_lost == 0].science_value) == {24}


def test_a_rock_goes_into_one_tube(sortie):
    both = ROW + "[policies.visit]\nsites = [[[2, 0]], [[2, 0], [4, 0]]]"
    assert values(sortie, both, {"rovers.start": [[0, 0], [9, 0]]})["visit"] == 16
    rocks = sortie.frame("out", "--table", "rocks").query("policy == 'visit' and trial == 0")
    assert rocks[["rover", "rock", "kind", "value"]].values.tolist() == [
        [1, 0, "rare", 8],
        [2, 1, "rare", 8],
    ]


@pytest.mark.parametrize("prior", ["{a=[1,0],B=[0,1]}", "[[1,0],[0,1]]"])
def test_kinds_follow_the_class_of_the_ground(sortie, prior):
    cells = "".join(f"{x},{y},{'ab'[x > 3]}\n" for x in range(10) for y in range(3))
    sortie.write("map.csv", "x,y,class\n" + cells)
    study = ROW.replace("width = 10", 'file = "map.csv"').replace("height = 3", "")
    assert values(sortie, study, {"rocks.prior": prior})["cache-all"] == 17


@pytest.mark.parametrize(
    "text", ["x,y\n2,0\n4,0\n", "Rocks\n\nName;Y;X\r\na;0,0;2\r\n\r\nb;0;4,0\r\nTotal;0;6\r\n"]
)
def test_rocks_from_a_file(sortie, text):
    sortie.write("rocks.csv", text)
    study = ROW.replace("at = [[2, 0], [4, 0], [6, 0]]", 'file = "rocks.csv"')
    sortie.run(study, "--trials", 1)
    assert list(sortie.frame("out", "--table", "rocks").x) == [2, 4]


@pytest.mark.parametrize(("name", "best"), [("7_8", 21.645), ("11_11", 23.07)])
def test_rock_sample(sortie, name, best):
    trials = 3000 if name == "7_8" else 100
    study = (sortie.root / f"scenarios/benchmarks/rock_sample_{name}.toml").read_text()
    sortie.run(study, "--trials", trials)
    rows = sortie.frame().pivot(index="trial", columns="policy", values="science_value")
    side = int(name.split("_")[0])
    assert list(rows["straight-out"].unique()) == pytest.approx([10 * 0.95 ** (side - 1)])
    assert rows["cache-planner"].mean() > best - 3 * rows["cache-planner"].sem()
    assert rows["cache-planner"].mean() > rows["cache-greedy"].mean() + 0.7


def test_decisions_kept_from_other_missions_change_nothing(sortie):
    study = sortie.root / "scenarios/benchmarks/rock_sample_7_8.toml"
    sortie.run(study.read_text(), "--trials", 60)
    stored = sortie.frame().query("policy == 'cache-planner'").set_index("trial").science_value
    for trial in (31, 59):
        alone = sortie.trace(study, "cache-planner", "--trial", trial)[-1]["metrics"]
        assert alone["science_value"] == pytest.approx(stored[trial], rel=1e-12)


@pytest.mark.parametrize("seed", [3, 4, 18])
def test_the_planner_beats_both_baselines(sortie, seed):
    found = values(sortie, caching.mission(seed), {"trials": 20})
    assert found["cache-planner"] > 1.1 * max(found["cache-all"], found["cache-greedy"])


def test_on_earth_a_policy_waits_for_its_looks(sortie):
    settings = {"mission.mode": "ground", "relay.bandwidth": 100, "relay.light_time": 2}
    settings |= {"instruments.camera.bytes": 1, "rocks.prior": [0.5, 0.5], "rocks.value": [-9, 8]}
    assert values(sortie, ROW + CAMERA + ALL_THREE, settings)["cache-planner"] > 8
    rocks = sortie.frame("out", "--table", "rocks")
    assert set(rocks[rocks.policy != "cache-all"].kind) == {"rare"}


def test_the_template_fills_its_tubes_and_is_drawn(sortie):
    study = sortie.write("cache.toml", sortie("new", "cache").stdout)
    sortie("run", study, "--out", "out", "--trials", 2)
    assert sortie.frame().rocks_collected.between(34, 38).all()
    parts = (sortie.folder / "out/figures/map.csv").read_text()
    assert ",looked," in parts
    assert ",taken," in parts


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rocks.value": [1, 2, 3]}, "rocks.value: has 3 entries, but rocks.kinds has 2"),
        ({"rocks.prior": [1]}, "rocks.prior: has 1 entry, but rocks.kinds has 2"),
        ({"rocks.prior": [0.5, 0.7]}, "add up to 1.2"),
        ({"rocks.count": 3}, "give one of"),
        ({"rocks.at": [[20, 0]]}, "off the map"),
        ({"instruments.corer.range": 3}, "works at the rock"),
        ({"instruments.camera.accuracy": 0.2}, "which a guess would have"),
        ({"instruments.camera.noise": 1}, "does not apply"),
        ({"instruments.corer": '{reads="rocks",cost=1}'}, "collects = true"),
        ({"policies.lawnmower": "{}"}, "For rocks, use a policy"),
        ({"policies.always": "{}"}, "none to sample with"),
    ],
)
def test_what_cannot_work_is_refused(sortie, settings, cause):
    assert cause in sortie.refusal(ROW + CAMERA, *flags(settings))
