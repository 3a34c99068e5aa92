"""The estimator, noise, and what reaches Earth."""

import numpy as np
import pytest
from scipy.linalg import cho_factor, cho_solve

from tests.benchmarks.peers import field_peer


def mapping(sites, keys="", noise=0.05):
    return f"""
        trials = 1
        mission.time_budget = 1e6
        rovers.speed = 1
        environment.type = "terrain"
        environment.layers.f.file = "f.npy"
        instruments.probe = {{ reads = "f", cost = 1, noise = {noise} }}
        policies.visit.sites = {sites}
        {keys}
        """


def random_sites(count, side=60):
    return np.random.default_rng(count).integers(side, size=(count, 2)).tolist()


def peer_error(found, truth, **options):
    estimate = field_peer.estimate((60 * found.y + found.x).values, found.value.values, **options)
    return np.sqrt(np.mean((estimate - truth.ravel()) ** 2))


@pytest.mark.parametrize("count", [3, 4, 11, 50, 109, 400])
def test_the_estimator_is_the_peers(save, hills, readings, count):
    truth = save("f.npy", 7 * hills(seed=count) - 3)
    found = readings(mapping(random_sites(count)))
    assert readings.missions.f_rmse[0] == pytest.approx(peer_error(found, truth), rel=1e-7)
    assert readings.missions.map_rmse[0] == pytest.approx(readings.missions.f_rmse[0] / 7)


@pytest.mark.parametrize(("count", "terms"), [(19, 1), (20, 2), (90, 2)])
def test_the_trend_follows_a_known_layer_given_ten_readings_a_term(
    save, hills, readings, count, terms
):
    truth = save("f.npy", hills())
    orbital = save("o.npy", 40 * (truth + 0.5 * hills(seed=1)) + 100)
    keys = 'environment.layers.o = { file = "o.npy", known = true }'
    found = readings(mapping(random_sites(count), keys))
    trend = np.c_[np.ones(3600), orbital.ravel()][:, :terms]
    expected = peer_error(found, truth, trend=trend)
    assert readings.missions.f_rmse[0] == pytest.approx(expected, rel=1e-6)
    assert "o_rmse" not in readings.missions


@pytest.mark.parametrize(("asked", "terms"), [("false", 1), ("true", 2)])
def test_the_trend_follows_the_elevation_only_if_asked(save, hills, readings, asked, terms):
    truth = save("f.npy", hills())
    heights = save("dem.npy", truth + hills(seed=1))
    keys = f'environment.elevation = "dem.npy"\nenvironment.elevation_trend = {asked}'
    found = readings(mapping(random_sites(40), keys))
    expected = peer_error(found, truth, trend=np.c_[np.ones(3600), heights.ravel()][:, :terms])
    assert readings.missions.f_rmse[0] == pytest.approx(expected, rel=1e-6)


