import TactusCore

/// A program's commands, and the parser that selects one from the command line.
package struct CommandTable: Sendable {
    package let program: String
    package let summary: String
    package let groups: [CommandGroup]

    package init(program: String, summary: String, groups: [CommandGroup]) {
        self.program = program
        self.summary = summary
        self.groups = groups
    }

    package var commands: [CommandSpec] { groups.flatMap(\.commands) }

    /// Prints the version or the help, or runs the command that `words` name.
    @MainActor
    package func run(_ words: [Path]) throws {
        if words == ["--version"] { return CurrentProcess.printLine("\(program) \(CurrentProcess.version)") }
        let isHelpOption = { (word: Path) in word == "--help" || word == "-h" }
        if words.isEmpty || words.first == "help" || words.prefix(while: { $0 != "--" }).contains(where: isHelpOption) {
            return CurrentProcess.printLine(try help(about: words.drop { $0 == "help" }.filter { !isHelpOption($0) }))
        }
        let (command, invocation) = try parse(words)
        try command.run(invocation)
    }

    package func parse(_ words: [Path]) throws(TactusError) -> (CommandSpec, Invocation) {
        let words = movingLeadingOptions(in: words)
        guard let command = command(matchingPrefixOf: words) else { throw unknownCommand(words) }
        return (command, try Invocation(Array(words.dropFirst(command.words.count)), for: command, program: program))
    }

    package func help(about words: [Path]) throws(TactusError) -> String {
        guard let first = words.first?.description else { return overview }
        let family = commands.filter { $0.words.count > 1 && $0.words[0] == first }
        let command = command(matchingPrefixOf: words)
        guard command != nil || !family.isEmpty else { throw unknownCommand(words) }
        let relatives = command?.words.count ?? 1 == 1 && !family.isEmpty ? listing("Commands", family) : nil
        return [command.map(help(for:)), relatives].compactMap { $0 }.joined(separator: "\n\n")
    }

    /// Returns the command with the longest name that is a prefix of `words`.
    private func command(matchingPrefixOf words: [Path]) -> CommandSpec? {
        let texts = words.prefix(3).map(\.description)
        return commands.filter { texts.starts(with: $0.words) }.max { $0.words.count < $1.words.count }
    }

    /// Moves options from before the command's name to after it: `--socket S status` becomes `status --socket S`.
    private func movingLeadingOptions(in words: [Path]) -> [Path] {
        var rest = words[...]
        var leading: [Path] = []
        while let word = rest.first, word.description.hasPrefix("--") {
            let takesValue = commands.flatMap(\.options).contains { $0.name == word.description && $0.value != nil }
            leading += rest.prefix(takesValue ? 2 : 1)
            rest = rest.dropFirst(takesValue ? 2 : 1)
        }
        guard let length = command(matchingPrefixOf: Array(rest))?.words.count else {
            return rest.isEmpty ? words : Array(rest)
        }
        return Array(rest.prefix(length)) + leading + Array(rest.dropFirst(length))
    }

    private func unknownCommand(_ words: [Path]) -> TactusError {
        let first = words.first?.description ?? ""
        let family = commands.filter { $0.words[0] == first }
        if !family.isEmpty, words.count == 1 {
            let choices = family.map { $0.words.dropFirst().joined(separator: " ") }.joined(separator: ", ")
            return .usage("'\(first)' needs one of: \(choices).")
        }
        let input = words.prefix(family.isEmpty ? 1 : 2).map(\.description).joined(separator: " ")
        let names = family.isEmpty ? commands.map { $0.words[0] } + ["--version", "--help"] : family.map(\.name)
        let nearest = input.nearest(among: names) ?? "--help"
        return .usage("unknown command '\(input)'. Did you mean '\(nearest)'? '\(program) --help' lists them all.")
    }
}
