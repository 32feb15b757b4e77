import TactusCore

extension CommandTable {
    /// The manual page, in roff.
    package var manPage: String {
        var lines = [
            ".TH \(program.uppercased()) 1 \"\" \"\(program) \(CurrentProcess.version)\"",
            ".SH NAME", "\(program) \\- \(roff(summary))",
            ".SH SYNOPSIS", ".B \(program)", ".I COMMAND", ".RI [ OPTIONS ]",
        ]
        for group in groups {
            lines.append(".SH \(group.title.uppercased())")
            for command in group.commands {
                lines += [".SS \(roff(command.synopsis))", roff(command.summary + ".")]
                lines += command.details.split(separator: "\n").map { roff(String($0)) }
                lines += command.options.flatMap { [".TP", "\\fB\(roff($0.synopsis))\\fR", roff($0.help)] }
                lines += [".PP", ".EX"] + command.examples.map { roff("\(program) \($0)") } + [".EE"]
            }
        }
        return (lines + [".SH EXIT STATUS", Self.exitStatuses]).joined(separator: "\n")
    }

    /// The tables of docs/commands.md.
    package var markdown: String {
        func cell(_ text: String) -> String { text.replacing("|", with: "\\|").replacing("\n", with: " ") }
        let tables = groups.map { group in
            let rows = group.commands.map { command in
                let options = command.options.map { "`\(cell($0.synopsis))`" }.joined(separator: " ")
                return
                    "| `\(cell(command.synopsis))` | \(cell("\(command.summary). \(command.details)").trimmed) | \(options) |"
            }
            return (["## \(group.title)", "", "| Command | What it does | Options |", "|---|---|---|"] + rows)
                .joined(separator: "\n")
        }
        return tables.joined(separator: "\n\n")
    }

    /// The bash completion script. Where no word matches, the shell completes file names.
    package var completionScript: String {
        var offers: [String: Set<String>] = ["": ["--help", "--version"]]
        for command in commands {
            for (index, word) in command.words.enumerated() {
                offers[command.words[..<index].joined(separator: " "), default: []].insert(word)
            }
            offers[command.name, default: []].formUnion(command.options.map(\.name) + command.completions + ["--help"])
        }
        // Longest first, so that `library search` is matched before `library`.
        let cases = offers.sorted { ($0.key.count, $0.key) > ($1.key.count, $1.key) }.map { prefix, words in
            "    \(prefix.isEmpty ? "*" : "'\(prefix) '*")) offers='\(words.sorted().joined(separator: " "))' ;;"
        }
        return """
            # shellcheck shell=bash
            _\(program)() {
                local typed="${COMP_WORDS[*]:1:COMP_CWORD-1} " word=${COMP_WORDS[COMP_CWORD]} offers offer
                case $typed in
            \(cases.joined(separator: "\n"))
                esac
                COMPREPLY=()
                for offer in $offers; do
                    if [[ $offer == "$word"* && ($offer != -* || $word == -*) ]]; then COMPREPLY+=("$offer"); fi
                done
            }
            complete -o default -F _\(program) \(program)
            """
    }

    private func roff(_ text: String) -> String {
        let escaped = text.replacing("\\", with: "\\e").replacing("-", with: "\\-").replacing("…", with: "...")
        return text.first == "." || text.first == "'" ? "\\&" + escaped : escaped
    }
}
