"""report.html and its figures."""

import csv
import html
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

TRANSECT = """
title = "Three rocks"
trials = 20
[mission]
time_budget = 60
search_cost = 1
sample_cost = 2
[environment]
type = "patchy"
success = [0.001, 0.5, 0.999]
[policies.greedy]
[policies.foraging]
"""
RASTER = """
trials = 4
[mission]
mode = "stream"
sample_budget = 6
quick_dwell = 1
long_dwell = 20
[environment]
type = "minerals"
width = 24
height = 15
[policies.grid]
[policies.sigma]
[analysis]
checkpoints = [2, 4]
"""
ONE_KEY = '[sweep]\n"mission.sample_cost" = [0.5, 2, 8]\n'
TWO_KEYS = ONE_KEY + '"mission.search_cost" = [0.2, 1]\n'
AWKWARD = [
    "</svg><script>alert(1)</script>",
    "=1+1",
    "`touch made`$(touch made)",
    "\"a\" 'b', c",
    r"x_1^2 \n{/b} @1 &#x41;",
    "βάσαλτ базальт",
]


class Page(HTMLParser):
    """The tags, links and runs of text in a page."""

    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(source)
        self.text = "\n".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, data):
        if data.strip() and self.lasttag != "style":
            self.texts.append(data.strip())


def run(sortie, scenario, *arguments, **options):
    sortie.write("study.toml", scenario)
    return sortie("run", "study.toml", "--out", "out", *arguments, **options)


def source(sortie, name="report.html"):
    return (sortie.folder / "out" / name).read_text()


def figures(sortie, kind="svg"):
    return {path.stem for path in (sortie.folder / "out/figures").glob(f"*.{kind}")}


def data(sortie, figure):
    return list(csv.DictReader(source(sortie, f"figures/{figure}.csv").splitlines()))


def svg_texts(sortie, figure):
    root = ElementTree.parse(sortie.folder / f"out/figures/{figure}.svg").getroot()
    return {"".join(text.itertext()).strip() for text in root.iterfind(".//{*}text")}


def pdf_text(sortie, figure):
    command = ["pdftotext", "-raw", f"out/figures/{figure}.pdf", "-"]
    return " ".join(subprocess.check_output(command, cwd=sortie.folder, text=True).split())


def in_chromium(sortie):
    """The page as a browser has understood it."""
    if shutil.which("chromium") is None:
        pytest.skip("Chromium is not on PATH")
    command = ["chromium", "--headless", "--disable-gpu", "--disable-background-networking"]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    command += [f"--user-data-dir={sortie.folder}/profile", "--dump-dom"]
    command.append((sortie.folder / "out/report.html").as_uri())
    done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120)
    return Page(done.stdout)


def quoted(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def test_a_paper_report_in_a_browser(sortie):
    sortie("run", sortie.root / "scenarios/paper/foraging_1.toml", "--out", "out")
    page = in_chromium(sortie)
    assert page.texts[1] == "Foraging, experiment 1: success rates"
    assert page.texts[3] == (
        "foraging is best on hoeffding_error, on average over the study, but between foraging and "
        "uniform the answer reverses along mission.sample_cost."
    )

    printed = sortie("compare", "out", "--format", "csv").stdout
    row = list(csv.DictReader(printed.splitlines()))[-1]
    assert f"foraging scores {-float(row['difference']):.3f} " in page.text
    assert (
        f"better at {row['wins']}, tied at {row['ties']} and worse at {row['losses']}" in page.text
    )
    assert f"{row['wins']}/{row['ties']}/{row['losses']}" in page.texts
    assert page.tags.count("svg") == page.tags.count("figure") == len(figures(sortie)) > 4
    assert "search cost (s)" in page.texts

    build = sortie("--version").stdout.split()[-1]
    endings = [page.text.index(part) for part in ("[policies.greedy]", build, "sortie run ")]
    assert page.text.rindex("Figure ") < endings[0] < endings[1] < endings[2]
    for link in page.links:
        assert link.startswith(("#", "data:")) or (sortie.folder / "out" / link).is_file()
    assert len(source(sortie).encode()) < 5e6


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [
        (TRANSECT, {"difference", "distribution", "samples", "time"}),
        (TRANSECT + ONE_KEY, {"sweep", "sweep_difference"}),
        (TRANSECT + TWO_KEYS + "[cases.a]\n[cases.b]", {"map", "difference_map", "win_map"}),
        (RASTER, {"progress_entropy", "progress_reconstruction_error", "picks", "stream", "time"}),
    ],
    ids=["plain", "one key", "two keys and cases", "raster"],
)
def test_the_figures_fit_the_study(sortie, scenario, expected):
    assert "not drawn" not in run(sortie, scenario).stderr
    drawn = figures(sortie)
    assert expected <= {name.removesuffix("_hoeffding_error") for name in drawn}
    assert drawn == figures(sortie, "pdf") == figures(sortie, "csv")
    for figure in drawn:
        labels = {text for text in svg_texts(sortie, figure) if len(text) > 8}
        printed = pdf_text(sortie, figure)
        assert labels and all(label in printed for label in labels)


