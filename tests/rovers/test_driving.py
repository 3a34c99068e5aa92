"""How long drives take, what is closed, and starts and finishes."""

import numpy as np
import pytest
from osgeo import gdal

from tests.benchmarks.peers import route_peer

MARS = [list(band) for band in route_peer.MARS_2020]
WALL = "".join(
    f"{x},{y},{'rock' if x == 2 and y < 3 else 'sand' if y == 3 else 'soil'},{(x + y) % 2}\n"
    for x in range(5)
    for y in range(4)
)


def plain(rovers="", sites=(), budget=1000, policy=None, probe=""):
    return f"""
        trials = 1
        mission.time_budget = {budget}
        environment = {{ type = "terrain", width = 11, height = 9, layers.f.length_scale = 3 }}
        instruments.probe = {{ reads = "f", cost = 1{probe} }}
        [rovers]
        speed = 2
        {rovers}
        [policies.{policy or "visit"}]
        {"" if policy else f"sites = {[list(site) for site in sites]}"}
        """


def walled(sortie, keys, policy):
    sortie.write("wall.csv", "x,y,class,outcome\n" + WALL)
    return f"""
        trials = 1
        mission = {{ time_budget = 1000, sample_cost = 1 }}
        analysis.keep_readings = true
        environment.type = "terrain"
        environment.file = "wall.csv"
        rovers.speed = 1
        {keys}
        [policies.{policy}
        """


def test_even_ground_is_driven_in_straight_lines_between_any_positions(readings):
    found = readings(plain("start = [[0.25, 0]]", [(3.25, 4), (3.25, 8)]))
    assert list(found.time) == [3.5, 6.5]
    assert list(zip(found.x, found.y, strict=True)) == [(3, 4), (3, 8)]
    assert readings.missions.distance[0] == 9


@pytest.mark.parametrize(("moves", "metres"), [(4, 7), (8, 1 + 3 * 2**0.5)])
def test_moves_keep_a_drive_to_the_grid(readings, moves, metres):
    found = readings(plain(f"moves = {moves}", [(3, 4)]))
    assert found.time[0] == pytest.approx(metres / 2 + 1, abs=4e-6)


@pytest.mark.parametrize("seed", range(4))
def test_times_over_slopes_and_gaps_are_the_peers(sortie, save, hills, readings, seed):
    random = np.random.default_rng(seed)
    heights = 3 * hills((40, 50), seed)
    heights[random.random(heights.shape) < 0.01] = np.nan
    save("dem.npy", heights / 0.3048)
    slope = np.hypot(*np.gradient(heights, 3, 2)) + 0 * heights
    starts = random.permutation(np.argwhere(slope < 0.1))[:5]
    searches = [route_peer.fastest(heights, start, (3, 2)) for start in starts]
    times = max(searches, key=lambda each: np.isfinite(each).sum())
    cells = [np.argwhere(times == 0)[0], *random.permutation(np.argwhere(np.isfinite(times)))[:8]]
    sites = [[int(column), int(row)] for row, column in cells]
    found = readings(f"""
        trials = 1
        mission.time_budget = "100sol"
        instruments.probe = {{ reads = "f", cost = 0 }}
        rovers = {{ slope_speed = {MARS}, start = [{sites[0]}] }}
        policies.visit.sites = {sites[1:]}
        [environment]
        type = "terrain"
        elevation = "dem.npy"
        elevation_unit = "ft"
        cell_size = 2
        cell_height = 3
        layers.f.length_scale = 10
        """)
    legs = [
        route_peer.fastest(heights, start, (3, 2))[tuple(goal)]
        for start, goal in zip(cells, cells[1:], strict=False)
    ]
    assert np.diff([0, *found.time]) == pytest.approx(legs, abs=1e-4, rel=0)
    assert not np.isfinite(times).all()


@pytest.mark.parametrize(
    ("file", "unit", "start"), [("gale_dem_1m", "m", (10, 10)), ("helens_10m", "ft", (700, 100))]
)
def test_times_on_real_elevation_models_are_the_peers(readings, data_dir, file, unit, start):
    path = data_dir / f"maps/{file}.tif"
    dataset = gdal.Open(str(path))
    left, cell, _, top, _, _ = dataset.GetGeoTransform()
    heights = dataset.ReadAsArray().astype(float)
    heights = np.where(heights == -32767, np.nan, heights * (0.3048 if unit == "ft" else 1))
    times = route_peer.fastest(heights, start, (cell, cell))
    goals = np.random.default_rng(0).permutation(np.argwhere(np.isfinite(times)))[:6]

    def place(row, column):
        return [left + (column + 0.5) * cell, top - (row + 0.5) * cell]

    found = readings(f"""
        trials = 1
        mission.time_budget = "100sol"
        instruments.probe = {{ reads = "f", cost = 0 }}
        rovers = {{ slope_speed = {MARS}, start = {[place(*start)] * len(goals)} }}
        policies.visit.sites = {[place(*map(int, goal)) for goal in goals]}
        [environment]
        type = "terrain"
        elevation = "{path}"
        elevation_unit = "{unit}"
        layers.f.file = "{path}"
        """)
    most_steps = times[tuple(goals.T)] * 0.018 / cell
    assert (abs(found.time - times[tuple(goals.T)]) <= 1e-6 * most_steps).all()


