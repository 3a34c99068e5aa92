"""Tables and folders as instruments save them."""

import numpy as np
import pytest


def test_two_detectors_are_summed_at_their_image_positions(files):
    channels, counts, positions = files.read("two_detectors.csv")
    assert channels == ["Ca", "Fe"] and list(counts[:, 0]) == [800, 420, 610]
    assert positions.tolist() == [[100, 50], [102.5, 50], [105, 50]]


def test_ids_are_exported_with_the_picks_even_of_a_part(files, sortie):
    study = files.scenario("raster", "two_detectors.csv", {}) + "crop.x = [102, 106]"
    sortie.run(study)
    picks = sortie.rows("out", "--table", "picks")
    assert {(row["id"], row["x"]) for row in picks} == {("12", "102.5"), ("13", "105")}


def test_a_sweep_over_files_with_and_without_ids_has_one_table(files, sortie):
    both = [files.path("two_detectors.csv"), files.path("itrax.txt")]
    sortie.run(files.scenario("raster", "itrax.txt", {}) + f'[sweep]\n"environment.file" = {both}')
    ids = [row["id"] for row in sortie.rows("out", "--table", "picks")]
    assert all(ids[:4]) and not any(ids[4:])


def test_mixed_dwells_are_scaled_to_the_others_live_time(files):
    report = files.check("piquant_mixed.csv")
    assert "3 points" in report and "counts took 10 s" in report
    assert "SiO2: 1600 to 2400 counts, mean 2033.33" in report


def test_a_combined_live_time_covers_both_detectors(files, sortie):
    rows = "1,100,20,Normal_Combined\n2,800,80,Mixed_Combined\n3,7,20,Normal_Combined\n"
    sortie.write("combined.csv", "PMC,SiO2_int,livetime,filename\n" + rows)
    report = files.check("combined.csv")
    assert "counts took 10 s" in report and "SiO2: 7 to 200 counts" in report


def test_a_row_for_each_bin_asks_and_is_then_spread(files):
    assert "`channel_column`" in files.refusal("renishaw.csv")
    channels, counts, positions = files.read("renishaw.csv", channel_column="Wave")
    assert channels == ["102.5", "101.5"] and counts.tolist() == [[900, 260], [252, 800]]
    assert positions.tolist() == [[1, 2], [1.5, 2]]


@pytest.mark.parametrize("header", ["id,note", "x,y", "PMC,shot", "depth,shot"])
@pytest.mark.parametrize(
    ("repeats", "iron"),
    [("sum", [400, 200]), ("mean", [200, 200]), ("first", [100, 200]), ("keep", [100, 200, 300])],
)
def test_repeated_rows_ask_and_then_do_as_told(files, sortie, header, repeats, iron):
    sortie.write("again.csv", f"{header},Si,Fe\n1,1,50,100\n2,1,60,200\n1,1,70,300\n")
    assert "`repeats`" in files.refusal("again.csv")
    assert list(files.read("again.csv", repeats=repeats)[1][:, 1]) == iron


def test_ids_that_are_text_count_as_repeats_too(files, sortie):
    sortie.write("again.csv", "id,Si,Fe\nA-1,50,100\nB,60,200\nA-1,70,300\n")
    assert "repeats the id" in files.refusal("again.csv")


@pytest.mark.parametrize(
    ("file", "channels"),
    [
        ("platinum.csv", ["Fe57", "Pd105", "Pt195", "Au197"]),
        ("element_words.csv", ["copper", "zinc", "cadmium", "mercury"]),
        ("itrax.txt", ["Al", "Si", "Ca", "Fe"]),
        ("hv.dat", ["CaKa1", "FeKa1"]),
        ("cluster_n.csv", ["Si", "Fe"]),
        ("lines", ["Fe57", "Sr88"]),
        ("ypos", ["Ca", "Fe"]),
        ("ytxt", ["Ca", "Fe"]),
    ],
)
def test_the_channels_are_the_elements(files, file, channels):
    assert files.read(file)[0] == channels


@pytest.mark.parametrize(
    ("file", "xs", "ys"),
    [
        ("itrax.txt", [10, 11, 13], [0] * 3),
        ("hv.dat", [5.2, 5.3, 5.4], [0.04, 0.04, 0.05]),
        ("ypos", [5, 5.1, 5.2] * 2, [9] * 3 + [9.1] * 3),
        ("ytxt", [5, 5.1, 5.2] * 2, [9] * 3 + [9.1] * 3),
        ("lines", [0, 1, 0, 1], [0, 0, 1, 1]),
        ("horiba", [10.5, 11.5, 12.5] * 2, [20.5] * 3 + [21.5] * 3),
    ],
)
def test_positions_are_found(files, file, xs, ys):
    assert files.read(file)[2].T.tolist() == [xs, ys]


