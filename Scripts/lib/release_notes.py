"""Usage: release_notes.py <CHANGELOG.md

Prints what is new in the changelog's first release, as plain text that is escaped for a value in RAUC's manifest.
"""

import re
import sys

MAX_BYTE_COUNT = 4000


def extract_lines(changelog: str) -> list[str]:
    """Returns the paragraphs, headings and list items, without the upgrade steps, tables and Markdown syntax."""
    release = "".join(re.split(r"(?m)^## .*\n", changelog)[1:2])
    release = re.sub(r"(?ms)^### Upgrading.*?(?=^### |\Z)", "", release)
    release = re.sub(r"(?m)^\|.*\n", "", release)
    release = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", release)
    release = re.sub(r"(?m)^#+ |\*\*|`", "", release)
    return [" ".join(item.split()) for item in re.split(r"\n(?=\n|- )", release) if item.strip()]


def main() -> None:
    lines = extract_lines(sys.stdin.read())
    while len("\n".join(lines).encode()) > MAX_BYTE_COUNT:
        lines.pop()
    print("\\n".join(line.replace("\\", "\\\\") for line in lines))


if __name__ == "__main__":
    main()
