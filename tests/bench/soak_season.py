#!/usr/bin/env python3
"""Runs a rally season of 30 teams through to its final, with resubmissions, broken and misbehaving
entries, and kills of the server and its workers. Fails if anything that was acknowledged is lost,
the server grows, or an entry sees too much.

Usage: soak_season.py SYRTIS FOLDER MINUTES   (until the deadline; the final takes a few more)
"""

import io
import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
import urllib.error
import urllib.request
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any

TEAMS = [f"team {n}" for n in range(1, 28)] + ["<b>bold</b>", "=1+1", "Équipe 火星"]
KILLS = 6
FLAT_MB = 16
FLAT_DESCRIPTORS = 40  # builds and requests that are under way hold some
LIMITS = "--memory-limit 200 --process-limit 32 --output-limit 8 --install-time 40 --trial-time 5"

# Each takes the place of the kit's `run`, and so has the kit at hand as ./kit.
MISDEEDS = {
    "crash": "exit 3",
    "silence": "exec sleep 1000",
    "memory": "exec python3 -c 'import time; x = b\"x\" * (300 << 20); time.sleep(99)'",
    "processes": "for i in $(seq 60); do sleep 99 & done; wait",
    "output": "exec yes '<script>alert(1)</script>'",
}
SOMETIMES = '[ $(($(od -An -N1 -tu1 /dev/urandom) % 8)) = 0 ] && exit 1\nexec ./kit "$@"'


