"""The same expeditions in Sortie and SimPy, per CPU second."""

import csv
import io
import math
import random
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.benchmarks.peers.expedition_peer import Mission, simpy_expedition
from tests.benchmarks.timing import cpu_seconds, in_turns, print_table, run_seconds, sortie

SOL = 88_775.244
WIDTH = 100
SPEEDS = {"basalt": 0.02, "sand": 0.008, "clay": 0.016}


@dataclass(frozen=True)
class Fleet:
    """Rovers that each sweep their own strip of a recorded map, under one pass every half sol."""

    rovers: int = 4
    mode: str = "onboard"
    cell_metres: float = 10
    sample_seconds: float = 1800
    bandwidth: float = 250_000
    rows_each: int = 40

    def mission(self) -> Mission:
        draw = random.Random(1)
        rows = range(self.rovers * self.rows_each)
        patches = [draw.choices(range(3), [6, 3, 1], k=WIDTH // 5) for _ in rows]
        labels = [[patches[y // 5][x // 5] for x in range(WIDTH)] for y in rows]
        sweep = [
            (WIDTH - 1 - x if y % 2 else x, y) for y in range(self.rows_each) for x in range(WIDTH)
        ]
        return Mission(
            cells=[[(k, draw.random() < (0.05, 0.3, 0.7)[k]) for k in row] for row in labels],
            routes=[[(x, y + i * self.rows_each) for x, y in sweep] for i in range(self.rovers)],
            crossing=[self.cell_metres / speed for speed in SPEEDS.values()],
            deadline=30 * SOL,
            decision=30,
            sample=self.sample_seconds,
            sample_bytes=1_000_003,
            bandwidth=self.bandwidth,
            light=840,
            period=SOL / 2,
            pass_start=14_400,
            pass_length=480,
            planning=28_800,
            request_bytes=200_003,
            mode=self.mode,
        )

    def write(self, m: Mission, folder: Path) -> Path:
        """The same mission as a scenario."""
        names = list(SPEEDS)
        cells = (
            f"{x},{y},{names[k]},{outcome:d}\n"
            for y, row in enumerate(m.cells)
            for x, (k, outcome) in enumerate(row)
        )
        (folder / "map.csv").write_text("x,y,class,outcome\n" + "".join(cells))
        speeds = ", ".join(f"{name} = {speed}" for name, speed in SPEEDS.items())
        corners = [[list(at) for at in route if at[0] in (0, WIDTH - 1)] for route in m.routes]
        (folder / "study.toml").write_text(f"""
            [mission]
            time_budget = {m.deadline}
            sample_cost = {m.sample}
            sample_bytes = {m.sample_bytes}
            mode = "{m.mode}"
            [environment]
            type = "terrain"
            file = "map.csv"
            cell_size = {self.cell_metres}
            [rovers]
            count = {self.rovers}
            waypoints = {corners}
            speed = 1
            class_speed = {{ {speeds} }}
            decision_work = {m.decision}
            processor_speed = 1
            [relay]
            bandwidth = {m.bandwidth}
            light_time = {m.light}
            period = {m.period}
            passes = [{{ start = {m.pass_start}, duration = {m.pass_length} }}]
            [ground]
            planning_delay = {m.planning}
            request_bytes = {m.request_bytes}
            [policies.foraging]
            """)
        return folder / "study.toml"


def against_simpy(name: str, fleet: Fleet, trials: int) -> list[str]:
    mission = fleet.mission()
    with tempfile.TemporaryDirectory() as folder:
        scenario, out = fleet.write(mission, Path(folder)), Path(folder, "out")
        sortie("run", scenario, "--out", out, "--no-report", "--trials", 1)
        row = next(csv.DictReader(io.StringIO(sortie("export", out))))
        seconds, peer_seconds = in_turns(
            lambda: run_seconds(scenario, "--trials", trials, "--threads", 1, repeats=1) / trials,
            lambda: cpu_seconds(lambda: [simpy_expedition(mission) for _ in range(20)], 1) / 20,
        )
    for metric, value in simpy_expedition(mission).items():
        if not math.isclose(value, float(row[metric]), rel_tol=1e-6):
            raise RuntimeError(f"{name}: {metric} is {row[metric]}, but {value} in SimPy")
    return [
        name,
        f"{int(row['encounters']):,}",
        f"{int(row['delivered_samples']):,}",
        f"{seconds * 1e3:.2f}",
        f"{peer_seconds * 1e3:.2f}",
        f"{peer_seconds / seconds:.1f}×",
    ]


def main() -> None:
    studies = [
        ("onboard", Fleet(), 200),
        ("onboard, 50 m cells, 6 h samples", Fleet(cell_metres=50, sample_seconds=21_600), 400),
        ("onboard, 2 m cells", Fleet(cell_metres=2, rows_each=100), 200),
        ("shared", Fleet(mode="shared"), 200),
        ("ground", Fleet(mode="ground"), 400),
    ]
    print_table(
        ["4 rovers, 30 sols", "decisions", "delivered", "Sortie, ms", "SimPy, ms", "vs SimPy"],
        (against_simpy(*study) for study in studies),
    )
