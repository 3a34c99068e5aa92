"""Raster missions as users run them: budgets, noise, metrics, rules and targets."""

import json
import math
import re

import pytest

POOL = "grid random max-entropy gp-ei gp-max-mean agmm agmm-add-classes agmm-p-wrong"
POOL += " entropy-planner cone-planner"
STREAM = "grid random sigma agmm-p-wrong paced-entropy paced-cone"
METRICS = (
    "samples time_used points forced_samples entropy peak_entropy reconstruction_error map_error"
).split()
ROCK = 'type = "minerals"\nwidth = 20\nheight = 10'
TABLE = 'type = "raster"\nfile = "scan.csv"'


def scenario(mission="sample_budget = 6", environment=ROCK, policies="grid random", rest=""):
    tables = "".join(f"[policies.{name}]\n" for name in policies.split())
    return (
        f"trials = 3\n[mission]\nquick_dwell = 1.5\nlong_dwell = 30\n{mission}\n"
        f"[environment]\n{environment}\n{tables}{rest}"
    )


def check(sortie, text):
    sortie.write("study.toml", text)
    return sortie("check", "study.toml").stdout


def test_columns_are_the_documented_ones(sortie):
    sortie.run(scenario(rest="[analysis]\ncheckpoints = [2]"))
    assert list(sortie.rows()[0]) == ["policy", "trial", *METRICS]
    assert list(sortie.rows("out", "--table", "checkpoints")[0])[2:] == ["checkpoint", *METRICS]
    picks = sortie.rows("out", "--table", "picks")
    assert list(picks[0])[2:] == ["order", "point", "x", "y", "time", "forced"]
    assert all(int(p["point"]) == 20 * int(p["y"]) + int(p["x"]) for p in picks)


@pytest.mark.parametrize(
    ("mission", "samples", "seconds", "says"),
    [
        ("time_budget = 800\nmove_time = 2", 3, 796, "time_budget binds"),
        ("time_budget = 820\nmove_time = 2\nmode = 'stream'", 4, 820, "time_budget binds"),
        ("time_budget = 600\nsample_budget = 4", 4, 420, "sample_budget binds"),
        ("time_budget = 300", 0, 300, "time_budget binds"),
        ("sample_budget = 999", 200, 6300, "every point"),
    ],
)
def test_the_quick_scan_is_reserved_and_samples_fill_the_rest(
    sortie, mission, samples, seconds, says
):
    told = check(sortie, scenario(mission))
    assert f"{samples} samples fit" in told and says in told and "ρ = 0.05" in told
    sortie.run(scenario(mission))
    assert {(r["samples"], r["time_used"]) for r in sortie.rows()} == {(str(samples), str(seconds))}


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (scenario("time_budget = 299"), "at least 300 s"),
        (scenario(""), "time_budget, sample_budget or both"),
        (scenario("sample_budget = 2\nmove_time = 8e9"), "longer than a mission may"),
        (scenario(rest='[sweep]\n"mission.long_dwell" = [10, 30]'), "file_dwell"),
        (scenario(policies="sigma"), "max-entropy"),
        (scenario("sample_budget = 2\nmode = 'stream'", policies="gp-ei"), "sigma"),
        (scenario(rest="[targets]\nrare = 'Tii > 5'"), r"toml:\d+: targets.rare.*mean `Ti`"),
        (scenario(rest="[targets]\nrare = 5"), "a condition in quotes"),
        (scenario(rest="[cases.a]\n[cases.b]\n'targets.rare' = 'Ti > 5'"), "same columns"),
        (
            scenario("sample_budget = 2\nmode = 'stream'", policies="rule", rest="when = 'Ti = 5'"),
            r"toml:\d+: policies.rule.when.*lone `=`",
        ),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_an_impossible_mission_is_refused_with_its_cause(sortie, text, says):
    assert re.search(says, sortie.refusal(text))


def test_a_checkpoint_is_the_mission_cut_short(sortie):
    policies = "max-entropy agmm"
    sortie.run(scenario(policies=policies, rest="[analysis]\ncheckpoints = [50, 3]"))
    sortie.run(scenario("sample_budget = 3", policies=policies), out="short")
    rows = sortie.rows("out", "--table", "checkpoints")
    for checkpoint, out in [("3", "short"), ("50", "out")]:
        kept = [row for row in rows if row["checkpoint"] == checkpoint]
        assert kept == [row | {"checkpoint": checkpoint} for row in sortie.rows(out)]


