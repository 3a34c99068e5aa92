"""How good the rover policies' maps are, against the peer's lawnmower. It needs SORTIE_DATA_DIR.

The policies were tuned on the windows of seed 1. These are those of another.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tests.benchmarks import fields
from tests.benchmarks.peers import field_peer
from tests.benchmarks.timing import print_table

SEED = 7001
BUDGETS = [(6, 0.01), (6, 0.1), (20, 0.1), (110, 1), (320, 1)]
POLICIES = ["lawnmower", "random-sites", "max-variance", "variance-rate", "tour-planner"]


def change(log_ratios: fields.Array) -> str:
    """Of the geometric mean, with its standard error."""
    error = log_ratios.std(ddof=1) / len(log_ratios) ** 0.5
    return f"{100 * np.expm1(log_ratios.mean()):+.1f} ± {100 * error:.1f}%".replace("-", "−")


def open_ground(truths: list[fields.Array]) -> None:
    rows, gaps = [], []
    for budget, cost in BUDGETS:
        found = fields.errors(fields.scenario(budget, cost, POLICIES), truths)
        random = np.random.default_rng(SEED)
        peers = []
        for policy in fields.PEER_POLICIES:
            if policy is field_peer.random_waypoints:
                routes = [policy(budget, cost, random) for _ in truths]
            else:
                routes = [policy(budget, cost)] * len(truths)
            peers.append(fields.peer_errors(routes, truths))
        ratios = [np.log(found[policy] / peers[0]) for policy in POLICIES]
        ratios.append(np.log(found["tour-planner"] / found["variance-rate"]))
        rows.append([f"{budget}, {cost}", *map(change, ratios)])
        differences = [found[name] - peer for name, peer in zip(POLICIES, peers, strict=False)]
        scores = (each.mean() / each.std(ddof=1) * len(each) ** 0.5 for each in differences)
        gaps.append([rows[-1][0], *(f"{score:+.1f}".replace("-", "−") for score in scores)])
    print_table(["T, c", *POLICIES, "tour-planner against variance-rate"], rows)
    print_table(["T, c: standard errors above the peer's", *POLICIES[:4]], gaps)


def slope_rows(data: Path, truths: list[fields.Array]) -> Iterator[list[str]]:
    budget, cost = 12, 0.1
    policies = ["lawnmower", "variance-rate", "tour-planner"]
    serpentines = fields.all_serpentines(budget, cost)
    models = {"Gale": ("gale_dem_1m", 1, 1), "St Helens": ("helens_10m", fields.FEET, 10)}
    for name, (file, metres, cell) in models.items():
        elevation = fields.trimmed(fields.elevation_of(data / f"maps/{file}.tif", metres))
        by_terrain = []
        for number in range(6):
            slopes = fields.Slopes(elevation, cell, np.random.default_rng([SEED, number]))
            route = slopes.lawnmower(serpentines, budget, cost)
            peer = fields.peer_errors([route] * len(truths), truths)
            text = fields.scenario(budget, cost, policies, slopes.keys())
            found = fields.errors(text, truths, heights=slopes.heights)
            by_terrain.append([np.log(found[policy] / peer).mean() for policy in policies])
        yield [name, *map(change, np.transpose(by_terrain))]


def main() -> None:
    if (data := fields.data_folder()) is None:
        return
    real = fields.real_fields(data)
    open_ground(fields.windows(real, 30, SEED))
    print_table(
        ["slopes", "lawnmower", "variance-rate", "tour-planner"],
        slope_rows(data, fields.windows(real, 6, SEED)),
    )