def test_figures_hold_the_stored_numbers(sortie):
    run(sortie, TRANSECT + TWO_KEYS)
    place = ("mission.sample_cost", "mission.search_cost")
    mapped = {tuple(map(row.get, place)): row for row in data(sortie, "win_map_hoeffding_error")}
    rows = sortie.rows("out", "--table", "comparisons")
    assert [row["metric"] for row in rows] == ["rmse", "hoeffding_error"] * 6
    for row in rows[1::2]:
        cell = mapped[tuple(map(row.get, place))]
        assert (cell["policy"], cell["verdict"]) == ("foraging", row["verdict"])
        assert float(cell["difference"]) == pytest.approx(float(row["difference"]))

    missions = sortie.rows()
    uses = data(sortie, "time")
    assert len(uses) == 6 * 2 * 3
    for use in uses:
        own = [row for row in missions if all(row[key] == use[key] for key in (*place, "policy"))]
        seconds = {
            "searching": [int(row["encounters"]) * float(row[place[1]]) for row in own],
            "sampling": [int(row["samples"]) * float(row[place[0]]) for row in own],
            "unused": [60 - float(row["time_used"]) for row in own],
        }
        assert float(use["seconds"]) == pytest.approx(sum(seconds[use["use"]]) / 20)


def test_swept_times_keep_their_unit(sortie):
    run(sortie, TRANSECT + '[sweep]\n"mission.time_budget" = ["3min", "1min", "2min"]')
    assert {"time budget (min)", "3"} <= svg_texts(sortie, "sweep_hoeffding_error")


@pytest.mark.parametrize(
    ("kind", "key", "values", "label"),
    [
        ("transect", "mission.sample_cost", [1, 2], "sample cost (s)"),
        ("change", "environment.change.0.at_time", [40, 60], "time of change 1 (s)"),
        ("change", "policies.wary.window_size", [40, 60], "wary window size"),
        ("expedition", "rovers.count", [1, 2], "number of rovers"),
        ("expedition", "relay.bandwidth", [1e4, 1e5], "relay bandwidth (bytes/s)"),
        ("expedition", "rovers.class_speed.sand", [0.001, 0.01], "speed on sand (m/s)"),
        ("expedition", "environment.cell_size", [10, 20], "cell size (m)"),
    ],
)
def test_axes_have_plain_words_and_units(sortie, kind, key, values, label):
    run(sortie, sortie("new", kind).stdout + f'\n[sweep]\n"{key}" = {values}', "--trials", 2)
    assert label in svg_texts(sortie, f"sweep_{'delivered_' * (kind == 'expedition')}rmse")
    for figure in figures(sortie):
        assert not [text for text in svg_texts(sortie, figure) if re.search("[a-z][_.][a-z]", text)]


def test_a_change_shows_the_error_on_each_side_and_the_alarms(sortie):
    sortie("run", sortie.root / "scenarios/paper/foraging_3.toml", "--out", "out")
    means = {(row["policy"], row["when"]): row["mean"] for row in data(sortie, "change_kl_error")}
    for when, table in (("before", "checkpoints"), ("end", "missions")):
        rows = sortie.rows("out", "--table", table)
        errors = [float(row["kl_error"]) for row in rows if row["policy"] == "change-aware"]
        assert float(means["change-aware", when]) == pytest.approx(sum(errors) / len(errors))
    alarms = sortie.rows("out", "--table", "alarms")
    assert sum(int(row["alarms"]) for row in data(sortie, "alarms")) == len(alarms) > 0