@pytest.mark.parametrize(("known", "seconds"), [("false", 3 + 20), ("true", 2 + 2 * 2**0.5)])
def test_unknown_classes_are_not_steered_round_but_take_their_time(
    sortie, readings, known, seconds
):
    keys = f"rovers.class_speed.rock = 0.05\nenvironment.classes_known = {known}\n"
    found = readings(walled(sortie, keys + "rovers.start = [0, 2]", "visit]\nsites = [[4, 2]]"))
    assert found.time[0] == pytest.approx(seconds + 1, abs=1e-5)


@pytest.mark.parametrize("moves", [4, 8])
def test_a_route_follower_goes_round_closed_ground(sortie, readings, moves):
    keys = (
        f"rovers.class_speed.rock = 0\nrovers.waypoints = [[0, 0], [4, 0]]\nrovers.moves = {moves}"
    )
    found = readings(walled(sortie, keys, "always]"))
    assert list(found.x) == [0, 1, 3, 4]
    detour = 8 if moves == 4 else 4 + 2 * 2**0.5
    assert readings.missions.drive_time[0] == pytest.approx(3 + detour, abs=1e-5)


def test_a_route_follower_sets_out_from_the_start(sortie, readings):
    keys = "rovers.start = [[0, 3]]\nrovers.waypoints = [[0, 1], [1, 1]]"
    found = readings(walled(sortie, keys, "always]"))
    assert list(zip(found.x, found.y, strict=True)) == [(0, 3), (0, 2), (0, 1), (1, 1)]


def test_a_rover_leaves_for_the_finish_when_it_has_to(readings):
    keys = "start = [[0, 0]]\nfinish = [10, 0]\nfinish_value = 7"
    assert list(readings(plain(keys, [(2, 0), (4, 0), (6, 0)], budget=7.5)).x) == [2, 4]
    mission = readings.missions.iloc[0]
    assert (mission.time_used, mission.distance, mission.science_value) == (7, 10, 7)


@pytest.mark.parametrize("moves", ["", "moves = 4"])
def test_entering_a_finish_that_is_not_required_ends_the_mission(readings, moves):
    keys = f"{moves}\nfinish = {{ x = [6, 7] }}\nfinish_required = false\nfinish_value = 10"
    assert list(readings(plain(keys, [(2, 0), (10, 0), (1, 0)])).x) == [2]
    mission = readings.missions.iloc[0]
    assert (mission.distance, mission.science_value) == (pytest.approx(6), 10)


def test_a_drive_that_would_pass_the_deadline_ends_the_mission(readings):
    assert list(readings(plain("", [(2, 0), (10, 0), (3, 0)], budget=5.9)).x) == [2]
    assert readings.missions.time_used[0] == 2


def test_an_instrument_reads_by_itself_across_the_turns(readings):
    found = readings(plain("", [(4, 0), (4, 6)], probe=", every = 3"))
    assert list(zip(found.x, found.y, strict=True)) == [(3, 0), (4, 2), (4, 5)]
    assert list(found.time) == [2.5, 5, 7.5]


def test_distance_at_a_checkpoint_is_part_of_the_drive(sortie):
    sortie.run("analysis.checkpoints = [2]\n" + plain("", [(10, 0)]))
    assert sortie.frame("out", "--table", "checkpoints").distance[0] == pytest.approx(4)


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ("rovers.start = [[2, 1]]", "(2, 1) is on closed ground. The nearest open place is"),
        ("rovers.start = [[9, 1]]", "expected a start on the map, with x from 0 to 4"),
        ("rovers.start = [[0, 0]]\nrovers.count = 2", "has 1 position for 2 rovers"),
        ("rovers.finish = [2, 0]", "rovers.finish: is on closed ground"),
        ("rovers.finish = { y = [7, 9] }", "ranges that hold some of the map"),
        ("rovers.finish = [4, 0]\nrovers.class_speed.sand = 0\nrovers.start = [0, 0]", "no way"),
        (
            "rovers.finish = [4, 0]\nrovers.class_speed.sand = 0.001\nrovers.start = [0, 0]",
            "in time",
        ),
        ("rovers.finish_value = 3", "finish_value: needs a `finish`"),
        ("rovers.moves = 6", "expected 4 or 8"),
        ("rovers.slope_speed = [[10, 1]]", "needs an environment.elevation"),
    ],
)
def test_an_impossible_drive_is_refused(sortie, keys, complaint):
    assert complaint in sortie.refusal(
        walled(sortie, "rovers.class_speed.rock = 0\n" + keys, "lawnmower]")
    )


def test_a_listed_site_on_closed_ground_is_refused(sortie):
    scenario = walled(sortie, "rovers.class_speed.rock = 0", "visit]\nsites = [[0, 0], [2, 1]]")
    assert "sites: (2, 1) is on closed ground" in sortie.refusal(scenario)
