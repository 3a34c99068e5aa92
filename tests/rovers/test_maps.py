"""Layers: how they are read, lined up, cut down and generated."""

import numpy as np
import pytest
from osgeo import gdal, osr


def study(environment, sites, reads='"f"', trials=1):
    return f"""
        trials = {trials}
        mission.time_budget = 1e8
        rovers.speed = 1
        instruments.probe = {{ reads = {reads}, cost = 0 }}
        policies.visit.sites = {sites}
        [environment]
        type = "terrain"
        {environment}
        """


def geotiff(sortie, name, bands, left, top, cell, system="EPSG:32610"):
    bands = np.array(bands, float, ndmin=3)
    count, height, width = bands.shape
    driver = gdal.GetDriverByName("GTiff")
    dataset = driver.Create(str(sortie.folder / name), width, height, count, gdal.GDT_Float64)
    dataset.SetGeoTransform([left, cell, 0, top, 0, -cell])
    reference = osr.SpatialReference()
    reference.SetFromUserInput(system)
    dataset.SetSpatialRef(reference)
    dataset.WriteArray(bands)


def survey(order=slice(None)):
    random = np.random.default_rng(0)
    rows = [f"{x:.4f},{y:.4f},{x - y:.4f},{x * y:.3f}\n" for x, y in 5 * random.random((80, 2))]
    return "x,y,Cd (mg/kg),Zn\n" + "".join(rows[order])


def test_a_layer_is_resampled_onto_the_elevations_cells(sortie, readings):
    geotiff(sortie, "dem.tif", np.zeros((6, 8)), 1000, 5060, 10)
    geotiff(sortie, "f.tif", [np.zeros((2, 2)), [[1, -1], [-3, 4]]], 1020, 5060, 20)
    keys = 'elevation = "dem.tif"\nlayers.f = { file = "f.tif", band = 2 }'
    found = readings(study(keys, [[1025, 5055], [1045, 5045], [1035, 5025]]))
    assert list(found.value) == [1, -1, -3]
    assert "no value at 32 sites" in sortie("check", "study.toml").stdout
    assert "(1005, 5005) has no value to measure" in sortie.refusal(study(keys, [[1005, 5005]]))


def test_an_array_lines_up_with_a_map_of_its_shape_as_an_image_does(sortie, save, readings):
    geotiff(sortie, "dem.tif", np.zeros((2, 2)), 1000, 5020, 10)
    save("f.npy", [[1, 2], [3, 4]])
    keys = 'elevation = "dem.tif"\nlayers.f.file = "f.npy"'
    assert list(readings(study(keys, [[1005, 5015], [1015, 5005]])).value) == [1, 4]


def test_degrees_are_metres_on_the_files_own_planet(sortie, readings):
    geotiff(sortie, "f.tif", np.eye(3), 10, 60.0015, 0.001, "+proj=longlat +R=3396190")
    readings(study('layers.f.file = "f.tif"', [[10.0025, 59.999]]))
    assert readings.missions.distance[0] == pytest.approx(np.radians(0.002) * 3396190 / 2)


def test_scattered_sites_in_kilometres_are_the_same_in_any_order(sortie, readings):
    keys = 'position_unit = "km"\nlayers.f = { file = "soil.csv", column = "cd" }'
    results = []
    for order in (slice(None), slice(None, None, -1)):
        sortie.write("soil.csv", survey(order))
        found = readings(study(keys, [[1, 1], [4, 5]]))
        results.append(readings.missions.to_csv())
    assert results[0] == results[1]
    assert list(found.value) == pytest.approx(list(found.x - found.y), abs=2e-4)
    assert found.time[1] - found.time[0] == pytest.approx(5000)
    said = sortie("check", "study.toml").stdout
    assert "80 scattered sites" in said
    assert "columns not used: Zn" in said


def test_layers_take_the_columns_of_the_environments_file_by_name(sortie, readings):
    sortie.write("soil.csv", survey())
    keys = 'file = "soil.csv"\nlayers.Cd = {}\nlayers.Zn = {}'
    assert list(readings(study(keys, [[1, 1]], '["Zn", "Cd"]')).layer) == ["Zn", "Cd"]
    assert "not used" not in sortie("check", "study.toml").stdout