def test_awkward_names_stay_text(sortie):
    title = " ".join(AWKWARD)
    scenario = TRANSECT[: TRANSECT.index("success")].replace('"Three rocks"', quoted(title))
    scenario += f"success = {[0.5] * 6}\nclasses = [{', '.join(map(quoted, AWKWARD))}]\n"
    scenario += "".join(f'[policies.{quoted(name)}]\ntype = "random"\n' for name in AWKWARD)
    run(sortie, scenario + "[sweep]\n'policies.\"=1+1\".probability' = [0.3, 0.6]")

    page = in_chromium(sortie)
    assert page.texts[0] == page.texts[1] == title
    assert "script" not in page.tags and set(AWKWARD) <= set(page.texts)
    for figure in ("sweep_hoeffding_error", "samples"):
        assert set(AWKWARD) <= svg_texts(sortie, figure)
        printed = pdf_text(sortie, figure)
        assert all(name in printed for name in AWKWARD)
    assert not list(sortie.folder.rglob("made"))

    cells = {"'=1+1" if name == "=1+1" else name for name in AWKWARD}
    assert {row["class"] for row in data(sortie, "samples")} == cells
    assert {row["policy"] for row in data(sortie, "time")} == cells
    assert {row["policy"] for row in sortie.rows()} == cells
    where = "policies.=1+1.probability=0.3"
    assert "pooled" not in sortie("compare", "out", "--baseline", "=1+1", "--where", where).stdout


def test_awkward_channels_stay_text(sortie):
    names = [AWKWARD[0], AWKWARD[1], "`pwd`$(pwd) 'a_b' ж"]
    points = [f"{i % 5},{i // 5},{i * 7 % 11},{i * 5 % 13},{i * 3 % 17}\n" for i in range(20)]
    sortie.write("scan.csv", f"x,y,{','.join(names)}\n{''.join(points)}")
    run(sortie, re.sub(r'type = "minerals"[^\[]*', 'type = "raster"\nfile = "scan.csv"\n', RASTER))
    assert set(names) <= svg_texts(sortie, "picks")
    assert "script" not in Page(source(sortie)).tags


def test_a_letter_that_no_font_has_is_replaced_in_the_pdf_only(sortie):
    name = "rock\U000e1234"  # Unicode has not assigned it.
    done = run(sortie, f'{TRANSECT}[policies."{name}"]\ntype = "random"')
    assert "no installed font" in done.stderr
    assert name in svg_texts(sortie, "time") and "rock\ufffd" in pdf_text(sortie, "time")


def test_a_failure_shows_gnuplots_own_error(sortie):
    errors = ['"script" line 7: no such terminal', "", '"script" line 7: warning: closing the plot']
    fake = sortie.write(
        "bin/gnuplot", "#!/bin/sh\n" + "".join(f"echo '{line}'\n" for line in errors) + "exit 1"
    )
    fake.chmod(0o755)
    done = sortie("run", "first_study", "--trials", 2, env={"PATH": str(fake.parent)})
    assert "line 7: no such terminal" in done.stderr


def test_without_gnuplot_the_run_succeeds_and_says_how_to_get_the_figures(sortie):
    done = run(sortie, TRANSECT, env={**os.environ, "PATH": str(sortie.folder)})
    assert "gnuplot-nox" in done.stderr and "sortie report " in done.stderr
    assert "gnuplot-nox" in source(sortie) and "foraging" in Page(source(sortie)).texts[3]
    assert figures(sortie, "csv") and not figures(sortie)
    sortie("report", "out")
    assert figures(sortie) == figures(sortie, "csv") and "gnuplot-nox" not in source(sortie)


