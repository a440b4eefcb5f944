"""The Neo4j server that Fieldrank manages in a home folder."""

import json
import logging
import os
import secrets
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from graphdb import browser, configuration, distribution
from graphdb.address import Address
from graphdb.configuration import HOST, Ports
from graphdb.errors import DatabaseError, with_advice
from graphdb.java import java

log = logging.getLogger(__name__)

START_SECONDS = 900
STOP_SECONDS = 300
LEAST_FREE_BYTES = 50_000_000
_JAVA_OPTIONS = [
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
    "-Dfile.encoding=UTF-8",
    "-XX:+ExitOnOutOfMemoryError",
    # The jars match their checksums, and verifying their classes again slows every start.
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
]


class LocalServer:
    """Keeps no process id: a process is ours if this user runs it and its command line names this folder."""

    def __init__(self, home: Path, cache: Path, heap: str | None = None) -> None:
        self.folder = home / "neo4j"
        self.cache = cache
        self.heap = heap
        self.log_file = self.folder / "logs/neo4j.log"
        self.while_starting: Callable[[], object] = lambda: None
        """Work that can be done in the seconds that Java takes to start."""
        self._data = self.folder / "data"
        self._lock = FileLock(home / "server.lock")

    @property
    def is_new(self) -> bool:
        """Whether there is no store yet."""
        return not (self._data / "databases").exists() and not (self.folder / "data.ready").exists()

    def process(self) -> psutil.Process | None:
        return next(iter(self._processes("server")), None)

    def ports(self) -> Ports | None:
        """The ports of the last start."""
        with suppress(FileNotFoundError, ValueError):
            return Ports(*json.loads((self.folder / "ports.json").read_text()))
        return None

    def start(self) -> Address:
        """Installs and starts the server as far as needed, and waits until it answers."""
        with self._exclusive():
            process = self.process()
            if not (process and self._wait_for(process)):
                self._launch()
            ports = self.ports()
            assert ports
            return Address(f"bolt://{HOST}:{ports.bolt}", configuration.USERNAME, self._password(), "neo4j")

    def stop(self) -> bool:
        """Returns whether it was running."""
        if not self.folder.exists():
            return False
        with self._exclusive():
            self._end(self._processes("tool"), patience=0)
            running = self._processes("server")
            self._end(running, patience=STOP_SECONDS)
            return bool(running)

    def import_database(self, arguments: Sequence[str]) -> None:
        """Replaces the store with what the bulk importer builds from `arguments`."""
        report = f"--report-file={self.folder / 'logs/import.report'}"
        self._replace_store(["database", "import", "full", report, *arguments, "--", "neo4j"])

    def dump_database(self, folder: Path) -> None:
        """Stops the server and writes `neo4j.dump` into `folder`."""
        with self._exclusive():
            self.stop()
            self._run_tool(["database", "dump", f"--to-path={folder}", "neo4j"], self._data)

    def load_database(self, folder: Path) -> None:
        """Replaces the store with the `neo4j.dump` in `folder`."""
        self._replace_store(["database", "load", f"--from-path={folder}", "neo4j"])

    def _replace_store(self, command: Sequence[str]) -> None:
        """Lets an offline tool build a store beside the current one, which gives way only to a whole one."""
        with self._exclusive():
            self.stop()
            self._settle_store()
            unfinished = self.folder / "data.unfinished"
            try:
                self._run_tool(command, unfinished)
                unfinished.rename(self.folder / "data.ready")
            finally:
                self._settle_store()

    def _settle_store(self) -> None:
        """Completes or undoes a replacement, wherever it was interrupted."""
        self._end(self._processes("tool"), patience=0)
        shutil.rmtree(self.folder / "data.unfinished", ignore_errors=True)
        if (ready := self.folder / "data.ready").exists():
            shutil.rmtree(self._data, ignore_errors=True)
            ready.rename(self._data)

    def _run_tool(self, command: Sequence[str], data: Path) -> None:
        settings = self.folder / "tool-conf"
        configuration.write_settings(settings, configuration.store_settings(data))
        data.mkdir(exist_ok=True)
        (self.folder / "logs").mkdir(exist_ok=True)
        with subprocess.Popen(
            [*self._java("tool", "2g"), "org.neo4j.cli.AdminTool", *command],
            cwd=self.folder,
            env=_environment() | {"NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(settings)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as tool:
            try:
                said = self._output_of(tool)
            finally:
                tool.kill()
        (self.folder / "logs/tool.log").write_text(said, encoding="utf-8")
        if tool.returncode:
            raise DatabaseError(f"Neo4j's `{' '.join(command[:2])}` failed: {_cause(said)}")

    def _output_of(self, tool: "subprocess.Popen[str]") -> str:
        """Watches the disk meanwhile, because the importer spins for ever on a full one."""
        while True:
            self._require_room()
            with suppress(subprocess.TimeoutExpired):
                return tool.communicate(timeout=1)[0]

    def _require_room(self) -> None:
        if shutil.disk_usage(self.folder).free < LEAST_FREE_BYTES:
            raise DatabaseError(f"The disk that holds {self.folder} is full. Free some space, and try again.")

    def _launch(self) -> None:
        command = self._java("server", self.heap or configuration.default_heap())
        self._require_room()
        log.info("Starting Neo4j ...")
        self._settle_store()
        configuration.write_initial_password(self._data, self._password())
        (self.folder / "plugins").unlink(missing_ok=True)
        (self.folder / "plugins").symlink_to(distribution.location(self.cache) / "plugins")
        browser.write_guide(distribution.location(self.cache) / "web", self.folder, {})
        folders = [f"--home-dir={self.folder}", f"--config-dir={self.folder / 'conf'}"]
        console = self.folder / "logs/console.log"
        console.parent.mkdir(exist_ok=True)
        # Another program may take a port between its choice here and its use by the server.
        for _ in range(3):
            ports = configuration.free_ports(self.ports())
            (self.folder / "ports.json").write_text(json.dumps(ports))
            settings = configuration.store_settings(self._data) | configuration.server_settings(
                ports, self.folder
            )
            configuration.write_settings(self.folder / "conf", settings)
            self.log_file.unlink(missing_ok=True)
            with console.open("wb") as output:
                process = psutil.Popen(
                    [*command, "org.neo4j.server.CommunityEntryPoint", *folders],
                    cwd=self.folder,
                    env=_environment(),
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    start_new_session=True,
                )
            self.while_starting()
            if self._wait_for(process):
                log.info("Neo4j keeps running after this command. Stop it with `fieldrank db stop`.")
                return
            said = "".join(
                file.read_text(errors="replace") for file in (self.log_file, console) if file.exists()
            )
            if "already in use" not in said:
                break
        raise DatabaseError(f"Neo4j did not start: {_cause(said)}\nIts logs are in {console.parent}.")

    def _wait_for(self, process: psutil.Process) -> bool:
        """Waits until that very process listens on both ports, so that no stranger is sent the password."""
        deadline = time.monotonic() + START_SECONDS
        with suppress(psutil.NoSuchProcess):
            while _is_alive(process):
                sockets = process.net_connections("tcp")
                listening = {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN}
                if (ports := self.ports()) and listening.issuperset(ports):
                    return True
                if time.monotonic() > deadline:
                    raise DatabaseError(
                        f"Neo4j does not answer. See {self.log_file}, or `fieldrank db stop`."
                    )
                time.sleep(0.1)
        return False

    def _java(self, role: str, heap: str) -> list[str]:
        jars = distribution.install(self.cache)
        class_path = os.pathsep.join([str(jars / "lib/*"), str(jars / "web")])
        return [str(java(self.cache)), self._mark(role), f"-Xmx{heap}", *_JAVA_OPTIONS, "-cp", class_path]

    def _mark(self, role: str) -> str:
        return f"-Dfieldrank.{role}={self.folder}"

    def _processes(self, role: str) -> list[psutil.Process]:
        mark, found = self._mark(role), []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                command = process.cmdline()
                if command[1:2] == [mark] and "-cp" in command and process.uids().real == os.getuid():
                    found.append(process)
        return found

    @staticmethod
    def _end(processes: Sequence[psutil.Process], patience: float) -> None:
        for process in processes:
            deadline = time.monotonic() + patience
            with suppress(psutil.NoSuchProcess):
                process.terminate()
                while _is_alive(process):
                    if time.monotonic() > deadline:
                        process.kill()
                    time.sleep(0.05)

    def _password(self) -> str:
        return (self.folder / "password").read_text().strip()

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        """One command at a time starts, stops or replaces the server. The first makes its folder."""
        try:
            self._lock.acquire(timeout=1)
        except Timeout:
            log.info("Waiting for another command, which is starting, stopping or filling the database ...")
            self._lock.acquire()
        try:
            if not self.folder.exists():
                self._create_folder()
            if not (self.folder / "password").exists():
                raise DatabaseError(
                    f"{self.folder} is not Fieldrank's, so it is left alone. Use another --home."
                )
            yield
        finally:
            self._lock.release()

    def _create_folder(self) -> None:
        unfinished = self.folder.with_name(".fieldrank-unfinished")
        unfinished.mkdir(mode=0o700, exist_ok=True)
        (unfinished / "password").touch(mode=0o600)
        (unfinished / "password").write_text(secrets.token_hex(16))
        unfinished.rename(self.folder)


def _is_alive(process: psutil.Process) -> bool:
    # A Java process shows as a zombie while its last threads still hold the store's lock.
    return process.is_running() and (process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1)


def _environment() -> dict[str, str]:
    """Without the variables that would point Neo4j at another installation, and with UTF-8 paths."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    return kept | {"LC_ALL": "C.UTF-8"}


def _cause(output: str) -> str:
    """The line of a Java log that best names what went wrong."""
    lines = [line.strip() for line in output.splitlines() if line.strip() and not line.startswith("\t")]
    for sign in ("No space left", "OutOfMemory", "Caused by", "Exception", "ERROR", "rror"):
        if named := [line for line in lines if sign in line]:
            return with_advice(named[-1][:600], named[-1])
    return lines[-1][:600] if lines else "it gave no reason"
