"""The Java runtime that comes with the embedded engine: its files and its options."""

import os
import re
import shlex
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from lineagraph.model.errors import StoreError

OPTIONS = (
    "-Xmx2500m",
    "-Xss8m",  # Java cuts Python's main stack down to this, and at its own 1 MB numpy.linalg crashes the process
    "-Xrs",  # without it, SIGTERM crashes the process
    "-XX:+UseSerialGC",
    "-XX:InitialRAMPercentage=4",  # a small first heap is collected again and again while the pages are read
    "-XX:NewSize=400m",
    # Most commands end before the optimizing compiler has paid for itself, so it gets only the hottest code.
    # The first compiler waits longer too, or at the start it would take a core from Python's imports.
    "-XX:Tier3InvocationThreshold=1000",
    "-XX:Tier3MinInvocationThreshold=500",
    "-XX:Tier3CompileThreshold=5000",
    "-XX:Tier4InvocationThreshold=50000",
    "-XX:Tier4MinInvocationThreshold=6000",
    "-XX:Tier4CompileThreshold=150000",
    "-XX:Tier4BackEdgeThreshold=400000",
    # With less inlining, it takes two thirds of the time.
    "-XX:MaxInlineLevel=9",
    "-XX:FreqInlineSize=200",
    "-XX:InlineSmallCode=1500",
    "-XX:LoopOptsCount=5",
    "-XX:+UseCompactObjectHeaders",
    "-XX:-UsePerfData",
    "-Xlog:disable",  # the runtime's warnings would go to stdout, into a command's table
    "-Djava.awt.headless=true",
    "--sun-misc-unsafe-memory-access=allow",  # or a server warns of its libraries
    "--enable-native-access=ALL-UNNAMED",
    "--add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED",
    "--add-opens=java.base/java.nio.channels.spi=ALL-UNNAMED",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",
    "-Darcadedb.txWalFlush=1",  # a reported commit is on disk
    "-Darcadedb.maxPageRAM=512",
    "-Darcadedb.polyglotEngineEnabled=false",
    "-Darcadedb.queryMaxHeapElementsAllowedPerOp=20000000",
    "-Darcadedb.opencypher.loadCsv.allowFileUrls=false",
    "-Darcadedb.opencypher.loadCsv.allowRemoteUrls=false",
)
OPTIONS_VARIABLE = "LINEAGRAPH_JAVA_OPTIONS"
OPTION_VARIABLES = (OPTIONS_VARIABLE, "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS")
# Any first size of the heap, or a limit under 1,000 MB.
_SMALL_HEAP = re.compile(r"-Xms|InitialHeapSize|(-Xmx|MaxHeapSize=)(\d{1,3}[mM]|\d{1,6}[kK]|\d{1,9})\b")
# Each jar is opened at every start. These are other protocols and tools, and annotations.
_UNUSED_JARS = (
    *(f"arcadedb-{name}" for name in ("console", "graphql", "mcp", "postgresw", "redisw")),
    *("error_prone", "jakarta.", "jspecify"),
)


@dataclass(frozen=True)
class Runtime:
    """`jars` end with JPype's, as the class path that JPype makes does."""

    home: Path
    jars: tuple[Path, ...]

    @classmethod
    def installed(cls) -> Self:
        """Found without importing the engine's Python package, of which nothing else is used."""
        engine, bridge = find_spec("arcadedb_embedded"), find_spec("jpype")
        if not (engine and engine.origin and bridge and bridge.origin):
            raise StoreError(
                "The embedded engine is not available on this platform. Start Neo4j, and pass --graph bolt://HOST."
            )
        folder = Path(engine.origin).resolve().parent
        jars = sorted(jar for jar in (folder / "jars").glob("*.jar") if not jar.name.startswith(_UNUSED_JARS))
        return cls(folder / "jre", (*jars, Path(bridge.origin).resolve().parents[1] / "org.jpype.jar"))

    @property
    def library(self) -> Path:
        names = {"win32": "bin/server/jvm.dll", "darwin": "lib/server/libjvm.dylib"}
        return self.home / names.get(sys.platform, "lib/server/libjvm.so")

    @property
    def class_path(self) -> str:
        return os.pathsep.join(map(str, self.jars))


def our_options() -> list[str]:
    """In a user's smaller heap, our young generation would leave no room for the class archive, which is fatal."""
    is_small = any(_SMALL_HEAP.search(os.getenv(name, "")) for name in OPTION_VARIABLES)
    return [option for option in OPTIONS if not (is_small and option.startswith("-XX:NewSize"))]


def users_options() -> list[str]:
    words = shlex.shlex(os.environ.get(OPTIONS_VARIABLE, ""), posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":  # where a backslash is part of a path
        words.escape = ""
    try:
        return list(words)
    except ValueError as error:
        raise StoreError(f"{OPTIONS_VARIABLE} cannot be read: {str(error).lower()}. Correct it, or unset it.") from None
