"""The Java processes of one Neo4j folder: how they are started, recognized and ended."""

import os
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from fieldrank.graphdb import distribution
from fieldrank.graphdb.errors import with_advice
from fieldrank.graphdb.java import java

_JAVA_OPTIONS = [
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
    "-Dfile.encoding=UTF-8",
    "-XX:+ExitOnOutOfMemoryError",
    # Loads and rankings need throughput, not short pauses. Java refuses to start with two collectors.
    *("-XX:-UseG1GC", "-XX:-UseSerialGC", "-XX:+UseParallelGC"),
    # The jars match their checksums, and verifying their classes again slows every start.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    # A third of a new server's CPU time goes to Java's compiler. Less inlining halves that.
    *("-XX:MaxInlineLevel=5", "-XX:InlineSmallCode=800", "-XX:FreqInlineSize=120"),
    *["-XX:+UseTransparentHugePages"] * (sys.platform == "linux"),
]


@dataclass(frozen=True)
class Processes:
    """Keeps no process id: a process is ours if this user runs it and its command line names this folder."""

    role: Literal["server", "tool"]
    folder: Path
    cache: Path

    def command(self, heap: str) -> list[str]:
        """All of the command line before the main class. Installs Java and the jars as far as needed."""
        jars = distribution.install(self.cache)
        class_path = os.pathsep.join([str(jars / "lib/*"), str(jars / "web")])
        return [str(java(self.cache)), self._mark, f"-Xmx{heap}", *_JAVA_OPTIONS, "-cp", class_path]

    def running(self) -> list[psutil.Process]:
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                command = process.cmdline()
                if command[1:2] == [self._mark] and "-cp" in command and process.uids().real == os.getuid():
                    found.append(process)
        return found

    def end(self, patience: float = 0) -> bool:
        """Asks each to end, and kills it after `patience` seconds. Returns whether any was running."""
        running = self.running()
        for process in running:
            deadline = time.monotonic() + patience
            with suppress(psutil.NoSuchProcess):
                process.terminate()
                while is_alive(process):
                    if time.monotonic() > deadline:
                        process.kill()
                    time.sleep(0.05)
        return bool(running)

    @property
    def _mark(self) -> str:
        return f"-Dfieldrank.{self.role}={self.folder}"


def is_alive(process: psutil.Process) -> bool:
    # A Java process shows as a zombie while its last threads still hold the store's lock.
    return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)


def environment() -> dict[str, str]:
    """Without the variables that would point Neo4j at another installation, and with UTF-8 paths."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    return kept | {"LC_ALL": "C.UTF-8"}


def cause(output: str) -> str:
    """The line of a Java log that best names what went wrong."""
    # An echo of the options would look like a lack of memory.
    lines = [
        line.strip()
        for line in output.splitlines()
        if line.strip() and not line.startswith("\t") and "ExitOnOutOfMemoryError" not in line
    ]
    for sign in ("No space left", "OutOfMemory", "Caused by", "Exception", "ERROR", "rror"):
        if named := [line for line in lines if sign in line]:
            return with_advice(named[-1][:600], named[-1])
    return lines[-1][:600] if lines else "it gave no reason"