def test_the_report_needs_only_the_store_and_says_how_to_run_it_again(sortie):
    sortie.write("log.csv", "class,outcome\n" + "a,1\na,0\nb,1\n" * 9)
    survey = re.sub(r'type = "patchy"\n.*', 'type = "survey"\nfile = "log.csv"', TRANSECT)
    sortie.run(survey + ONE_KEY, "--seed", 7, "--set", "environment.order=shuffle", out="first")
    (sortie.folder / "study.toml").unlink()
    (sortie.folder / "it's $HOME").mkdir()
    shutil.copy(sortie.folder / "first/results.sqlite", sortie.folder / "it's $HOME")
    sortie("report", "it's $HOME")

    page = (sortie.folder / "it's $HOME/report.html").read_text()
    assert re.search(r"log\.csv\n[0-9a-f]{32}\n", Page(page).text)
    assert "holds for that survey only" in page
    blocks = dict(re.findall(r'<pre class="(\w+)">(.*?)</pre>', page, re.DOTALL))
    path = {**os.environ, "PATH": f"{sortie.program.parent}:{os.environ['PATH']}"}
    subprocess.run(html.unescape(blocks["command"]), shell=True, check=True, env=path)
    sortie.run(html.unescape(blocks["scenario"]), out="saved")
    assert sortie.export("first") == sortie.export("it's $HOME-again") == sortie.export("saved")


@pytest.mark.parametrize("scenario", [TRANSECT + TWO_KEYS, RASTER], ids=["transect", "raster"])
def test_a_partial_study_says_so(sortie, scenario):
    sortie.run(scenario, "--shard", "1/2")
    assert "not drawn" not in sortie("report", "out").stderr
    assert "The study is partial" in source(sortie, "shard-1-of-2/report.html")


@pytest.mark.parametrize(
    ("scenario", "flags", "headline"),
    [
        (TRANSECT + ONE_KEY, ["--trials", 1], "but there is no ranking"),
        (TRANSECT.replace("[policies.greedy]", "") + TWO_KEYS, [], "foraging has a mean"),
        (TRANSECT, ["--set", "analysis.metric=detected"], "No mission has a value of detected"),
        (TRANSECT, ["--set", "mission.time_budget=1"], "tie for best"),
    ],
    ids=["one trial", "one policy", "no values", "no time"],
)
def test_a_study_with_no_winner_names_none(sortie, scenario, flags, headline):
    assert "not drawn" not in run(sortie, scenario, *flags).stderr
    page = Page(source(sortie))
    assert headline in page.texts[3]
    assert not re.search(r"\b(nan|inf)\b", page.text)


def test_of_many_policies_the_baseline_and_the_best_are_mapped(sortie):
    coins = "".join(
        f'[policies.p{i}]\ntype = "random"\nprobability = 0.{i:02}\n' for i in range(1, 13)
    )
    run(sortie, TRANSECT + coins + TWO_KEYS)
    mapped = {row["policy"] for row in data(sortie, "map_hoeffding_error")}
    assert len(mapped) == 10 and {"greedy", "foraging", "p12"} < mapped and "p1" not in mapped
    assert len(data(sortie, "distribution_hoeffding_error")) == 14
    assert "Of the 14 policies, 10 have a colour" in source(sortie)


def test_no_report_outlives_its_results_and_no_edit_is_lost(sortie):
    run(sortie, TRANSECT)
    sortie.run(TRANSECT)
    assert (sortie.folder / "out/report.html").exists()
    sortie.run(TRANSECT, "--set", "analysis.baseline=foraging")
    assert not (sortie.folder / "out/report.html").exists()
    run(sortie, TRANSECT)
    sortie.write("out/figures/time.svg", "retouched")
    sortie.run(TRANSECT, "--trials", 30)
    assert not (sortie.folder / "out/report.html").exists() and figures(sortie) == {"time"}
    assert "time.kept-1.svg" in sortie("report", "out").stderr
    assert source(sortie, "figures/time.kept-1.svg") == "retouched"
    assert "30 trials" in source(sortie)


def test_drawing_needs_no_folder_that_an_interruption_could_leave_behind(sortie):
    sortie.write("study.toml", sortie("new", "transect").stdout)
    nowhere = {**os.environ, "TMPDIR": str(sortie.folder / "absent")}
    sortie("run", "study.toml", "--trials", 2, "--out", "out", env=nowhere)
    assert figures(sortie) and figures(sortie) == figures(sortie, "csv")
