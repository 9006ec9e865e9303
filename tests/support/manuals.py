"""The code in the manuals, as the tests run it."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    """The heading and the text of each fenced block of a language in docs/<page>.md."""
    text, found = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8"), []
    for block in re.finditer(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        found.append((re.findall(r"^##+ (.*)", text[: block.start()], re.MULTILINE)[-1], block[1]))
    return found


def commands(page):
    """The arguments of each shell command. Every one must start with `lineagraph`, and quotes may span lines."""
    found = []
    for _, script in blocks(page, "sh"):
        for command in re.split(r"\n(?=lineagraph )", script.replace("\\\n", "")):
            program, *arguments = shlex.split(command, comments=True)
            assert program == "lineagraph", command
            found.append(arguments)
    return found