def test_many_readings_by_neighbourhood_come_close_to_all_together(save, hills, readings):
    truth = save("f.npy", hills())
    cells = np.random.default_rng(0).permutation(3600)[:600]
    found = readings(mapping(np.c_[cells % 60, cells // 60].tolist()))
    assert readings.missions.f_rmse[0] == pytest.approx(peer_error(found, truth), rel=0.03)


def test_a_large_map_is_scored_on_a_fair_sample_of_its_sites(save, hills, readings):
    truth = save("f.npy", hills())
    found = readings(mapping(random_sites(80), noise=0))
    small = readings.missions.f_rmse[0]
    save("f.npy", np.kron(truth, np.ones((9, 9))))
    readings(mapping((9 * found[["x", "y"]].values + 4).tolist(), noise=0))
    assert readings.missions.f_rmse[0] == pytest.approx(small, rel=0.03)


def test_no_reading_scores_as_one_random_reading_would_and_one_is_a_constant(save, hills, readings):
    truth = save("f.npy", 3 * hills())
    readings(mapping([]))
    assert readings.missions.f_rmse[0] == pytest.approx(3 * 2**0.5)
    value = readings(mapping([[5, 9]])).value[0]
    assert readings.missions.f_rmse[0] == pytest.approx(np.sqrt(np.mean((truth - value) ** 2)))


def test_a_noisier_instruments_readings_get_a_larger_nugget(save, hills, readings):
    truth = save("f.npy", hills()).ravel()
    keys = 'instruments.boat = { reads = "f", every = 30, noise = 0.8 }'
    found = readings(mapping(random_sites(40), keys))
    cells, values = (60 * found.y + found.x).values, found.value.values
    extra = np.where(found.instrument == "boat", (0.8**2 - 0.05**2) / values.var(), 0)
    fits = []
    for table, nugget in field_peer.MODELS:
        factor = cho_factor(field_peer.between(table, cells, cells) + np.diag(nugget + extra))
        ones = cho_solve(factor, np.ones(len(cells)))
        mean = ones @ values / ones.sum()
        weights = cho_solve(factor, values - mean)
        loss = (len(cells) - 1) * np.log(weights @ (values - mean)) + np.log(ones.sum())
        estimate = mean + field_peer.between(table, np.arange(3600), cells) @ weights
        error = np.sqrt(np.mean((estimate - truth) ** 2))
        fits.append((loss + 2 * np.log(factor[0].diagonal()).sum(), error))
    assert set(found.instrument) == {"boat", "probe"}
    assert readings.missions.f_rmse[0] == pytest.approx(min(fits)[1], rel=1e-7)


def test_noise_is_the_same_for_every_policy_and_new_for_every_repeat(save, hills, readings):
    truth = save("f.npy", hills())
    sites = [[x, 7] for x in range(60)] * 5
    other = f'policies.back = {{ type = "visit", sites = {sites[::-1]} }}'
    found = readings(mapping(sites, other, noise=0.5))
    forth, back = (
        list(each.sort_values(["x", "time"]).value) for _, each in found.groupby("policy")
    )
    assert forth == back
    assert len(set(forth)) == len(sites)
    assert (found.value - truth[7, found.x]).std() == pytest.approx(0.5, rel=0.15)
    assert list(readings.missions.duplicate_samples) == [240, 240]


def test_earths_map_is_made_of_what_reached_it(save, hills, readings):
    truth = save("f.npy", hills())
    keys = (
        "mission.sample_bytes = 10\nrelay = { bandwidth = 1, passes = [{start=5e5, duration=255}] }"
    )
    found = readings(mapping(random_sites(60), keys))
    assert list(found.delivered) == [1] * 25 + [0] * 35
    mission = readings.missions.iloc[0]
    assert mission.delivered_f_rmse == pytest.approx(peer_error(found[:25], truth), rel=1e-7)
    assert mission.f_rmse == pytest.approx(peer_error(found, truth), rel=1e-7)


def test_a_layer_that_is_known_at_some_points_only_is_scored_at_none(sortie, save, hills):
    save("o.npy", save("f.npy", hills()) + 0.2 * hills(seed=1))
    keys = 'environment.layers.o.file = "o.npy"\nsweep."environment.layers.o.known" = [false, true]'
    sortie.run(mapping(random_sites(30), keys))
    missions = sortie.frame()
    assert list(missions.map_rmse) == pytest.approx(list(missions.f_rmse))
    assert missions.map_rmse[1] < 0.5 * missions.map_rmse[0]


def test_a_verdict_on_one_map_and_start_says_that_only_the_noise_differs(sortie, save, hills):
    save("f.npy", hills())
    scenario = mapping([[1, 1]], "[policies.lawnmower]").replace("1e6", "300")
    assert "differ only in noise" in sortie.run(scenario).stdout
    windows = "environment.random_window = [30, 30]\n" + scenario
    assert "differ only in noise" not in sortie.run(windows, out="windows").stdout


def test_names_of_instruments_outlast_an_extension_that_lacks_them(sortie, save, hills):
    save("f.npy", hills())
    for name in ("=first", "second"):
        case = f'cases."{name}".instruments."{name}"'
        sortie.run(mapping([[1, 1]]).replace("instruments.probe", case))
    found = sortie.frame("out", "--table", "readings")
    assert sorted(found.instrument) == ["'=first", "second"]
    assert list(found.layer) == ["f", "f"]
