"""Checks the imports of every Swift target against the output of `swift package dump-package` on standard input.

SwiftPM lets a target import whatever its dependencies import, so its own check accepts an undeclared import.
"""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path

IMPORT = re.compile(r"^(?:@\w+ )*import (\w+)", re.MULTILINE)
LAYER_CASES = re.compile(r"^enum Layer: String \{\n    case (.*)$", re.MULTILINE)


@dataclass
class Target:
    directory: Path
    dependencies: set[str]


def read_targets() -> dict[str, Target]:
    return {
        target["name"]: Target(
            Path(target.get("path") or f"Tests/{target['name']}"),
            {dependency["byName"][0] for dependency in target["dependencies"]},
        )
        for target in json.load(sys.stdin)["targets"]
    }


def read_layers() -> list[str]:
    """Returns the directories of Sources from the bottom up, in the order of the manifest's `Layer`."""
    cases = LAYER_CASES.findall(Path("Package.swift").read_text(encoding="utf-8"))[0]
    return ["C", *(case.capitalize() for case in cases.split(", "))]


def find_errors(name: str, targets: dict[str, Target], layers: list[str]) -> list[str]:
    target = targets[name]
    sources = "\n".join(file.read_text(encoding="utf-8") for file in target.directory.rglob("*.swift"))
    imports = set(IMPORT.findall(sources)) & targets.keys()
    errors = [f"{name} imports {module}, which Package.swift does not list" for module in imports - target.dependencies]
    errors += [f"{name} does not import its dependency {module}" for module in target.dependencies - imports]
    root, layer, *_ = target.directory.parts
    if root == "Sources":
        for module in imports:
            imported_root, imported_layer, *_ = targets[module].directory.parts
            if imported_root != root or layers.index(imported_layer) > layers.index(layer):
                errors.append(f"{name} in {layer} imports {module} from the higher layer {imported_layer}")
    return sorted(errors)


def main() -> None:
    targets = read_targets()
    layers = read_layers()
    errors = [error for name in targets for error in find_errors(name, targets, layers)]
    if errors:
        sys.exit("\n".join(errors))


if __name__ == "__main__":
    main()
