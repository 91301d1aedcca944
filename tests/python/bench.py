"""Measures the Python package: `make bench-python`. The baseline needs Box2D.

ARGS names the parts to run. `fresh`, `threads` and `memory` are slow, and run only when named.
"""

import resource
import sys
import threading
import time

import gymnasium
import numpy as np

import syrtis

SECONDS = 2.0
WORLDS = 512
TARGETS = {"Lander": 60, "Platformer": 60, "Rover": 15, "Rally": 8}


def random_actions(env, count):
    """Drawn ahead for the baseline too, since sampling a space costs more than a step."""
    env.action_space.seed(1)
    return [env.action_space.sample() for _ in range(count)]


def single_rate(name):
    env = gymnasium.make(name)
    actions = random_actions(env, 5000)
    start, steps = time.process_time(), 0
    env.reset(seed=1)
    while time.process_time() - start < SECONDS:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        steps += len(actions)
    return steps / (time.process_time() - start)


def vector(game, **options):
    envs = gymnasium.make_vec(f"syrtis/{game}-v0", WORLDS, **options)
    return envs, random_actions(envs, 251)


def run(envs, actions, rounds=1):
    for _ in range(rounds):
        for action in actions:
            envs.step(action)
    return rounds * len(actions) * WORLDS


def vector_rate(game, **options):
    """Autoresets count. The first reset, which makes a map for each world, is given apart."""
    envs, actions = vector(game, **options)
    before = time.process_time()
    envs.reset(seed=1)
    start, steps = time.process_time(), 0
    print(f"({game}: the first reset takes {start - before:.2f} s)")
    while time.process_time() - start < SECONDS:
        steps += run(envs, actions)
    return steps / (time.process_time() - start)


def thread_rate(game, count, rounds):
    jobs = [vector(game) for _ in range(count)]
    for envs, _ in jobs:
        envs.reset(seed=1)
    threads = [threading.Thread(target=run, args=(*job, rounds)) for job in jobs]
    start = time.perf_counter()
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return count / (time.perf_counter() - start)


def speeds():
    baseline = single_rate("LunarLander-v3")
    print(f"{'LunarLander-v3':34}{baseline:11,.0f} steps a CPU second")
    rows = [(f"{game}, {WORLDS} at once", vector_rate(game), TARGETS[game]) for game in TARGETS]
    rows.append(("One lander", single_rate("syrtis/Lander-v0"), 3))
    for name, rate, target in rows:
        print(f"{name:34}{rate:11,.0f}  {rate / baseline:5.1f} times; target {target}")


def microseconds(call, *arguments):
    start = time.process_time()
    for _ in range(1000):
        call(*arguments)
    return (time.process_time() - start) * 1000


def snapshots():
    for count in (WORLDS, 10 * WORLDS):
        batch = syrtis.Batch("rally", count)
        batch.reset(1)
        taking = microseconds(batch.snapshot)
        restoring = microseconds(batch.restore, batch.snapshot())
        print(f"One of {count} rallies: snapshot {taking:.1f} us, restore {restoring:.1f} us")


def fresh():
    for game in TARGETS:
        print(f"{game + ', never reusing a map':34}{vector_rate(game, reuse_maps=False):11,.0f}")


def threads():
    for game, rounds in (("Lander", 12), ("Rally", 4)):
        rates = [[thread_rate(game, count, rounds) for count in (1, 2)] for _ in range(3)]
        one, two = np.max(rates, axis=0)
        print(f"{game}, two threads against one: {two / one:.2f}; target 1.8")


def resident_mb():
    with open("/proc/self/statm") as statm:
        return int(statm.read().split()[1]) * resource.getpagesize() / 2**20


def memory():
    for game in ("Lander", "Platformer"):
        envs, actions = vector(game)
        envs.reset(seed=1)
        steps, sizes = 0, []
        for goal in (10e6, 50e6, 100e6):
            while steps < goal:
                steps += run(envs, actions)
            sizes.append(f"{resident_mb():.1f}")
        print(f"{game}: {', '.join(sizes)} MB after 10, 50 and 100 million steps")


PARTS = {part.__name__: part for part in (speeds, snapshots, fresh, threads, memory)}
for name in sys.argv[1:] or ["speeds", "snapshots"]:
    PARTS[name]()