@pytest.mark.parametrize("extra", ["", "file_dwell = 10", "new_each_trial = true"])
def test_a_row_does_not_depend_on_what_ran_before_it(sortie, extra):
    text = scenario(environment=f"{ROCK}\n{extra}", policies="max-entropy grid")
    sortie.run(text, "--threads", 1)
    sortie.run(text, "--trials", 2, "--threads", 2, out="resumed")
    sortie.run(text, out="resumed")
    assert sortie.export() == sortie.export("resumed")
    errors = {row["reconstruction_error"] for row in sortie.rows() if row["policy"] == "grid"}
    assert len(errors) == (3 if extra else 1)


def test_longer_dwells_sharpen_the_map_and_the_readings(sortie):
    sweep = '[sweep]\n"mission.long_dwell" = [10, 160]\n"mission.sample_budget" = [0, 200]'
    sortie.run(scenario("", f"{ROCK}\nfile_dwell = 40", "grid", sweep))
    for row in sortie.rows():
        dwell = float(row["mission.long_dwell"]) if row["samples"] == "200" else 1.5
        assert float(row["map_error"]) == pytest.approx(math.sqrt(40 / dwell), rel=0.07)


AWKWARD = {
    "constant channel": "x,y,Si,Fe\n"
    + "".join(f"{i % 6},{i // 6},50,{i * i}\n" for i in range(30)),
    "zero channel": "x,y,Si,Fe\n" + "".join(f"{i % 6},{i // 6},0,{i + 1}\n" for i in range(30)),
    "duplicate points": "x,y,Si,Fe\n" + "1,1,40,70\n" * 30,
    "one channel": "Fe\n" + "".join(f"{7 * i + 1}\n" for i in range(30)),
    "budget beyond the raster": "x,y,Si,Fe\n0,0,5,90\n1,0,70,8\n2,0,30,30\n",
    "one point": "x,y,Si,Fe\n0,0,5,90\n",
    "huge and tiny counts": "Si,Fe\n" + "".join(f"{i + 1}e13,{i + 1}e-9\n" for i in range(30)),
}


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize(
    ("mode", "policies"), [("pool", POOL), ("stream", STREAM)], ids=["pool", "stream"]
)
def test_awkward_rasters_give_finite_results(sortie, name, mode, policies):
    sortie.write("scan.csv", AWKWARD[name])
    sortie.run(
        scenario(f"sample_budget = 8\nmode = '{mode}'", TABLE + "\nrepeats = 'keep'", policies)
    )
    rows = sortie.rows()
    assert len(rows) == 3 * len(policies.split())
    assert all(math.isfinite(float(row[metric])) for row in rows for metric in METRICS)


def grains(sortie, rule):
    """A stream over 100 points, of which 10 to 13 and 80 to 83 are rich in chromium."""
    rich = [*range(10, 14), *range(80, 84)]
    rows = "".join(f"{90000 if i in rich else 1000},100000\n" for i in range(100))
    sortie.write("scan.csv", "Cr,Fe-K\n" + rows)
    targets = "[targets]\nchromite = 'Cr / Fe-K > 0.5'\nnone = 'Cr < 0'"
    return scenario("sample_budget = 6\nmode = 'stream'", TABLE, "rule", f"{rule}\n{targets}")


def test_a_rule_samples_where_it_holds_and_targets_count_its_hits(sortie):
    text = grains(sortie, "when = 'Cr / Fe-K > 0.5 and not Fe-K < 10'")
    assert "target chromite: 8 points match" in check(sortie, text)
    sortie.run(text)
    picks = sortie.rows("out", "--table", "picks")
    assert [int(pick["point"]) for pick in picks[:6]] == [10, 11, 12, 13, 80, 81]
    assert list(sortie.rows()[0].items())[-6:] == [
        ("chromite_hit_rate", "0.75"),
        ("chromite_precision", "1"),
        ("chromite_grains", "2"),
        ("none_hit_rate", ""),
        ("none_precision", "0"),
        ("none_grains", "0"),
    ]