def test_an_instruments_title_footer_and_scatter_peaks_are_no_data(files, sortie):
    rows = "position (mm),cps,Si,Fe,S1,Mo inc\n1,9000,500,30,7,80\n2,9100,520,40,8,81\n"
    sortie.write("core.csv", f"Acquired : 3 May\n{rows}\n    Printed:3 May 10:15\n")
    assert files.read("core.csv")[1].tolist() == [[500, 30], [520, 40]]


def test_a_missing_corner_does_not_make_labels(files, sortie):
    sortie.write("maps/Si.csv", ",500,600\n700,300,200\n900,400,100\n")
    assert len(files.read("maps")[1]) == 8
    sortie.write("maps/Si.csv", ",a,b\n700\n900\n")
    assert files.read("maps")[1].tolist() == [[700], [900]]


def test_a_core_gets_its_report(files, sortie):
    sortie.run(files.scenario("raster", "itrax.txt", {}))
    sortie("report", "out")
    assert "x (mm)" in (sortie.folder / "out/figures/picks.svg").read_text()


def test_what_the_user_says_wins(files, sortie):
    sortie.write("odd.csv", "a,b,Fe_err,Si,Fe,livetime,Y\n1,2,30,40,500,6,70\n3,4,31,41,501,7,71\n")
    channels, counts, positions = files.read(
        "odd.csv", channels=["livetime", "Fe_err"], x_column="b", y_column="Si"
    )
    assert channels == ["livetime", "Fe_err"] and counts.tolist() == [[6, 30], [7, 31]]
    assert positions.tolist() == [[2, 40], [4, 41]]
    assert files.read("odd.csv", exclude=["fe", "b"])[0] == ["Si", "Y"]
    assert files.read("ypos", channels=["y_pos", "Ca"], y_column="")[0] == ["y", "Ca"]
    assert "Did you mean" in files.refusal("odd.csv", exclude=["livetme"])


@pytest.mark.parametrize(
    ("file", "first"),
    [
        ("cps.csv", 1200),
        ("units_ppm.csv", 27000.5),
        ("pct.csv", 9.07),
        ("pct_int.csv", 50),
        ("pct_sign.csv", 9.07),
    ],
)
def test_rates_and_concentrations_ask_and_then_run(files, file, first):
    assert "`counts_per_unit`" in files.refusal(file)
    assert files.read(file, counts_per_unit=2)[1][0, 0] == 2 * first


@pytest.mark.parametrize(
    "text",
    ["Fe (cps),Si (cps)\n900,800", "Fe,Si\ncounts/s,counts/s\n900,800", "Fe,Si\n900%,800%"],
)
def test_a_unit_is_seen_wherever_it_is_written(files, sortie, text):
    sortie.write("unit.csv", text)
    assert "`counts_per_unit`" in files.refusal("unit.csv")


@pytest.mark.parametrize(
    ("file", "options", "channel", "counts", "zeroed"),
    [
        ("negative", {"counts_per_unit": 100}, "Si", [2410, 0, 2230, 2500], 3),
        ("net.csv", {}, "Zr_L1", [4, 0, 0, 0], 2),
        ("lod.csv", {}, "Cl", [0, 80, 0], 2),
    ],
)
def test_below_zero_or_detection_is_0_and_counted(files, file, options, channel, counts, zeroed):
    channels, found, _ = files.read(file, **options)
    assert found[:, channels.index(channel)] == pytest.approx(counts)
    assert f"took {zeroed} values as 0" in files.check(file, **options)


def test_minus_one_is_missing_only_without_other_negative_counts(files, sortie):
    rows = "x,y,Si,Fe\n-5,0,-1,200\n1,0,-9999,300\n2,0,<LOD,400\n3,0,100,{}\n4,0,5,6\n5,0,5,6"
    sortie.write("holes.csv", rows.format(500))
    assert files.read("holes.csv", channels=["Si", "Fe"])[1][:, 1].tolist() == [400, 500, 6, 6]
    sortie.write("holes.csv", rows.format(-2))
    assert files.read("holes.csv", channels=["Si"])[1][:, 0].tolist() == [0, 0, 100, 5, 5]


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("table.xlsx", {}),
        ("latin1.csv", {"encoding": "cp1252"}),
        ("utf16.txt", {"encoding": "utf-16"}),
    ],
)
def test_workbooks_and_other_encodings_are_tables(files, file, options):
    assert list(files.read(file, **options)[1].mean(axis=0)) == [500, 35]
    if options:
        assert "encoding" in files.refusal(file)
        assert "no `encoding` is called" in files.refusal(file, encoding="klingon")


