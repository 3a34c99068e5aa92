"""Images, cubes and arrays, against what other programs wrote."""

import os
import re
import subprocess

import h5py
import numpy as np
import pytest
import tifffile
from osgeo import gdal, osr

gdal.UseExceptions()
DRIVERS = {
    "GTiff": "tif",
    "ENVI": "img",
    "PDS4": "xml",
    "ISIS3": "cub",
    "netCDF": "nc",
    "AAIGrid": "asc",
}
MARS = "+proj=eqc +R=3396190 +units=m"
CUBE = np.arange(1, 61, dtype="u2").reshape(4, 5, 3) * 7
POINTS = CUBE.reshape(20, 3)


def write_grid(path, driver, values, transform=None, system=MARS, options=(), **band_settings):
    """`values` are by row, column and band."""
    kind = {"u1": 1, "u2": 2, "i2": 3, "f4": 6}[values.dtype.str[1:]]
    grid = gdal.GetDriverByName("MEM").Create("", *values.shape[1::-1], values.shape[2], kind)
    if transform:
        grid.SetGeoTransform(transform)
        reference = osr.SpatialReference()
        reference.ImportFromProj4(system)
        grid.SetSpatialRef(reference)
    for i in range(values.shape[2]):
        band = grid.GetRasterBand(i + 1)
        band.WriteArray(values[..., i])
        for setting, value in band_settings.items():
            getattr(band, "Set" + setting)(value(i) if callable(value) else value)
    gdal.PushErrorHandler("CPLQuietErrorHandler")
    gdal.GetDriverByName(driver).CreateCopy(str(path), grid, options=list(options)).FlushCache()
    gdal.PopErrorHandler()
    return path


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("driver", DRIVERS)
def test_random_grids_come_back_with_their_values_and_positions(files, sortie, driver, seed):
    draw = np.random.default_rng([seed, len(driver)])
    height, width, bands = (
        *draw.integers(2, 12, 2),
        1 if driver == "AAIGrid" else draw.integers(1, 6),
    )
    values = draw.integers(3, 250, (height, width, bands)).astype(["u1", "u2", "i2", "f4"][seed])
    is_hole = np.arange(height * width) == draw.integers(height * width)
    values.reshape(-1, bands)[is_hole] = 0
    left, top, step = *draw.integers(-5000, 5000, 2).tolist(), float(draw.integers(1, 40))
    scale = {} if driver == "AAIGrid" else {"Scale": 4.0, "Offset": 100.0}
    transform = (left, step, 0, top, 0, -step)
    path = write_grid(
        sortie.folder / f"grid.{DRIVERS[driver]}", driver, values, transform, NoDataValue=0, **scale
    )
    before = sorted(sortie.folder.glob("grid*"))

    _, counts, positions = files.read(path, counts_per_unit=1)
    expected = values.reshape(-1, bands)[~is_hole].astype(float)
    assert counts.tolist() == (expected * 4 + 100 if scale else expected).tolist()
    rows, columns = np.divmod(np.flatnonzero(~is_hole), width)
    centres = np.c_[left + (columns + 0.5) * step, top - (rows + 0.5) * step]
    assert positions == pytest.approx(centres, abs=1e-6)
    assert sorted(sortie.folder.glob("grid*")) == before


@pytest.mark.parametrize("driver", DRIVERS)
def test_every_format_is_a_map_with_north_up(files, sortie, driver):
    values = np.array([[1, 1, 1], [2, 2, 0]], "u1")[..., None]
    path = write_grid(
        sortie.folder / f"map.{DRIVERS[driver]}",
        driver,
        values,
        (100, 10, 0, 50, 0, -10),
        NoDataValue=0,
    )
    rates = {"classes": ["1", "2"], "success": [1, 0]}
    assert "3 × 2 cells of 10 × 10 m; x from 105 to 125, y from 35 to 45" in files.check(
        path, "terrain", **rates
    )
    events = sortie.trace("study.toml", "random")
    assert {(e["cue"], e["y"]) for e in events if e["event"] == "decision"} == {
        ("1", 45),
        ("2", 35),
    }


def test_a_map_in_degrees_is_measured_on_its_own_planet(files, sortie):
    values = np.dstack([[[1, 2], [2, 2]], [[9, 1], [7, 8]]]).astype("u1")
    place = ((10, 0.001, 0, 60.001, 0, -0.001), "+proj=longlat +R=3396190")
    write_grid(sortie.folder / "map.tif", "GTiff", values, *place)
    assert "`class_column`" in files.refusal("map.tif", "terrain")
    report = files.check("map.tif", "terrain", class_column="1", outcome="band_2 > 5")
    assert "cells of 29.64 × 59.27 m" in report and "2: 3 cells, success rate 0.667" in report