def test_a_matrix_of_text_is_a_layer(sortie, readings):
    sortie.write("f.csv", "Iron, in wt%\n1;2,5;3\n4;-1;6\n")
    assert list(readings(study('layers.f.file = "f.csv"', [[1, 0], [1, 1]])).value) == [2.5, -1]
    sortie.write("f.csv", "#DIV/0!,2,3\n4,5,6\n")
    assert 'found "#DIV/0!"' in sortie.refusal(study('layers.f.file = "f.csv"', []))


def test_crop_and_bin_keep_the_files_coordinates(save, readings):
    truth = save("f.npy", np.arange(100).reshape(10, 10) ** 2)
    keys = 'layers.f.file = "f.npy"\ncrop = { x = [3, 9], y = [2, 5] }\nbin = 2'
    found = readings(study(keys, [[5.5, 4.5]]))
    assert (found.x[0], found.y[0], found.value[0]) == (5.5, 4.5, truth[4:6, 5:7].mean())


def test_each_trial_has_its_own_window_from_whose_corner_positions_count(save, hills, readings):
    truth = save("f.npy", hills())
    keys = 'layers.f.file = "f.npy"\nrandom_window = [20, 10]'
    found = readings(study(keys, [[0, 0], [19, 9]], trials=8))
    assert list(found.value) == pytest.approx(list(truth[found.y, found.x]))
    assert found.x.nunique() > 8
    assert set(found.x[1::2].values - found.x[::2].values) == {19}


def test_a_random_field_has_its_mean_deviation_and_length(readings):
    keys = "width = 200\nheight = 3\ncell_size = 5\n"
    keys += "layers.f = { length_scale = 50, mean = 7, sd = 2, roughness = 0.5 }"
    found = readings(study(keys, [[x, y] for y in range(3) for x in range(200)], trials=20))
    fields = found.value.values.reshape(20, 3, 200)
    assert fields.mean((1, 2)) == pytest.approx([7] * 20)
    assert fields.std((1, 2)) == pytest.approx([2] * 20)
    assert len(set(fields[:, 0, 0])) == 20
    matern = (1 + 3**0.5) * np.exp(-(3**0.5))
    correlation = np.mean((fields[..., 10:] - 7) * (fields[..., :-10] - 7)) / 4
    assert correlation == pytest.approx(matern, abs=0.12)


def test_a_coarse_copy_has_each_blocks_mean_at_its_centre(save, hills, readings):
    truth = save("f.npy", hills())
    keys = 'layers.f.file = "f.npy"\nlayers.o = { coarsens = "f", factor = 5 }'
    found = readings(study(keys, [[12, 7]], '["f", "o"]'))
    assert found.value[1] == pytest.approx(truth[5:10, 10:15].mean())


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ('elevation = "dem.tif"\nlayers.f.file = "far.tif"', "does not overlap the map"),
        ('elevation = "dem.tif"\nlayers.f.file = "small.npy"', "cannot be lined up"),
        ('layers.f.file = "two.tif"', "has 2 bands. Set `band`"),
        ('layers.f = { file = "two.tif", band = 3 }', 'no band is named "3"'),
        ('layers.f = { file = "soil.csv", column = "Cu" }', "Cu"),
        ('layers.g.file = "far.tif"', "the map has no layer `f`"),
        ('layers.f.file = "dem.tif"', "is 0 at every site"),
        ('layers.f = { file = "far.tif", known = true }', "none reads a hidden layer"),
        ('layers.f = { file = "far.tif", noise = 1 }', "An instrument has a `noise` of its own"),
        ('layers.f.file = "far.tif"\nlayers.o.coarsens = "g"', "is called `g`"),
        ('layers.f.file = "far.tif"\nwidth = 3', "is for a generated map"),
        ('layers.f.file = "far.tif"\nrandom_window = [90, 10]', "is larger than the map"),
        ('layers.f = { file = "soil.csv", column = "Zn" }\nbin = 2', "sites are scattered"),
        ('layers.map.file = "far.tif"', "cannot have this name"),
    ],
)
def test_a_layer_that_cannot_serve_is_refused(sortie, save, keys, complaint):
    geotiff(sortie, "dem.tif", np.zeros((4, 4)), 1000, 5040, 10)
    geotiff(sortie, "far.tif", np.eye(4), 9000, 5040, 10)
    geotiff(sortie, "two.tif", [np.eye(4)] * 2, 1000, 5040, 10)
    save("small.npy", np.eye(3))
    sortie.write("soil.csv", survey())
    assert complaint in sortie.refusal(study(keys, []))
