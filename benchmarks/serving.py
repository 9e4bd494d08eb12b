"""Measures `textfield3d serve`: HTTP's overhead, a steady load, and a burst. Run it on an otherwise idle machine.

python benchmarks/serving.py [--seconds 120] [--calls 40]
"""

import argparse
import hashlib
import itertools
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
from harness import measure_machine, measured
from workload import COLOURS, OBJECTS

import textfield3d

CLIENTS = 16
PROMPTS = [f"a {colour} {thing}" for colour in COLOURS for thing in OBJECTS]


def generate(client: httpx.Client, number: int) -> httpx.Response:
    return client.post("/api/generate", json={"prompt": PROMPTS[number % len(PROMPTS)], "seed": number})


def overhead(client: httpx.Client, server: psutil.Process, calls: int) -> None:
    """Each request is made both ways, and the ways take turns to go first."""
    model = textfield3d.load()
    ways = {
        "Python": (psutil.Process(), lambda n: model.generate(PROMPTS[n % len(PROMPTS)], seed=n).to_glb()),
        "HTTP": (server, lambda n: generate(client, n).content),
    }
    for _, make in ways.values():
        make(calls)
    times, processor, equal = defaultdict(list), Counter(), 0
    for number in range(calls):
        files = set()
        for name in sorted(ways, reverse=number % 2 == 1):
            process, make = ways[name]
            time.sleep(0.1)  # The other's threads spin for a while after their work.
            used, start = sum(process.cpu_times()[:2]), time.perf_counter()
            files.add(make(number))
            times[name].append(time.perf_counter() - start)
            processor[name] += sum(process.cpu_times()[:2]) - used
        equal += len(files) == 1
    for name, each in times.items():
        cores = processor[name] / sum(each)
        print(f"| Warm call by {name}, median of {calls} | {statistics.median(each):.3f} s, on {cores:.2f} cores |")
    ratio = statistics.median(over / direct for over, direct in zip(times["HTTP"], times["Python"], strict=True))
    print(f"| HTTP's overhead, median of pairs | {ratio - 1:+.1%} |")
    print(f"| The server's processor time, against Python's | {processor['HTTP'] / processor['Python'] - 1:+.1%} |")
    print(f"| Pairs with the same bytes | {equal} of {calls} |")


def steady_load(client: httpx.Client, server: psutil.Process, seconds: float) -> None:
    """Half the requests are new, and half repeat one of a few."""
    end, numbers = time.monotonic() + seconds, itertools.count()
    statuses, files, memory, checks = [], defaultdict(list), [], []

    def keep_asking() -> None:
        while time.monotonic() < end:
            number = next(numbers)
            number = number if number % 2 else number % CLIENTS
            reply = generate(client, number)
            statuses.append(reply.status_code)
            files[number].append(hashlib.sha256(reply.content).digest())

    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(keep_asking) for _ in range(CLIENTS)]
        while time.monotonic() < end:
            time.sleep(0.25)
            checks.append(client.get("/api/health").raise_for_status().elapsed.total_seconds())
            memory.append(server.memory_info().rss / 1e6)
    for one in clients:
        one.result()
    rate = len(statuses) / (time.monotonic() - end + seconds)
    repeated = [set(digests) for digests in files.values() if len(digests) > 1]
    quarters = [statistics.median(memory[len(memory) * n // 4 : len(memory) * (n + 1) // 4]) for n in range(4)]
    print(f"| {CLIENTS} clients for {seconds:g} s | {tally(statuses)}; {rate:.2f} a second |")
    print(f"| Repeated requests with the same bytes | {sum(len(one) == 1 for one in repeated)} of {len(repeated)} |")
    print(f"| Memory, median of each quarter | {', '.join(f'{one:,.0f}' for one in quarters)} MB |")
    print(f"| Memory, highest seen | {max(memory):,.0f} MB |")
    print(f"| Health check meanwhile | median {statistics.median(checks):.3f} s, slowest {max(checks):.3f} s |")


def burst(client: httpx.Client) -> None:
    size = 2 * client.get("/api/health").json()["places"]
    with ThreadPoolExecutor(size) as pool:
        replies = list(pool.map(lambda number: generate(client, number), range(size)))
    waits = sorted({int(reply.headers["Retry-After"]) for reply in replies if reply.status_code == 429})
    print(f"| {size} at once | {tally([reply.status_code for reply in replies])}; Retry-After in {waits} |")


def tally(statuses: list[int]) -> str:
    return ", ".join(f"{count} x {status}" for status, count in sorted(Counter(statuses).items()))


def report(seconds: float, calls: int) -> None:
    machine, _ = measured(measure_machine)
    print(f"{machine['threads']} threads; encoder in {machine['precision']}")
    print(f"4096 x 4096 fp32 matmul: {machine['matmul']:.2f} s; no time is scaled\n")
    print("| Measure | Result |\n|---|---|")
    command = [sys.executable, "-m", "textfield3d", "serve", "--port", "0", "--token", "benchmark"]
    start = time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[1]
            print(f"| Start, with the model warmed | {time.perf_counter() - start:.1f} s |")
            headers = {"Authorization": "Bearer benchmark"}
            with httpx.Client(base_url=address, headers=headers, timeout=600, trust_env=False) as client:
                overhead(client, server, calls)
                steady_load(client, server, seconds)
                burst(client)
        finally:
            server.terminate()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120, help="the length of the steady load")
    parser.add_argument("--calls", type=int, default=40, help="the pairs of calls that measure the overhead")
    report(**vars(parser.parse_args()))