@pytest.mark.parametrize("across, turn", [(1, 0), (5, 0), (1, 0.4)])
def test_a_pool_rule_takes_the_best_points_or_those_of_each_grain(sortie, across, turn):
    """Three grains, of which one hangs together only by a corner."""
    rich = {(1, 1): 90, (1, 2): 80, (2, 2): 70, (6, 2): 50, (7, 3): 40, (4, 2): 30}
    rows = [
        f"{x * math.cos(turn) - y * math.sin(turn)},"
        f"{across * (x * math.sin(turn) + y * math.cos(turn))},"
        f"{1000 * rich.get((x, y), 1)},100000"
        for y in range(6)
        for x in range(9)
    ]
    sortie.write("scan.csv", "\n".join(["x,y,Cr,Fe", *rows]))
    rest = "when = 'Cr > 20000'\n[targets]\nrich = 'Cr > 20000'"
    rest += "\n[sweep]\n'policies.rule.spread' = [false, true]"
    text = scenario("sample_budget = 3", TABLE, "rule", rest)
    assert "in 3 grains" in check(sortie, text)
    sortie.run(text)
    picks = sortie.frame("out", "--table", "picks").query("trial == 0")
    assert list(picks.point) == [10, 19, 20, 10, 24, 22]
    assert list(sortie.frame().query("trial == 0").rich_grains) == [1, 3]
    sortie("report", "out")
    assert "target rich" in (sortie.folder / "out/figures/picks.svg").read_text()


def test_only_a_paced_rule_settles_for_near_misses(sortie):
    sortie.run(grains(sortie, "when = 'Cr / Fe-K > 2'"))
    assert {(row["samples"], row["chromite_precision"]) for row in sortie.rows()} == {("0", "")}
    sortie.run(grains(sortie, "when = 'Cr / Fe-K > 2'\npaced = true"), out="paced")
    for row in sortie.rows("paced"):
        assert row["samples"] == "6" and float(row["chromite_precision"]) >= 0.5


@pytest.mark.parametrize("mode", ["pool", "stream"])
def test_a_trace_tells_the_stored_picks(sortie, mode):
    sortie.run(scenario(f"time_budget = 500\nmode = '{mode}'"))
    trace = sortie("trace", "out", "--policy", "random", "--trial", 1, "--format", "jsonl")
    events = map(json.loads, trace.stdout.splitlines())
    picks = sortie.rows("out", "--table", "picks")
    assert [(e["site"], e["time"]) for e in events if e["event"] == "reading"] == [
        (int(p["point"]), float(p["time"]))
        for p in picks
        if (p["policy"], p["trial"]) == ("random", "1")
    ]


@pytest.mark.parametrize("kind", ["raster", "stream"])
def test_a_new_scenario_runs_as_printed(sortie, kind):
    sortie.run(sortie("new", kind).stdout, "--trials", 1)
    assert len(sortie.rows()) == 4


@pytest.mark.parametrize("change", ["added", "removed"])
def test_a_study_is_not_resumed_on_a_folder_with_other_maps(sortie, change):
    maps = [sortie.write(f"maps/{name}.txt", "5,70,9\n40,6,11\n") for name in ("Si", "Ca", "Fe")]
    text = scenario("sample_budget = 2", 'type = "raster"\nfile = "maps"')
    sortie.run(text)
    sortie.write("maps/notes.txt", "Polished on Tuesday.")
    sortie.run(text, "--trials", 4)
    if change == "added":
        sortie.write("maps/Ti.txt", maps[0].read_text())
    else:
        maps[0].unlink()
    assert "maps/* has changed" in sortie.run(text, "--trials", 5, status=2).stderr
    assert len(sortie.rows()) == 8


def test_a_condition_finds_a_channel_by_its_first_word(sortie):
    sortie.write("scan.csv", "Si Ka,FE,K\n9,1,1\n1,9,1\n")
    scenario = (
        '[mission]\nmode = "pool"\nsample_budget = 1\nquick_dwell = 1\nlong_dwell = 9\n'
        '[environment]\ntype = "raster"\nfile = "scan.csv"\n[policies.grid]\n[targets]\n'
    )
    sortie.write("study.toml", scenario + 'quartz = "Si / Fe > 2"')
    assert "quartz: 1 point matches" in sortie("check", "study.toml").stdout
    assert "`Si` is no channel" in sortie.refusal(scenario + 'quartz = "Si-K > 2"')
