"""Whether anything grows faster than its job: each command and policy on two sizes of input."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from tests.benchmarks.raster_benchmark import POLICIES as RASTER_POLICIES
from tests.benchmarks.timing import ROOT, cost_of, cpu_seconds, print_table, run_seconds, sortie
from tests.benchmarks.transect_quality_benchmark import POLICIES


def transect(
    policies: list[str], classes: int = 3, sites: int = 1000, changes: int = 0, points: int = 0
) -> str:
    """Missions with time to sample so many sites."""
    rates = [(k + 0.5) / classes for k in range(classes)]
    text = f"[mission]\ntime_budget = {2 * sites}\n"
    text += "" if points else "search_cost = 1\nsample_cost = 1\n"
    text += f"[environment]\ntype = 'patchy'\nsuccess = {rates}\n"
    for i in range(1, changes + 1):
        rates.reverse()
        text += f"[[environment.change]]\nat_time = {2 * sites * i / (changes + 1)}\n"
        text += f"success = {rates}\n"
    text += "".join(f"[policies.{name}]\n" for name in policies)
    if points:
        text += f"[sweep]\nmission.search_cost = {[1 + i / 100 for i in range(100)]}\n"
        text += f"mission.sample_cost = {[1 + i / 100 for i in range(points // 100)]}\n"
    return text


def policy_rows(file: Path) -> Iterator[list[str]]:
    for policy in POLICIES:
        row = [f"`{policy}`"]
        for classes, sites, changes in [
            (3, 10**4, 0),
            (3, 10**5, 0),
            (300, 10**5, 0),
            (3, 10**5, 1000),
        ]:
            file.write_text(transect([policy], classes, sites, changes))
            seconds = run_seconds(file, "--trials", 10**7 // sites, "--threads", 1, repeats=1)
            row.append(f"{seconds * 100:.0f}")
        yield row


def raster_rows(file: Path) -> Iterator[list[str]]:
    for mode, policies in RASTER_POLICIES.items():
        for policy in policies.split():
            row = [f"{mode} `{policy}`"]
            for samples, width, channels in [
                (90, 100, 9),
                (500, 100, 9),
                (20, 10, 410),
                (20, 10, 4096),
            ]:
                file.write_text(
                    f"[mission]\nmode = '{mode}'\nsample_budget = {samples}\n"
                    "quick_dwell = 1.5\nlong_dwell = 30\n[environment]\ntype = 'minerals'\n"
                    f"width = {width}\nheight = 100\nchannels = {channels}\n[policies.{policy}]\n"
                    + ("when = '1 > 0'" if policy == "rule" else "")
                )
                row.append(f"{run_seconds(file, '--trials', 1, repeats=1):.2f}")
            yield row


def command_costs(file: Path, points: int, trials: int) -> dict[str, str]:
    file.write_text(transect(["greedy", "foraging"], sites=10, points=points))
    with tempfile.TemporaryDirectory() as folder:
        out, merged = Path(folder, "out"), Path(folder, "merged")
        run = ["run", file, "--out", out, "--no-report", "--trials", trials]
        commands: dict[str, list[object]] = {
            "check": ["check", file],
            "run --no-report": [*run],
            "run, nothing to do": [*run],
            "compare": ["compare", out],
            "export": ["export", out],
            "report": ["report", out],
            "trace": ["trace", out, "--policy", "foraging"],
            "merge": ["merge", out, "--out", merged],
        }
        return {name: "{:.2f} s, {:.0f} MB".format(*cost_of(*c)) for name, c in commands.items()}


def thread_rows(file: Path) -> Iterator[list[str]]:
    def wall_seconds(scenario: Path, trials: int, threads: int) -> float:
        with tempfile.TemporaryDirectory() as out:
            flags = ["--out", out, "--no-report", "--trials", trials, "--threads", threads]
            start = time.perf_counter()
            sortie("run", scenario, *flags)
            return time.perf_counter() - start

    file.write_text(transect(["foraging", "change-aware"], sites=10**6))
    for name, scenario, trials in [
        ("transects", file, 100),
        ("rasters", ROOT / "scenarios/paper/raster_pool.toml", 10),
        ("fleets", ROOT / "scenarios/examples/relay_fleet.toml", 1000),
    ]:
        times = [[wall_seconds(scenario, trials, n) for n in (1, 2)] for _ in range(5)]
        one, two = (min(each[n] for each in times) for n in (0, 1))
        yield [name, f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}×"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "study.toml")
        sizes = ["10,000 sites", "100,000 sites", "300 classes", "1,000 changes"]
        print_table(["ns per site that the budget allows", *sizes], policy_rows(file))

        sizes = ["90 samples", "500 samples", "410 channels", "4,096 channels"]
        print_table(["CPU s of a run of one mission", *sizes], raster_rows(file))

        studies = {
            "1 million missions": (100, 5000),
            "10 million missions": (100, 50_000),
            "10,000 points": (10_000, 5),
            "100,000 points": (100_000, 5),
        }
        costs = [command_costs(file, *study) for study in studies.values()]
        print_table(
            ["command", *studies], ([f"`{name}`", *(c[name] for c in costs)] for name in costs[0])
        )

        small = ROOT / "scenarios/examples/first_study.toml"
        seconds = cpu_seconds(lambda: sortie("check", small), repeats=20)
        print(f"`check` on a small scenario: {seconds * 1e3:.1f} ms\n")
        print_table(["wall seconds", "1 thread", "2 threads", "gain"], thread_rows(file))
