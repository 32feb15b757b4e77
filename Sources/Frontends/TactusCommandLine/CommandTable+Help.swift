extension CommandTable {
    static let exitStatuses = "0 done, 1 failed, 2 wrong usage or configuration, 3 the kiosk is not running."

    /// The output of `--help` with no command.
    var overview: String {
        let head = "\(program): \(summary)\n\nUsage: \(program) COMMAND [OPTIONS]"
        let foot = """
            '\(program) COMMAND --help' gives options and examples; '\(program) --version' the version.
            Exit status: \(Self.exitStatuses)
            """
        return ([head] + groups.map { listing($0.title, $0.commands) } + [foot]).joined(separator: "\n\n")
    }

    func listing(_ title: String, _ commands: [CommandSpec]) -> String {
        section(title, Terminal.columns(commands.map { [$0.synopsis, $0.summary] }))
    }

    /// Returns the output of `--help` for `command`.
    func help(for command: CommandSpec) -> String {
        [
            "Usage: \(program) \(command.synopsis)" + (command.options.isEmpty ? "" : " [OPTIONS]"),
            command.summary + ".",
            command.details,
            section("Options", Terminal.columns(command.options.map { [$0.synopsis, $0.help] })),
            section("Examples", command.examples.map { "\(program) \($0)" }),
        ].filter { !$0.isEmpty }.joined(separator: "\n\n")
    }

    private func section(_ title: String, _ lines: [String]) -> String {
        lines.isEmpty ? "" : ([Terminal.styled(title + ":", .bold)] + lines.map { "  " + $0 }).joined(separator: "\n")
    }
}
