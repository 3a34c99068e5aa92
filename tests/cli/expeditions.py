"""Small expeditions that several tests share, and how to trace one."""

import json

from tests.flags import flags

FLEET = """
trials = 4
[mission]
time_budget = 400
sample_cost = 2
sample_bytes = 100
[environment]
type = "terrain"
width = 20
height = 12
patch_size = 3
classes = ["rock", "sand"]
success = [0.1, 0.7]
[rovers]
count = 2
speed = 1
[relay]
bandwidth = 90
light_time = 3
period = 40
passes = [{ start = 5, duration = 10 }]
[policies.foraging]
"""
ALONE = FLEET.split("[relay]")[0] + "[policies.always]\n"
STOPS = """
[stops]
classes = ["sand"]
sample_budget = 3
quick_dwell = 0.1
long_dwell = 2
point_bytes = 2
sample_bytes = 10
environment = { type = "minerals", width = 8, height = 5 }
policy = { type = "max-entropy" }
"""
ON_A_FILE = """
trials = 1
mission = { time_budget = 1000, sample_cost = 1 }
rovers = { speed = 1 }
[policies.always]
[environment]
type = "terrain"
file = "map.csv"
"""
# Cells 10 m apart, with a hole in the middle of the first row.
MAP = "x,y,class,outcome\n10,5,a,1\n30,5,b,0\n10,15,a,0\n20,15,a,1\n30,15,b,0\n"


def trace(sortie, scenario, *settings, policy="always"):
    sortie.write("traced.toml", scenario)
    done = sortie("trace", "traced.toml", "--policy", policy, "--format=jsonl", *flags(*settings))
    return [json.loads(line) for line in done.stdout.splitlines()]


def of(events, kind):
    return [event for event in events if event["event"] == kind]