def pack(files: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


class Soak:
    def __init__(self, syrtis: str, folder: Path, minutes: float) -> None:
        self.syrtis = syrtis
        self.store = folder / "soak.db"
        self.log = (folder / "server.log").open("a")
        self.random = random.Random(1)
        self.duration = minutes * 60
        self.acknowledged: dict[int, tuple[str, str]] = {}
        self.trials_seen = 0
        self.kills = 0
        self.worker_kills = 0
        self.sizes: list[tuple[int, int]] = []
        self.slowest = 0.0
        self.url = ""
        lines = self.change(*(f"--team={team}" for team in TEAMS)).splitlines()
        self.tokens = {line.split(" ", 2)[2]: line.split(" ")[1] for line in lines}
        self.server = self.start()
        with zipfile.ZipFile(io.BytesIO(self.request("kits/c.zip")[1])) as kit:
            self.kit = {name.partition("/")[2]: kit.read(name).decode() for name in kit.namelist()}

    def change(self, *options: str) -> str:
        command = [self.syrtis, "season", "--store", str(self.store), *options]
        return subprocess.check_output(command, text=True)

    def start(self) -> subprocess.Popen[bytes]:
        options = f"-p 0 -j 2 --upload-gap 2 --recording-disk 100 --bot novice {LIMITS} rally"
        offset = self.log.tell()
        command = [self.syrtis, "season", "--store", str(self.store), *options.split()]
        server = subprocess.Popen(command, stdout=self.log, stderr=self.log)
        while server.poll() is None:
            _, found, rest = Path(self.log.name).read_bytes()[offset:].partition(b"season at ")
            if found and b"\n" in rest:
                self.url = rest.split()[0].decode()
                return server
            time.sleep(0.1)
        sys.exit("the server did not start")

    def request(self, path: str, team: str = "", body: bytes | None = None) -> tuple[int, bytes]:
        headers = {"Authorization": f"Bearer {self.tokens[team]}"} if team else {}
        request = urllib.request.Request(self.url + path, body, headers)
        start = time.monotonic()
        try:
            with urllib.request.urlopen(request) as got:
                return got.status, got.read()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read()
        finally:
            self.slowest = max(self.slowest, time.monotonic() - start)

    def get(self, path: str, team: str = "") -> Any:
        status, body = self.request(path, team)
        assert status == 200, (path, status, body)
        return json.loads(body)

    def good_bot(self) -> dict[str, str]:
        source = self.kit["bot.c"].replace("SPEED 7.0", f"SPEED {self.random.uniform(1, 12):.2f}")
        source = source.replace("AHEAD 22.0", f"AHEAD {self.random.uniform(3, 40):.2f}")
        return self.kit | {"bot.c": source}

    def wrapped(self, script: str) -> bytes:
        return pack(self.good_bot() | {"kit": self.kit["run"], "run": f"#!/bin/sh\n{script}\n"})

    def entries(self) -> dict[str, bytes]:
        """By kind. Those whose kinds start with "good" must be accepted."""
        peek = f'ls {self.store} {self.store}.season && echo SAW""IT\nexec ./kit "$@"'
        return {
            "good but curious": self.wrapped(peek),
            "erratic": self.wrapped(SOMETIMES),
            "bad zip": self.random.randbytes(5000),
            "bad source": pack(self.kit | {"bot.c": "not C"}),
            "bad path": pack({"../run": "#!/bin/sh\n"}),
            "bad build": pack(self.kit | {"bin/install": "#!/bin/sh\nsleep 1000\n"}),
        } | {f"bad {name}": self.wrapped(script) for name, script in MISDEEDS.items()}

    def upload(self, team: str, kind: str, body: bytes) -> None:
        status, answer = self.request("api/submissions?name=bot.zip", team, body)
        assert status in (201, 429), answer
        if status == 201:
            self.acknowledged[json.loads(answer)["id"]] = (team, kind)

    def act(self) -> None:
        team = self.random.choice(TEAMS)
        roll = self.random.random()
        if roll < 0.4:
            self.upload(team, "good", pack(self.good_bot()))
        elif roll < 0.85:
            self.upload(team, *self.random.choice(list(self.entries().items())))
        else:
            self.request("api/challenges?rival=novice", team, b"")
        for game in self.get("api/games", team)[:1]:
            assert "link" not in game or self.request(game["link"])[0] in (200, 410)

    def kill_worker(self) -> None:
        command = ["pgrep", "-P", str(self.server.pid), "-x", "syrtis-worker"]
        workers = subprocess.run(command, capture_output=True, check=False).stdout.split()
        if workers:
            os.kill(int(self.random.choice(workers)), signal.SIGKILL)
            self.worker_kills += 1

    def measure(self) -> None:
        process = Path(f"/proc/{self.server.pid}")
        resident_kb = int((process / "status").read_text().partition("VmRSS:")[2].split()[0])
        self.sizes.append((resident_kb >> 10, len(list((process / "fd").iterdir()))))

    def kill(self) -> None:
        self.measure()
        self.trials_seen = self.get("api/season")["trials"]
        self.server.kill()
        self.server.wait()
        self.kills += 1
        self.log.seek(0, io.SEEK_END)
        self.server = self.start()
        assert self.get("api/season")["trials"] >= self.trials_seen
        for number, (team, _) in self.acknowledged.items():
            self.get(f"api/submissions/{number}", team)
        print(f"kill {self.kills}: {self.trials_seen} rated trials", flush=True)

    def play(self) -> None:
        start = time.monotonic()
        for team in TEAMS:
            self.upload(team, "good", pack(self.good_bot()))
        while (elapsed := time.monotonic() - start) < self.duration:
            self.act()
            if self.random.random() < 0.3:
                self.kill_worker()
            if elapsed > self.duration * (self.kills + 1) / KILLS:
                self.upload(self.random.choice(TEAMS), "good", pack(self.good_bot()))
                self.kill()
            time.sleep(self.random.expovariate(1 / 8))
        self.change("--until=now", f"--final-rounds={max(1, round(self.duration / 60))}")
        while not self.get("api/season")["round"]:
            time.sleep(1)
        assert self.request("api/submissions?name=bot.zip", TEAMS[0], b"late")[0] == 403
        time.sleep(self.duration / 100)
        self.kill()
        while self.get("api/season")["phase"] != "finished":
            time.sleep(1)
        print(f"finished after {(time.monotonic() - start) / 60:.1f} minutes")

    def check(self) -> None:
        verdicts: Counter[tuple[str, str]] = Counter()
        for number, (team, kind) in self.acknowledged.items():
            submission = self.get(f"api/submissions/{number}", team)
            verdict = "rejected" if submission["state"] == "rejected" else "accepted"
            verdicts[kind, verdict] += 1
            assert "SAWIT" not in submission["log"]
            assert submission["state"] in ("rejected", "playing", "replaced")
        print(*sorted(verdicts.items()), sep="\n")
        trials = Counter(row["trials"] for row in self.get("api/standings"))
        print(f"trials in the final, and how many bots had that many: {dict(trials)}")
        print(f"slowest answer: {self.slowest:.2f} s")
        print(f"workers killed: {self.worker_kills}; MB and descriptors at each kill: {self.sizes}")
        megabytes, descriptors = zip(*self.sizes, strict=True)
        assert max(megabytes) - megabytes[0] < FLAT_MB
        assert max(descriptors) - descriptors[0] < FLAT_DESCRIPTORS
        assert not any(kind.startswith("good") == (verdict == "rejected")
                       for kind, verdict in verdicts if kind != "erratic")
        assert trials.total() == len(TEAMS) + 1
        with sqlite3.connect(self.store) as store:
            assert store.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            print("trials in all:", *store.execute("SELECT count(*) FROM trials").fetchone())


def main() -> None:
    folder = Path(sys.argv[2]).resolve()
    folder.mkdir()
    soak = Soak(sys.argv[1], folder, float(sys.argv[3]))
    try:
        soak.play()
        soak.check()
    finally:
        soak.server.terminate()
    sys.exit(soak.server.wait())


if __name__ == "__main__":
    main()
