"""`sortie plan` on real files, and round by round."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from osgeo import gdal, ogr, osr

from tests.flags import flags

MAP = """
trials = 1
[mission]
time_budget = 4000
[environment]
type = "terrain"
width = 40
height = 30
[environment.layers.iron]
length_scale = 9
[rovers]
speed = 0.1
start = [[0, 0]]
[instruments.probe]
reads = "iron"
cost = 60
noise = 0.1
"""
FLEET = {
    "rovers.count": 2,
    "rovers.start": "[[0, 0], [39, 29]]",
    "relay.bandwidth": 10,
    "mission.sample_bytes": 10,
}


def plan(sortie, policy, *more, readings=None):
    if readings is not None:
        readings.to_csv(sortie.folder / "readings.csv", index=False)
        more += ("--readings", "readings.csv")
    return pd.read_csv(io.StringIO(sortie("plan", "study.toml", "--policy", policy, *more).stdout))


def places(table):
    return table[["x", "y"]].to_numpy().tolist()


@pytest.mark.parametrize(
    "policy, settings",
    [
        ("variance-rate", {}),
        ("random-sites", {"rovers.finish": "[39, 0]"}),
        (
            "tour-planner",
            {"mission.time_budget": 16000, "rovers.speed": 10, "policies.p.effort": 0.05},
        ),
        ("lawnmower", {"instruments.probe.every": 4.5, "instruments.probe.cost": 0}),
        ("max-variance", FLEET | {"mission.mode": "shared"}),
        ("variance-rate", FLEET | {"mission.mode": "ground", "ground.plan_length": 600}),
    ],
)
def test_fed_a_missions_readings_it_goes_on_as_that_mission_did(sortie, policy, settings):
    sortie.run(f'{MAP}[policies.p]\ntype = "{policy}"', *flags(settings))
    readings = sortie.frame("out", "--table", "readings").sort_values("time", kind="stable")
    sortie.write(
        "study.toml", f'{MAP}[policies.p]\ntype = "{policy}"'.replace("length_scale = 9", "")
    )
    for done in (3, len(readings) * 3 // 4):
        first = plan(sortie, "p", *flags(settings), "--count", 1, readings=readings[:done]).iloc[0]
        expected = readings.iloc[done]
        assert (first.order, first.rover, first.time) == (done + 1, expected.rover, expected.time)
        assert np.hypot(first.x - expected.x, first.y - expected.y) < 0.71


@pytest.mark.parametrize(
    "policy", ["lawnmower", "tour-planner", "variance-rate", "random-sites", "always"]
)
def test_a_plan_given_back_as_pending_picks_is_continued(sortie, policy):
    sortie.write("study.toml", MAP)
    whole = plan(sortie, policy)
    rest = plan(sortie, policy, readings=whole[:7])
    pd.testing.assert_frame_equal(rest, whole[7:].reset_index(drop=True))
    assert whole.time.iloc[-1] <= 4000


@pytest.mark.parametrize("policy", ["lawnmower", "tour-planner"])
def test_a_rover_that_strays_a_little_keeps_its_plan(sortie, policy):
    sortie.write("study.toml", MAP)
    whole = plan(sortie, policy)
    real = whole[:10][["x", "y"]].assign(x=whole.x + 0.8, iron=np.arange(10) % 3)
    assert places(plan(sortie, policy, "--count", 5, readings=real)) == places(whole[10:15])
    after_a_gap = plan(sortie, policy, "--count", 2, readings=real.drop(7))
    assert places(after_a_gap)[0] == places(whole)[7]
    assert places(after_a_gap)[1] not in places(whole[:10])


@pytest.mark.parametrize("policy", ["tour-planner", "variance-rate", "max-variance"])
def test_readings_of_ones_own_choosing_are_planned_around(sortie, policy):
    sortie.write("study.toml", MAP)
    x, y = np.mgrid[2:18:5, 2:30:6].reshape(2, -1)
    real = pd.DataFrame({"X": x, "Y": y, "Iron (wt%)": np.sin(x + y)})
    rest = plan(sortie, policy, "--set", "rovers.speed=0.3", readings=real)
    assert rest.order[0] == 21 and (rest.x > 19).mean() > 0.65


@pytest.mark.parametrize(
    "text, message",
    [
        ("x,y,iron\n1,1,2\n99,1,2", "readings.csv:3: (99, 1) is off the map"),
        ("x,y,iron\n1,1,much", 'readings.csv:2: iron: found "much"'),
        ("x,y,layer,value\n1,1,gold,2", 'layer: found "gold"'),
        ("east,north,iron\n1,1,2", "needs its `x` and `y`"),
        ("x,y,irn\n1,1,2", "irn"),
        ("x,y,iron\n" + "1,1,2\n39,29,2\n" * 9, "more time or samples"),
    ],
)
def test_bad_readings_are_refused_by_their_cause(sortie, text, message):
    sortie.write("study.toml", MAP)
    sortie.write("readings.csv", text)
    done = sortie(
        "plan", "study.toml", "--policy", "lawnmower", "--readings", "readings.csv", status=2
    )
    assert message in done.stderr and not done.stdout


def test_uses_that_were_spent_unasked_end_the_plan(sortie):
    sortie.write("study.toml", MAP + "uses = 4")
    real = plan(sortie, "lawnmower")[["x", "y"]].assign(iron=1)
    real[1:] = [[1, 28, 2], [3, 28, 2], [5, 28, 3]]
    assert plan(sortie, "lawnmower", readings=real).order.dropna().empty


def test_a_plans_column_y_is_not_yttrium(sortie):
    sortie.write(
        "scan.csv",
        "x_mm,y_mm,Y,Fe\n" + "".join(f"{i % 4},{i // 4},{i * 7},{90 - i}\n" for i in range(16)),
    )
    mission = "[mission]\nsample_budget = 5\nquick_dwell = 1\nlong_dwell = 3"
    sortie.write(
        "study.toml",
        f'{mission}\n[environment]\ntype = "raster"\nfile = "scan.csv"\nchannels = ["Y", "Fe"]',
    )
    whole = plan(sortie, "max-entropy")
    assert list(plan(sortie, "max-entropy", readings=whole[:2]).point) == list(whole.point[2:])


def test_a_sheet_of_sites_needs_no_values_and_a_study_still_does(sortie):
    sites = np.random.default_rng(0).uniform(0, 30, (50, 2)).round(2)
    pd.DataFrame(sites, columns=["x", "y"]).to_csv(sortie.folder / "sites.csv", index=False)
    scenario = MAP.replace("width = 40\nheight = 30", "").replace(
        "length_scale = 9", 'file = "sites.csv"'
    )
    assert "iron" in sortie.refusal(scenario + "[policies.lawnmower]")
    picked = places(plan(sortie, "tour-planner"))
    assert len(picked) > 15 and all(place in sites.tolist() for place in picked)


def test_a_map_program_finds_the_plan_on_the_map_and_off_closed_ground(sortie):
    heights = np.zeros((30, 40))
    heights[:22, 18:21] = 500
    grid = gdal.GetDriverByName("GTiff").Create(
        str(sortie.folder / "dem.tif"), 40, 30, 1, gdal.GDT_Float32
    )
    system = osr.SpatialReference()
    system.ImportFromProj4("+proj=eqc +a=3396190 +b=3396190 +units=m")
    grid.SetSpatialRef(system)
    grid.SetGeoTransform([8_000_000, 2, 0, -270_000, 0, -2])
    grid.GetRasterBand(1).WriteArray(heights)
    del grid
    scenario = MAP.replace("width = 40\nheight = 30", 'elevation = "dem.tif"').replace(
        "length_scale = 9", 'file = "to_come.tif"'
    )
    rover = "slope_speed = [[20, 0.2]]\nstart = [[8000001, -270001]]\nfinish = [8000079, -270001]"
    sortie.write("study.toml", scenario.replace("speed = 0.1\nstart = [[0, 0]]", rover))
    text = sortie(
        "plan",
        "study.toml",
        "--policy",
        "tour-planner",
        "--format",
        "geojson",
        "--figure",
        "plan.svg",
    ).stdout
    assert "The plan of tour-planner" in (sortie.folder / "plan.svg").read_text()

    source = ogr.Open(str(sortie.write("plan.geojson", text)))
    assert source.GetLayer().GetSpatialRef().ExportToProj4() == system.ExportToProj4()
    shapes = [feature.GetGeometryRef().Clone() for feature in source.GetLayer()]
    wall = ogr.CreateGeometryFromWkt("LINESTRING (8000039 -270000, 8000039 -270044)")
    assert not any(shape.Intersects(wall) for shape in shapes)
    routes = [shape.GetPoints() for shape in shapes if shape.GetGeometryName() == "LINESTRING"]
    assert [route[0] for route in routes] == [
        (8000001, -270001),
        *(route[-1] for route in routes[:-1]),
    ]
    assert routes[-1][-1] == (8000079, -270001)

    table = plan(sortie, "tour-planner")
    assert [
        ogr.CreateGeometryFromWkt(route).GetPoints() for route in table.route.dropna()
    ] == routes
    points = [
        each["geometry"]
        for each in json.loads(text)["features"]
        if each["geometry"]["type"] == "Point"
    ]
    assert [point["coordinates"] for point in points] == places(table.dropna(subset="order"))


@pytest.mark.parametrize("policy", ["max-entropy", "cone-planner"])
def test_beaujeu_gets_the_same_ninety_points_each_time(sortie, data_dir, policy):
    (scan,) = data_dir.glob("pixl_products/*RFS*")
    mission = '[mission]\nsample_budget = 90\nquick_dwell = "10s"\nlong_dwell = "30s"'
    sortie.write("study.toml", f'{mission}\n[environment]\ntype = "raster"\nfile = "{scan}"')
    picks = plan(sortie, policy, "--figure", "plan.pdf")
    assert list(picks) == ["order", "point", "id", "x", "y"] and picks.id.nunique() == 90
    assert picks.equals(plan(sortie, policy))
    rest = plan(sortie, policy, readings=picks[:30][["id"]].rename(columns={"id": "PMC"}))
    assert list(rest.id) == list(picks.id[30:])
