"""An M/M/1 queue at 90% load in SimPy: a source and a server, with a store between them."""

import random
from collections.abc import Generator

import simpy


def simpy_mean_stay(customers: int) -> float:
    clock = simpy.Environment()
    line = simpy.Store(clock)
    draw = random.Random(1).expovariate

    def source() -> Generator[simpy.Event, None, None]:
        for _ in range(customers):
            yield clock.timeout(draw(0.9))
            line.put(clock.now)

    def server() -> Generator[simpy.Event, float, float]:
        total = 0.0
        for _ in range(customers):
            since = yield line.get()
            yield clock.timeout(draw(1))
            total += clock.now - since
        return total / customers

    clock.process(source())
    return float(clock.run(clock.process(server())))
