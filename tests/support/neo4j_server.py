"""A real Neo4j on loopback, started from the jars that `make neo4j` fetches.

python -m tests.support.neo4j_server COMMAND...   runs a command with two throwaway servers for the tests
"""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import neo4j

JARS = Path(os.environ.get("LINEAGRAPH_TEST_NEO4J_JARS") or Path(__file__).parents[2] / "build" / "neo4j")
JAVA_OPTIONS = [
    *("-Xms1g", "-Xmx2g", "-Xmn600m", "-XX:+UseSerialGC"),
    # Without the optimizing compiler, Java keeps only 48 MB for compiled code, which Neo4j outgrows within minutes.
    *("-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m"),
    # These take a tenth off starting and planning. Only Linux has the huge pages.
    *("-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseTransparentHugePages", "-XX:-UsePerfData"),
    *("-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"),
]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Neo4jServer:
    def __init__(self, home, password=None):
        self.home, self.port, self.password = Path(home), free_port(), password or secrets.token_hex(12)
        self.uri = f"bolt://127.0.0.1:{self.port}"
        (self.home / "conf").mkdir(parents=True)
        settings = {
            "server.bolt.enabled": "true",
            "server.bolt.listen_address": f"127.0.0.1:{self.port}",
            "server.bolt.advertised_address": f"127.0.0.1:{self.port}",
            "server.http.enabled": "false",
            "server.https.enabled": "false",
            "server.memory.pagecache.size": "512m",
            "dbms.security.auth_enabled": "true",
            "dbms.security.auth_max_failed_attempts": "1000",
            "dbms.usage_report.enabled": "false",
            # Tests fill and empty the graph all the time, and planning each statement anew would take most of theirs.
            "dbms.cypher.min_replan_interval": "24h",
            "server.memory.query_cache.per_db_cache_num_entries": "10000",
            "internal.cypher.use_parameter_size": "false",  # or a list of each order of magnitude gets its own plan
            "db.tx_log.preallocate": "false",
            "db.transaction.monitor.check.interval": "200ms",
        }
        (self.home / "conf" / "neo4j.conf").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))

    def start(self):
        fresh = not (self.home / "data").exists()
        command = ["java", *JAVA_OPTIONS, "-cp", f"{JARS}/*"]
        command += ["org.neo4j.server.CommunityEntryPoint", f"--home-dir={self.home}", f"--config-dir={self.home}/conf"]
        with (self.home / "console.log").open("ab") as console:
            self.process = subprocess.Popen(command, stdout=console, stderr=console, cwd=self.home)
        deadline = time.monotonic() + 300
        while not self._listening():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"Neo4j did not start:\n{(self.home / 'console.log').read_text()}")
            time.sleep(0.3)
        if fresh:
            with neo4j.GraphDatabase.driver(self.uri, auth=("neo4j", "neo4j")) as driver:
                change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $password"
                driver.execute_query(change, password=self.password, database_="system")
        return self

    def _listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def kill(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *exception):
        self.kill()


if __name__ == "__main__":
    password = secrets.token_hex(12)
    with tempfile.TemporaryDirectory() as home, ExitStack() as running, ThreadPoolExecutor() as starters:
        servers = [Neo4jServer(Path(home) / name, password) for name in ("first", "second")]
        uris = " ".join(server.uri for server in starters.map(running.enter_context, servers))
        login = {"LINEAGRAPH_TEST_NEO4J": uris, "NEO4J_USERNAME": "neo4j", "NEO4J_PASSWORD": password}
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | login).returncode)
