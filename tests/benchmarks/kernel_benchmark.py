"""The bare engine against SimPy, and what an event costs in small and large fleets."""

import csv
import io
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from tests.benchmarks.peers.queue_peer import simpy_mean_stay
from tests.benchmarks.timing import SORTIE, cpu_seconds, print_table, run_seconds, sortie


def sortie_mean_stay(customers: int) -> float:
    return float(subprocess.check_output([SORTIE.with_name("queue_benchmark"), str(customers)]))


def queue_row() -> list[str]:
    costs = []
    for mean_stay, customers in ((sortie_mean_stay, 10_000_000), (simpy_mean_stay, 200_000)):
        if abs(mean_stay(customers) - 10) > 1.5:
            raise RuntimeError(f"{mean_stay.__name__} is far from the theory's 10")
        costs.append(cpu_seconds(partial(mean_stay, customers)) / customers)
    return ["M/M/1", *(f"{cost * 1e9:.0f}" for cost in costs), f"{costs[1] / costs[0]:.0f}×"]


def staggered_fleet(rovers: int, mode: str, bandwidth: float) -> str:
    """Every class has its own speed, so that no two transfers start or end together."""
    speeds = ", ".join(f'"class {k + 1}" = {0.01 + k / 10_000}' for k in range(200))
    return f"""
        rovers = {{ count = {rovers}, speed = 1, class_speed = {{ {speeds} }} }}
        relay = {{ bandwidth = {bandwidth} }}
        ground = {{ planning_delay = 600 }}
        [mission]
        time_budget = "3sol"
        sample_cost = 1800
        sample_bytes = 1e6
        mode = "{mode}"
        [environment]
        type = "terrain"
        width = 1000
        height = 100
        cell_size = 10
        patch_size = 1
        success = {[0.5] * 200}
        [policies.always]
        """


COUNTER = """
import atexit, itertools, sortie
calls = itertools.count()
atexit.register(lambda: print(next(calls)))

@sortie.policy("counter")
class Counter(sortie.TransectPolicy):
    def decide(self, class_id, situation):
        return next(calls) >= 0

    def learn(self, class_id, success):
        next(calls)
"""


def count_events(scenario: Path) -> tuple[int, int]:
    """The decisions of trial 0, and its events: decisions, readings learnt and samples sent."""
    counter, out = scenario.with_name("counter.py"), scenario.with_name("out")
    counter.write_text(COUNTER)
    command = [sys.executable, "-m", "sortie", "run", str(scenario), "--no-report", "--trials=1"]
    command += [f"--out={out}", f"--plugin={counter}", "--set=policies.always.type=counter"]
    path = {"PYTHONPATH": str(SORTIE.with_name("python"))}
    calls = subprocess.check_output(command, env=os.environ | path, stderr=subprocess.DEVNULL)
    row = next(csv.DictReader(io.StringIO(sortie("export", out))))
    return int(row["encounters"]), int(calls.split()[-1]) + int(row["delivered_samples"])


def fleet_row(load: str, bandwidth_each: float, mode: str) -> list[str]:
    """Bandwidth grows with the fleet. Taking away a run of one trial leaves out the start-up."""
    per_event, per_decision = [], []
    for rovers, trials in ((10, 400), (1000, 4)):
        with tempfile.TemporaryDirectory() as folder:
            scenario = Path(folder, "study.toml")
            scenario.write_text(staggered_fleet(rovers, mode, bandwidth_each * rovers))
            decisions, events = count_events(scenario)
            many, one = (
                run_seconds(scenario, "--trials", n, "--threads", 1) for n in (trials + 1, 1)
            )
        per_event.append((many - one) / trials / events)
        per_decision.append((many - one) / trials / decisions)
    growths = (f"{large / small:.2g}×" for small, large in (per_event, per_decision))
    return [load, mode, *(f"{cost * 1e9:.0f}" for cost in per_event), *growths]


def main() -> None:
    print_table(["queue", "Sortie, ns a customer", "SimPy", "vs SimPy"], [queue_row()])
    loads = {"idle": 1e6, "saturated": 250}
    print_table(
        [
            "relay",
            "mode",
            "ns an event, 10 rovers",
            "1,000 rovers",
            "growth",
            "a decision's growth",
        ],
        (fleet_row(*load, m) for load in loads.items() for m in ("onboard", "shared", "ground")),
    )
