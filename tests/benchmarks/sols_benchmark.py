"""What power and daylight cost, how time grows with a mission's length, and what autonomy gains."""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas

from tests.benchmarks.expedition_benchmark import Fleet
from tests.benchmarks.timing import ROOT, print_table, run_seconds, sortie

DAYLIGHT = ["--set", "mission.daylight=['6h','18h']"]
BATTERY = "power={battery=2400,reserve=0.3,idle=60,drive=200,radio=70,"
GENERATOR = [*DAYLIGHT, "--set", BATTERY + "generator=110}"]
SUN = [*DAYLIGHT, "--set", BATTERY + "solar=350}"]


def rows_of(scenario: Path, *arguments: object) -> pandas.DataFrame:
    with tempfile.TemporaryDirectory() as out:
        sortie("run", scenario, "--out", out, "--no-report", *arguments)
        return pandas.read_csv(io.StringIO(sortie("export", out)))


def power_rows(folder: Path) -> Iterator[list[str]]:
    """Rovers that wait get less done, so the time for each decision is given too."""
    for mode in ["onboard", "shared", "ground"]:
        fleet = Fleet(mode=mode)
        scenario = fleet.write(fleet.mission(), folder)
        costs = []
        for extra in ((), GENERATOR, SUN):
            seconds = run_seconds(scenario, "--trials", 400, "--threads", 1, *extra)
            costs.append(
                (seconds, seconds / rows_of(scenario, "--trials", 1, *extra).encounters[0])
            )
        (plain, plain_each), *others = costs
        yield [
            mode,
            *(f"{whole / plain:.2f}× ({each / plain_each:.2f}×)" for whole, each in others),
        ]


def length_rows(folder: Path) -> Iterator[list[str]]:
    fleet = Fleet(rows_each=400)
    followers = fleet.write(fleet.mission(), folder)
    mapper = ROOT / "scenarios/examples/ground_in_the_loop.toml"
    wide = ["--set", "environment.width=300", "--set", "environment.height=200"]
    for name, scenario, extra, trials in [
        ("four rovers on routes", followers, [*SUN, "--set", "rovers.repeat=true"], 100),
        ("variance-rate, on board and on Earth", mapper, [*GENERATOR, *wide], 2),
    ]:
        short, long = (
            run_seconds(
                scenario,
                "--trials",
                trials,
                *extra,
                "--set",
                f"mission.time_budget={sols}sol",
                repeats=1,
            )
            for sols in (100, 1000)
        )
        yield [name, f"{long / short:.1f}×"]


def gain_rows() -> Iterator[list[str]]:
    for cell in (20, 10):
        cells = {"width": 1200 // cell, "height": 800 // cell, "cell_size": cell}
        flags = [part for k, v in cells.items() for part in ("--set", f"environment.{k}={v}")]
        rows = rows_of(ROOT / "scenarios/examples/ground_in_the_loop.toml", "--trials", 200, *flags)
        for case, missions in rows.groupby("case"):
            means = missions.groupby("mission.mode").mean(numeric_only=True)
            gain = means.loc["onboard"] / means.loc["ground"]
            yield [
                f"{case}, {cell} m",
                f"{gain.delivered_samples:.3f}×",
                f"{gain.delivered_map_rmse:.3f}×",
            ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table(["mode", "generator", "sun"], power_rows(Path(folder)))
        print_table(["CPU time", "1,000 sols against 100"], length_rows(Path(folder)))
    print_table(["on board against on Earth", "samples", "map error"], gain_rows())
