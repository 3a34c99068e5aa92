"""CAtNIPP's benchmark (Cao, Wang, Vashisth, Fan and Sartoretti, CoRL 2022).

Drive from (0, 0) to (1, 1) on a path shorter than the budget, with a reading after each 0.2 of it.
Run it with `python3 catnipp.py`.
"""

import numpy as np
from scipy.spatial.distance import cdist

import sortie

# For each budget, the lawnmower's rows and its margins in x and y.
LAWNMOWERS = {6: (5, 0.02, 0.06), 8: (7, 0.02, 0.04), 10: (8, 0, 0.04), 12: (11, 0.02, 0)}


@sortie.environment("bumps", source="Cao et al., CoRL 2022")
class Bumps(sortie.MapEnvironment):
    """From 8 to 12 Gaussian bumps on the unit square. Trials 0 to 29 are the benchmark's fields."""

    def draw(self, trial: int, random: np.random.Generator) -> sortie.Map:
        seeded = np.random.RandomState((101 + 100 * trial) % 2**32)
        draws = seeded.rand(seeded.randint(8, 13), 4)
        centres, variances = draws[:, :2], np.sqrt(5e-5 + 1.5e-4 * draws[:, 2:])

        def height(x: np.ndarray, y: np.ndarray) -> np.ndarray:
            offsets = np.c_[x, y][:, None] - centres
            return np.exp(-0.5 * (offsets**2 / variances).sum(2)) @ (1 / variances.prod(1))

        top = height(*np.indices((30, 30)).reshape(2, -1) / 29).max()
        return sortie.Map((30, 30), {"interest": lambda x, y: height(x, y) / top}, cell_size=1 / 29)


def correlation(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    apart = np.sqrt(3) * cdist(one, other) / 0.45
    return (1 + apart) * np.exp(-apart)


@sortie.metric("trace", world="expedition", better="lower")
def trace(record: sortie.ExpeditionRecord) -> float:
    """The variance that is left, summed over the sites that may be of interest."""
    read = np.c_[record.readings.x, record.readings.y]
    towards = correlation(read, record.sites)
    weights = np.linalg.solve(correlation(read, read) + 1e-10 * np.eye(len(read)), towards)
    variance = np.maximum(1 - (weights * towards).sum(0), 0)
    return variance[record.readings.value @ weights + np.sqrt(variance) >= 0.4].sum()


def case(budget: int) -> dict[str, object]:
    rows, x, y = LAWNMOWERS[budget]
    turns = np.c_[np.resize([x, 1 - x, 1 - x, x], 2 * rows), np.linspace(y, 1 - y, rows).repeat(2)]
    return {"mission.time_budget": budget - 1e-5, "policies.lawnmower.sites": turns}


STUDY = {
    "title": "CAtNIPP's benchmark",
    "trials": 30,
    "environment": {"type": "bumps"},
    "rovers": {"speed": 1, "start": [[0, 0]], "finish": [1, 1]},
    # A reading that would fall just on the finish is not taken.
    "instruments": {"sensor": {"reads": "interest", "every": 0.2 + 1e-8}},
    "policies": {"lawnmower": {"type": "visit"}, "tour-planner": {}},
    "cases": {f"budget {budget}": case(budget) for budget in LAWNMOWERS},
    "analysis": {"metric": "trace"},
}

if __name__ == "__main__":
    missions = sortie.run(STUDY, keep=False).missions
    print(missions.pivot_table("trace", "policy", "case", sort=False).round(2))
