"""The maps of expeditions: from files, generated, and with regions."""

import math
from collections import Counter

import pytest

from tests.cli.expeditions import ALONE, MAP, ON_A_FILE, of, trace


@pytest.mark.parametrize(
    "saved",
    [
        MAP.replace(",", ";")
        .upper()
        .replace("A,", "a,")
        .replace(";A;", ";a;")
        .replace(";B;", ";b;"),
        "\ufeffMy map\r\n\r\n" + MAP.replace("\n", "\r\n"),
        MAP + "20,5,,\n30,15,b,0\n",
        MAP + "20,5,NA,NA\n20,5,nan,0\n20,5,-9999,0\n",
    ],
)
def test_a_map_reads_the_same_however_it_was_saved(sortie, saved):
    sortie.write("map.csv", MAP)
    clean = trace(sortie, ON_A_FILE)
    sortie.write("map.csv", saved)
    assert trace(sortie, ON_A_FILE) == clean


def test_rates_for_a_map_without_outcomes_go_by_name(sortie):
    sortie.write("map.csv", "x,y,class\n0,0,a\n1,0,b\n2,0,a\n")
    events = trace(sortie, ON_A_FILE + 'classes = ["b", "a"]\nsuccess = [1, 0]')
    assert [event["reading"] for event in of(events, "reading")] == [0, 1, 0]


def test_generated_maps_have_patches_with_the_given_cover_and_rates(sortie):
    size = ("environment.width=150", "environment.height=60", "mission.time_budget=1e5")
    readings = of(trace(sortie, ALONE, *size, "environment.cover=[3, 1]"), "reading")
    sand = [event["reading"] for event in readings if event["cue"] == "sand"]
    assert len(sand) / 9000 == pytest.approx(0.25, abs=0.04)
    assert sum(sand) / len(sand) == pytest.approx(0.7, abs=0.03)
    classes = {event["site"]: event["cue"] for event in readings}
    for step in (1, 150):  # Neighbours would agree 62% of the time by chance.
        assert sum(classes[i] == classes.get(i + step) for i in classes) / 9000 > 0.8


def test_a_region_has_its_own_rates_and_counts_as_a_change(sortie):
    region = ALONE + "[[environment.region]]\ny = [9, 11]\nsuccess = [1, 1]\n"
    events = trace(
        sortie, region, "environment.success=[0, 0]", "rovers.count=1", "mission.time_budget=1000"
    )
    readings = of(events, "reading")
    assert all(event["reading"] == (event["site"] >= 180) for event in readings)
    assert [event["time"] for event in of(events, "change")] == [180 * 3 + 1]
    counts = Counter((event["site"] >= 180, event["cue"]) for event in readings)
    squares = [(0.25 if inside else 0.75) / (n + 2) ** 2 for (inside, _), n in counts.items()]
    assert len(squares) == 4
    assert events[-1]["metrics"]["rmse"] == pytest.approx(math.sqrt(sum(squares) / 2))


def test_a_large_map_weighs_even_a_region_one_cell_wide(sortie):
    stripes = ", ".join(f"{{x=[{x}, {x}], success=[1, 1]}}" for x in range(0, 2000, 40))
    large = ("environment.width=2000", "environment.height=2500", "environment.success=[0.5, 0.5]")
    events = trace(
        sortie, ALONE, *large, f"environment.region=[{stripes}]", "mission.sample_budget=0"
    )
    assert events[-1]["metrics"]["rmse"] == pytest.approx(math.sqrt(1 / 12 + 0.5**2 / 40))


def test_a_full_survey_of_the_gorillas_map_finds_its_nests(sortie, data_dir):
    path = data_dir / "surveys/gorillas_map.csv"
    nests = sum(line.endswith(",1") for line in path.read_text().splitlines())
    whole = (f"environment.file='{path}'", "mission.time_budget=1e6", "rovers.count=4")
    readings = of(trace(sortie, ON_A_FILE, *whole), "reading")
    outcomes = {event["site"]: event["reading"] for event in readings}
    assert (len(outcomes), sum(outcomes.values())) == (21_042, nests)
