"""Routing, scoring and planning against the SciPy peers. It needs SORTIE_DATA_DIR."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks import fields
from tests.benchmarks.peers import field_peer, route_peer
from tests.benchmarks.timing import SORTIE, cost_of, cpu_seconds, print_table, run_seconds

SPEEDS = [list(band) for band in route_peer.MARS_2020]
START = (700, 100)  # Row and column, on St Helens.
BASELINES = ["lawnmower", "random-sites", "max-variance", "variance-rate"]

ROUTER = """
import sortie

@sortie.policy("router")
class Router(sortie.RoverPolicy):
    def act(self, view):
        self.briefing.router.times_from(view.position)
        return sortie.Stop()
"""


def helens(data: Path, policy: str, cost: str = "1h") -> str:
    file = data / "maps/helens_10m.tif"
    return f"""
        mission.time_budget = "30sol"
        instruments.probe = {{ reads = "height", cost = "{cost}", noise = 5 }}
        rovers.slope_speed = {SPEEDS}
        rovers.start = [[{557820 + 10 * START[1]}, {5121980 - 10 * START[0]}]]
        [environment]
        type = "terrain"
        elevation = "{file}"
        elevation_unit = "ft"
        layers.height.file = "{file}"
        [policies.{policy}]
        """


def route_seconds(data: Path, folder: Path) -> float:
    """Slopes, closed ground and a search of the whole map, as a policy in Python asks for them.
    Each sweep point does all of that anew."""
    (folder / "router.py").write_text(ROUTER)

    def run(points: int) -> None:
        sweep = f"[sweep]\nseed = {list(range(points))}\n"
        (folder / "route.toml").write_text("trials = 1\n" + helens(data, "router") + sweep)
        command = [sys.executable, "-m", "sortie", "run", "route.toml", "--plugin=router.py"]
        with tempfile.TemporaryDirectory() as out:
            subprocess.run(
                [*command, "--no-report", "--threads=1", f"--out={out}"],
                cwd=folder,
                env=os.environ | {"PYTHONPATH": str(SORTIE.with_name("python"))},
                capture_output=True,
                check=True,
            )

    return (cpu_seconds(partial(run, 11)) - cpu_seconds(partial(run, 1))) / 10


def windows_study(data: Path, folder: Path, policies: list[str], extra: str = "") -> Path:
    text = fields.scenario(20, 0.1, policies, "rovers.speed = 300\nenvironment.bin = 5\n")
    text = "environment.random_window = [300, 300]\n" + text + extra
    (folder / "study.toml").write_text(text.replace("0.npy", str(data / "fields/N17E073.npy")))
    return folder / "study.toml"


def peer_study(field: fields.Array, trials: int, plans_once: bool) -> None:
    """The peer's own script plans every mission anew, though only one policy needs that."""
    random = np.random.default_rng(1)
    routes = {}
    for trial in range(trials):
        truth = field_peer.window(np.random.default_rng(trial), field)[0]
        for policy in fields.PEER_POLICIES:
            if trial == 0 or not plans_once or policy is field_peer.random_waypoints:
                routes[policy] = policy(20, 0.1, random)
            field_peer.rmse(routes[policy], truth, random)


def peer_rows(data: Path, folder: Path, search: float) -> Iterator[tuple[str, float, float]]:
    yield "routing over 1.4 million cells", route_seconds(data, folder), search

    field = np.load(data / "fields/N17E073.npy")
    route = field_peer.lawnmower(20, 0.1)
    truth = field_peer.window(np.random.default_rng(0), field)[0]
    sites = [[5 * int(cell % 60), 5 * int(cell // 60)] for cell in route]
    study = windows_study(data, folder, ["visit"], f"sites = {sites}\n")
    noise = np.random.default_rng(0)
    scoring = cpu_seconds(lambda: [field_peer.rmse(route, truth, noise) for _ in range(100)]) / 100
    yield f"scoring {len(route)} readings", run_seconds(study, "--trials", 1000) / 1000, scoring

    study = windows_study(data, folder, BASELINES)
    for trials, plans_once in ((10, False), (50, True), (500, True)):
        work = f"four baselines, {trials} trials" + ", the peer planning once" * plans_once
        peer = cpu_seconds(partial(peer_study, field, trials, plans_once), repeats=1)
        yield work, run_seconds(study, "--trials", trials, repeats=1), peer


def growth_row(data: Path, folder: Path, policy: str) -> list[str]:
    """Ten times the time, on a map of 360 × 360 cells, where driving costs little."""
    seconds = []
    for budget in (320, 3060):
        text = fields.scenario(budget, 1, [policy], "rovers.speed = 360\n")
        (folder / "long.toml").write_text(text.replace("0.npy", str(data / "fields/N47W124.npy")))
        seconds.append(run_seconds(folder / "long.toml", "--trials", 1))
    return [policy, *(f"{each:.2f}" for each in seconds), f"{seconds[1] / seconds[0]:.1f}×"]


def main() -> None:
    if (data := fields.data_folder()) is None:
        return
    heights = fields.elevation_of(data / "maps/helens_10m.tif", fields.FEET)
    search = cpu_seconds(lambda: route_peer.fastest(heights, START, (10, 10)))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print_table(
            ["mapping work", "Sortie, ms", "SciPy peer, ms", "vs peer"],
            (
                [work, f"{own * 1e3:,.1f}", f"{peer * 1e3:,.1f}", f"{peer / own:.1f}×"]
                for work, own, peer in peer_rows(data, folder, search)
            ),
        )
        rows = []
        for cost in ("4h", "1h", "10min"):
            (folder / "helens.toml").write_text("trials = 1\n" + helens(data, "tour-planner", cost))
            seconds, megabytes = cost_of(
                "run", folder / "helens.toml", "--no-report", "--out", folder / cost
            )
            rows.append([cost, f"{seconds:.2f}", f"{seconds / search:.1f}", f"{megabytes:.0f}"])
        print_table(["a reading on St Helens takes", "CPU s", "SciPy searches", "MB"], rows)
        print_table(
            ["policy", "CPU s, about 300 readings", "about 3,000", "growth"],
            (growth_row(data, folder, policy) for policy in [*BASELINES, "tour-planner"]),
        )
