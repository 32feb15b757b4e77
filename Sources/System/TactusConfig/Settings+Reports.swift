import TactusCore

extension Settings {
    /// A configuration file in which every setting is explained and left at its default.
    package static var defaultFile: String {
        var lines = ["# Remove the '#' before a setting to change it, then run 'tactus config reload'."]
        for (index, row) in table.enumerated() {
            if index == 0 || table[index - 1].section != row.section { lines += ["", "[\(row.section)]"] }
            lines += ["", "# \(row.help)", "# Takes \(row.expected).", "#\(row.key) = \(row.defaultText)".trimmed]
        }
        return lines.joined(separator: "\n")
    }

    /// The Markdown table of all settings, for docs/configuration.md.
    package static var markdown: String {
        let rows = table.map { row in
            "| `\(row.name)` | \(row.defaultText.isEmpty ? "empty" : "`\(row.defaultText)`") | \(row.help) Takes \(row.expected)."
                + (row.isPerOutput ? " It is kept for each output. |" : " |")
        }
        return (["| Setting | Default | Meaning |", "|---|---|---|"] + rows).joined(separator: "\n")
    }
}
