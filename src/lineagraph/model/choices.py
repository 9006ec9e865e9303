"""Option values that the command line and the workflows share."""

from typing import Literal

OutputFormat = Literal["table", "csv", "json"]
BranchValue = Literal["cycle", "birth", "signal"]