@pytest.mark.parametrize(
    "file", ["stack.tif", "bands", "envi.img", "envi.hdr", "cube.h5", "fortran.npy"]
)
def test_cubes_load(files, file):
    counts = files.read(file)[1]
    assert counts.shape == (6, 4) and list(counts.mean(axis=0)) == [11, 12, 13, 14]


def test_imagej_calibration_and_no_data_are_honoured(files):
    assert files.read("ijsigned")[1][:, 0].mean() == pytest.approx(100.66, abs=0.005)
    silicon = files.read("nodata65535")[1][:, 0]
    assert len(silicon) == 555 and silicon.mean() == pytest.approx(100.36, abs=0.005)
    assert files.read("orient4")[1][0, 0] == 104


def test_masked_cells_are_missing(files, sortie):
    values = CUBE.astype("i2")
    values[0, 0, 1] = -32765  # ISIS3's mark of a saturated pixel.
    write_grid(sortie.folder / "a.cub", "ISIS3", values)
    assert np.array_equal(files.read("a.cub")[1], POINTS[1:])
    colours = np.dstack([CUBE // 2, CUBE[..., 0] > 7]).astype("u1")
    tifffile.imwrite(sortie.folder / "a.tif", colours, photometric="rgb", extrasamples=[2])
    assert "colour picture" in files.refusal("a.tif")
    assert np.array_equal(files.read("a.tif", counts_per_unit=1)[1], POINTS[1:] // 2)


def test_an_envi_headers_gains_and_byte_order_count(files, sortie):
    np.moveaxis(CUBE, 2, 1).astype(">i2").tofile(sortie.folder / "cube")
    keys = ["samples = 5", "lines = 4", "bands = 3", "data type = 2", "interleave = bil"]
    keys += ["byte order = 1", "data gain values = {2, 3, 4}", "data offset values = {1, 0, 0}"]
    sortie.write("cube.hdr", "\n".join(["ENVI", *keys, "wavelength = {400, 500, 600}", ""]))
    assert np.array_equal(files.read("cube")[1], POINTS * [2, 3, 4] + [1, 0, 0])


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_tiff_is_read_as_a_viewer_shows_it(files, sortie, orientation):
    shown = CUBE[..., 0]
    flipped = shown[
        :: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1
    ]
    stored = flipped.T if orientation > 4 else flipped
    tifffile.imwrite(sortie.folder / "a.tif", stored, extratags=[(274, "H", 1, orientation)])
    _, counts, positions = files.read("a.tif")
    assert counts[:, 0].tolist() == shown.ravel().tolist() and list(positions[-1]) == [4, 3]


@pytest.mark.parametrize(
    "layout", [("TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16"), ("INTERLEAVE=BAND", "COMPRESS=LZW")]
)
def test_a_cube_of_many_slabs_is_whole(files, sortie, layout):
    values = np.random.default_rng(1).integers(200, 9000, (50, 40, 90)).astype("u2")
    write_grid(sortie.folder / "a.tif", "GTiff", values, options=layout)
    np.save(sortie.folder / "a.npy", np.asfortranarray(values.astype(">f4")))
    with h5py.File(sortie.folder / "a.h5", "w") as file:
        file.create_dataset(
            "a", data=values, chunks=(50, 40, 1) if len(layout) == 2 else (7, 9, 90)
        )
    for name in ("a.tif", "a.npy", "a.h5"):
        counts = files.read(name, channels=["channel_90", "channel_2"])[1]
        assert np.array_equal(counts, values.reshape(-1, 90)[:, [89, 1]])


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize("order", "CF")
def test_the_channels_may_lie_along_any_axis(files, sortie, axis, order):
    values = np.moveaxis(CUBE, 2, axis)
    np.save(sortie.folder / "a.npy", values.astype(">i4", order=order))
    tifffile.imwrite(sortie.folder / "a.tif", values, photometric="minisblack")
    with h5py.File(sortie.folder / "a.h5", "w") as file:
        file["a"] = values[None]
    for name in ("a.npy", "a.tif", "a.h5"):
        assert np.array_equal(files.read(name, channel_axis=axis)[1], POINTS)


def test_a_layer_in_the_maps_own_file_reads_its_own_array(files, sortie):
    with h5py.File(sortie.folder / "maps.h5", "w") as file:
        file["class"] = np.arange(20).reshape(4, 5) % 2
        file["iron"] = np.arange(20.0).reshape(4, 5) + 700
    options = {"dataset": "class", "classes": ["0", "1"], "success": [0.1, 0.9]}
    options["layers.iron.dataset"] = "iron"
    assert "700 to 719" in files.check("maps.h5", "terrain", **options)


def test_a_short_first_axis_is_pointed_out(files, sortie):
    report = files.check("channels_first.npy")
    assert "40 points, 37 channels" in report and "(2, 20, 37)" in report
    assert (
        "channel_axis = 0" in sortie.run(files.scenario("raster", "channels_first.npy", {})).stdout
    )
    assert "740 points, 2 channels" in files.check("channels_first.npy", channel_axis=0)
    assert "from 0 to 2" in files.refusal("channels_first.npy", channel_axis=3)


def test_several_arrays_ask_which(files, sortie):
    with h5py.File(sortie.folder / "a.h5", "w") as file:
        file["raw/cube"] = CUBE
        file["raw/cube"].attrs.update(scale_factor=2.0, _FillValue=7)
        file["maps/Fe"], file["maps/Si"] = CUBE[..., 0], CUBE[..., 1]
    assert '"raw/cube" (4 × 5 × 3)' in files.refusal("a.h5")
    assert np.array_equal(files.read("a.h5", dataset="/raw/cube")[1], 2 * POINTS[1:])
    channels, counts, _ = files.read("a.h5", dataset="maps")
    assert channels == ["Fe", "Si"] and np.array_equal(counts, POINTS[:, :2])
    assert "`channel_axis`" in files.refusal("a.h5", dataset="maps/Fe")
    assert files.read("a.h5", dataset="maps/Fe", channel_axis="none")[1].shape == (20, 1)


def test_a_pds4_label_with_two_arrays_asks_which(files, sortie):
    write_grid(sortie.folder / "a.xml", "PDS4", CUBE)
    write_grid(sortie.folder / "a.xml", "PDS4", CUBE + 1, options=["APPEND_SUBDATASET=YES"])
    assert "Set `dataset`" in files.refusal("a.xml")
    assert np.array_equal(files.read("a.xml", dataset="2")[1], POINTS + 1)


def test_bands_have_their_names_and_units(files, sortie):
    names = ["Fe", "Si", "Fe error"]
    write_grid(sortie.folder / "a.img", "ENVI", CUBE, Description=names.__getitem__)
    assert files.read("a.hdr")[0] == names[:2]
    write_grid(sortie.folder / "b.tif", "GTiff", CUBE, UnitType="ppm")
    assert "`counts_per_unit`" in files.refusal("b.tif")


def pds3(folder, image="A.IMG"):
    label = f"""PDS_VERSION_ID = PDS3
        RECORD_TYPE = FIXED_LENGTH
        RECORD_BYTES = 10
        ^IMAGE = "{image}"
        OBJECT = IMAGE
        LINES = 4
        LINE_SAMPLES = 5
        BANDS = 3
        BAND_STORAGE_TYPE = BAND_SEQUENTIAL
        SAMPLE_TYPE = MSB_UNSIGNED_INTEGER
        SAMPLE_BITS = 16
        SCALING_FACTOR = 2
        END_OBJECT = IMAGE
        END
        """
    (folder / "A.LBL").write_text(re.sub(r"\n +", "\r\n", label))
    np.moveaxis(CUBE, 2, 0).astype(">u2").tofile(folder / "A.IMG")


@pytest.mark.parametrize("name", ["A.LBL", "A.IMG"])
def test_a_pds3_image_is_read_by_either_file(files, sortie, name):
    pds3(sortie.folder)
    assert np.array_equal(files.read(name)[1], 2 * POINTS)


@pytest.mark.parametrize("driver", DRIVERS)
def test_a_file_that_is_cut_short_is_refused_by_name(files, sortie, driver):
    values = np.full((40, 50, 1 if driver == "AAIGrid" else 3), 900, "u2")
    path = write_grid(sortie.folder / f"cut.{DRIVERS[driver]}", driver, values)
    data = path.with_suffix(".img") if driver == "PDS4" else path
    os.truncate(data, data.stat().st_size - 2000)
    assert re.search(rf"{path.name}: .*(cut short|header claims)", files.refusal(path))


@pytest.mark.parametrize(("samples", "cause"), [(4, "right header"), (2**27, "past the limit")])
def test_a_header_that_does_not_fit_is_refused(files, sortie, samples, cause):
    header = write_grid(sortie.folder / "a.img", "ENVI", CUBE).with_suffix(".hdr")
    header.write_text(header.read_text().replace("samples = 5", f"samples = {samples}"))
    assert re.search(f"a.img: .*({cause}|cut short)", files.refusal("a.img"))


def test_a_huge_sparse_image_is_refused_before_it_is_read(files, sortie):
    options = ["SPARSE_OK=YES", "TILED=YES", "BIGTIFF=YES"]
    gdal.GetDriverByName("GTiff").Create(
        str(sortie.folder / "a.tif"), 16000, 16000, 9, options=options
    ).FlushCache()
    assert re.search("a.tif: .*past the limit", files.refusal("a.tif"))


def test_a_file_cannot_lead_outside_its_folder(files, sortie):
    sortie.write("a.tif", '<VRTDataset rasterXSize="1" rasterYSize="1"></VRTDataset>')
    assert "VRT" in files.refusal("a.tif")
    assert "virtual paths" in files.refusal("/vsimem/a.tif")
    (sortie.folder / "inner").mkdir()
    pds3(sortie.folder)
    pds3(sortie.folder / "inner", "../A.IMG")
    assert re.search("outside its folder|Path traversal", files.refusal("inner/A.LBL"))


def test_a_changed_or_new_sidecar_makes_a_different_study(files, sortie):
    write_grid(sortie.folder / "a.img", "ENVI", CUBE)
    study = files.scenario("raster", "a.img", {})
    sortie.run(study)
    with (sortie.folder / "a.hdr").open("a") as header:
        header.write("data ignore value = 7\n")
    assert "a.hdr has changed" in sortie.run(study, status=2).stderr

    tifffile.imwrite(sortie.folder / "b.tif", CUBE[..., 0])
    study = files.scenario("raster", "b.tif", {})
    sortie.run(study, out="other")
    sortie.write("b.tfw", "2\n0\n0\n-2\n10\n20\n")
    assert "sidecars has changed" in sortie.run(study, out="other", status=2).stderr


@pytest.mark.parametrize(
    ("file", "is_loaded"), [("net.csv", False), ("fortran.npy", False), ("stack.tif", True)]
)
def test_gdal_is_loaded_only_when_it_is_needed(files, sortie, file, is_loaded):
    files.check(file)
    command = [sortie.program, "check", sortie.folder / "study.toml"]
    loading = subprocess.run(command, env=os.environ | {"LD_DEBUG": "files"}, capture_output=True)
    assert (b"libgdal" in loading.stderr) == is_loaded


@pytest.mark.parametrize("transform", [None, (100, 10, 0, 50, 0, -10)])
def test_the_first_row_is_drawn_at_the_top(files, sortie, transform):
    write_grid(sortie.folder / "a.tif", "GTiff", CUBE, transform)
    sortie.run(files.scenario("raster", "a.tif", {}))
    sortie("report", "out")
    drawing = (sortie.folder / "out/figures/picks.svg").read_text()
    ticks = re.findall(
        r'translate\([\d.]+,([\d.]+)\)[^>]*text-anchor="end">\s*<text>(?:<tspan[^>]*>)?([\d.]+)<',
        drawing,
    )
    from_the_top = [float(text) for _, text in sorted((float(y), text) for y, text in ticks)]
    assert len(from_the_top) > 1 and from_the_top == sorted(from_the_top, reverse=bool(transform))


@pytest.mark.parametrize(
    "name", ["M3_4030seg_L2_aristcrater", "frt0000932c_07_if164j_mtr3_subsampled"]
)
def test_real_cubes_agree_with_another_reader_and_run(files, sortie, data_dir, name):
    path = data_dir / f"cubes/{name}.tif"
    assert "`counts_per_unit`" in files.refusal(path)
    counts = files.read(path, counts_per_unit=1000)[1]
    with tifffile.TiffFile(path) as file:
        cube = np.moveaxis(file.asarray(), file.series[0].axes.index("S"), 2).astype(float)
    values = cube.reshape(-1, cube.shape[2])
    values = values[:, ~(values == 65535).all(axis=0)]
    values = values[~(values == 65535).any(axis=1)]
    assert np.array_equal(counts, 1000 * values.clip(0))
    sortie.run(files.scenario("raster", path, {"counts_per_unit": 1000}))
