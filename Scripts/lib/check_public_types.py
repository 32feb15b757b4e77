"""Checks that the manual names every public type of the toolkit's library product. Run it in the checkout."""

import re
import sys
from pathlib import Path

# The layers that `import TactusKiosk` exposes.
LIBRARY_DIRECTORIES = (Path("Sources/Base"), Path("Sources/Toolkit"))
PUBLIC_TYPE = re.compile(
    r"^\s*(?:@\w+ )*(?:public|open) (?:final |indirect )?(?:class|struct|enum|protocol|actor|typealias) (\w+)",
    re.MULTILINE,
)
CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)


def read_documented_names() -> set[str]:
    """Returns every identifier in the manual's code spans and code blocks."""
    code = [span for page in Path("docs").glob("*.md") for span in CODE.findall(page.read_text())]
    return set(re.findall(r"\w+", " ".join(code)))


def find_undocumented_types() -> list[str]:
    """Returns an error message for each public type that the manual does not name."""
    documented_names = read_documented_names()
    return [
        f"{path}: the public type {name} is not named in docs/. Document it, or make it `package`."
        for directory in LIBRARY_DIRECTORIES
        for path in sorted(directory.rglob("*.swift"))
        for name in PUBLIC_TYPE.findall(path.read_text())
        if name not in documented_names
    ]


if __name__ == "__main__":
    sys.exit("\n".join(find_undocumented_types()) or None)
