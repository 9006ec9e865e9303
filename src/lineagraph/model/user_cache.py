"""Where lineagraph keeps what it can fetch or make again."""

from pathlib import Path

import platformdirs


def user_cache() -> Path:
    return platformdirs.user_cache_path("lineagraph")