def test_a_workbook_with_several_sheets_asks_which(files, sortie):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["Only notes"])
    sheet = book.create_sheet("Scan 2")
    for row in (
        ["A title"],
        [],
        ["x", "y", "Si", "Fe"],
        [0, 0, 1234.125, None],
        [1, 0, 0.001, 900],
    ):
        sheet.append(row)
    book.save(sortie.folder / "book.xlsx")
    assert "Set `sheet` to Sheet or Scan 2" in files.refusal("book.xlsx")
    assert files.read("book.xlsx", sheet="scan 2")[1].tolist() == [[0.001, 900]]
    assert "no `sheet`" in files.refusal("net.csv", sheet="Scan 2")


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("cube.mat", "MATLAB"),
        ("cube.npz", "NumPy archive"),
        ("lispix.rpl", "Lispix"),
        ("lispix.raw", "Lispix"),
    ],
)
def test_an_unread_format_is_named_with_the_way_in(files, file, name):
    message = files.refusal(file)
    assert name in message and "sortie.run(" in message


def test_what_is_missing_makes_no_class(files):
    report = files.check("missing_classes.csv", "survey")
    assert "4 rows in 3 classes" in report
    assert "left out 2 rows: no class or outcome" in report and "1 row: a total" in report
    report = files.check("missing_cells.csv", "terrain")
    assert "2 classes" in report and "left out 4 rows" in report


def test_average_is_a_class_unless_it_comes_below_the_data(files, sortie):
    rows = "class,x,y,outcome,iron\ngood,0,0,1,1\naverage,1,0,0,2\npoor,0,1,0,3\n"
    sortie.write("rated.csv", rows + "average,1,1,1,40\n")
    assert "4 rows in 3 classes" in files.check("rated.csv", "survey")
    report = files.check("rated.csv", "terrain", **{"layers.iron.column": "iron"})
    assert "3 classes" in report and "left out" not in report
    sortie.write(
        "summed.csv", rows.replace("average", "fair") + "Average,0.3,0.3,0.3,2\nSum,1,1,1,6"
    )
    report = files.check("summed.csv", "survey")
    assert "3 rows in 3 classes" in report and "2 rows: a total" in report


def test_a_folder_of_lines_keeps_a_point_with_counts_only_in_other_channels(files, sortie):
    sortie.write("scan/line1.csv", "Si,Fe\n7,100\n0,500\n0,0\n")
    sortie.write("scan/line2.csv", "Si,Fe\n0,300\n9,200\n8,0\n")
    assert files.read("scan", channels=["Si"])[1].ravel().tolist() == [7, 0, 0, 9, 8]


def test_a_condition_makes_the_outcome(files, sortie):
    report = files.check("log.csv", "survey", class_column="lith", outcome="alteration > 0")
    assert "basalt: 2 rows, success rate 0.500" in report and "left out 1 row" in report
    assert "shale: 1 row, success rate 0.000" in report
    sortie.write(
        "map.csv", "x,y,class,Cd\n0,0,a,0.9\n1,0,a,<0.1\n2,0,a,-9999\n3,0,a,-1\n4,0,a,\n,0,b,9\n"
    )
    assert "a: 2 cells, success rate 0.500" in files.check("map.csv", "terrain", outcome="Cd > 0.8")
    assert "Did you mean `Cd`" in files.refusal("map.csv", "survey", outcome="Cdd > 0.8")


def test_degrees_are_not_taken_for_metres(files):
    assert "`cell_size`" in files.refusal("lonlat.csv", "terrain")
    assert "cells of 53 × 56 m" in files.check(
        "lonlat.csv", "terrain", cell_size=53, cell_height=56
    )


def test_a_matrix_is_a_map(files, sortie):
    np.savetxt(sortie.folder / "map.csv", [[1, 2, 2], [1, -9999, 2]], "%d", ",")
    report = files.check("map.csv", "terrain", classes=["1", "2"], success=[0.1, 0.9])
    assert "3 × 2 cells" in report and "2: 3 cells" in report and "1 cell is a hole" in report


@pytest.mark.parametrize("separator", ",;\t")
def test_quoted_cells_keep_their_separators_quotes_and_line_breaks(files, sortie, separator):
    cells = [f'"a{separator}b"', ' "c ""d""" ', '"e "f" g"', 'h"i', '"j"']
    rows = [[cell, '"1"', '"two\nlines"' if cell == '"j"' else '""'] for cell in cells]
    sortie.write("log.csv", "\n".join(map(separator.join, [["class", "outcome", "note"], *rows])))
    said = files.check("log.csv", "survey")
    for name in ['c "d"', 'e "f" g', 'h"i', "j"]:
        assert f"{name}: 1 row," in said
    assert said.count("1 row,") == 5
