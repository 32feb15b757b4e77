"""Prints a gettext template of the text that the given Swift and JavaScript files mark with `tr` or `translatable`.

The xgettext of Debian 12 and 13 cannot read Swift.
"""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

CALL = re.compile(r"(?<![\w.])(?<!func )(tr|translatable)\(\s*")
PLURAL = re.compile(r'\s*,\s*plural:\s*(?=")')
END_OF_ARGUMENT = re.compile(r"\s*[,)]")
CHOICE_OF_LITERALS = re.compile(r'[^(),"]*\?\s*"')
COMMENT = re.compile(r"^ *//(?! TRANSLATORS:).*", re.MULTILINE)
NOTE = re.compile(r" *// (TRANSLATORS: .*)")
UNICODE_ESCAPE = re.compile(r"\\u\{(\w+)\}")

HEADER = """\
# The text of the Tactus screens. Scripts/update-languages writes this file.
msgid ""
msgstr ""
"Project-Id-Version: Tactus\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Content-Transfer-Encoding: 8bit\\n"
"""


@dataclass
class Entry:
    plural: str | None = None
    notes: set[str] = field(default_factory=set)
    files: set[str] = field(default_factory=set)


def read_literal(source: str, at: int) -> tuple[list[str], int]:
    """The pieces between the interpolations of the literal whose quote is `at`, and where it ends."""
    pieces = [""]
    at += 1
    while source[at] != '"':
        if source.startswith("\\(", at):
            at = skip_brackets(source, at + 1)
            pieces.append("")
        else:
            length = 2 if source[at] == "\\" else 1
            pieces[-1] += source[at : at + length]
            at += length
    return [UNICODE_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), piece) for piece in pieces], at + 1


def skip_brackets(source: str, at: int) -> int:
    at += 1
    while source[at] != ")":
        if source[at] == '"':
            at = read_literal(source, at)[1]
        else:
            at = skip_brackets(source, at) if source[at] == "(" else at + 1
    return at + 1


def collect(file: Path, entries: dict[str, Entry]) -> None:
    """Adds the texts that `file` marks to `entries`, by key: the literal with %s for each interpolation."""
    source = COMMENT.sub("", file.read_text(encoding="utf-8"))
    for call in CALL.finditer(source):
        lines = source[: call.start()].split("\n")
        error_message = f"{file}:{len(lines)}: tr takes one whole literal, with %s where an argument goes"
        if CHOICE_OF_LITERALS.match(source, call.end()):
            sys.exit(error_message)
        if source[call.end()] != '"':
            continue
        pieces, end = read_literal(source, call.end())
        if not END_OF_ARGUMENT.match(source, end) or len(pieces) > 1 and call[1] == "tr":
            sys.exit(error_message)
        entry = entries.setdefault("%s".join(pieces), Entry())
        entry.files.add(file.name)
        if plural := PLURAL.match(source, end):
            entry.plural = read_literal(source, plural.end())[0][0]
        if len(lines) > 1 and (note := NOTE.match(lines[-2])):
            entry.notes.add(note[1])


def main() -> None:
    entries: dict[str, Entry] = {}
    for name in sorted(sys.argv[1:]):
        collect(Path(name), entries)
    lines = [HEADER.rstrip()]
    # In an order that no edit of the code disturbs.
    for text, entry in sorted(entries.items()):
        lines += ["", *(f"#. {note}" for note in sorted(entry.notes)), "#: " + " ".join(sorted(entry.files))]
        lines.append(f'msgid "{text}"')
        lines += [f'msgid_plural "{entry.plural}"', 'msgstr[0] ""', 'msgstr[1] ""'] if entry.plural else ['msgstr ""']
    sys.stdout.buffer.write("\n".join([*lines, ""]).encode())


if __name__ == "__main__":
    main()
