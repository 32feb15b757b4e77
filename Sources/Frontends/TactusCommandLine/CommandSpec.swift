/// The declaration of one command, from which its parser, `--help`, manual page and completions are generated.
package struct CommandSpec: Sendable {
    /// The words that select the command, such as `status` or `library search`.
    package let name: String
    /// The arguments as the usage line shows them, which also determines their number: `X Y`, `[PATH…]`, `X Y | ID`.
    package let arguments: String
    package let summary: String
    package let details: String
    package let options: [Option]
    /// Example command lines, without the program's name.
    package let examples: [String]
    /// Words that the shell may offer for an argument.
    package let completions: [String]
    package let run: @MainActor (Invocation) throws -> Void

    package init(
        _ name: String, _ arguments: String = "", summary: String, details: String = "", options: [Option] = [],
        examples: [String], completions: [String] = [], run: @escaping @MainActor (Invocation) throws -> Void
    ) {
        self.name = name
        self.arguments = arguments
        self.summary = summary
        self.details = details
        self.options = options
        self.examples = examples
        self.completions = completions
        self.run = run
    }

    package var words: [String] { name.split(separator: " ").map(String.init) }
    package var synopsis: String { arguments.isEmpty ? name : "\(name) \(arguments)" }

    func accepts(argumentCount count: Int) -> Bool {
        arguments.split(separator: " | ", omittingEmptySubsequences: false).contains { form in
            let words = form.split(separator: " ")
            let required = words.filter { !$0.hasPrefix("[") }.count
            return count >= required && (count <= words.count || form.contains("…"))
        }
    }
}

/// The declaration of a command-line option.
package struct Option: Sendable {
    package static let json = Option("--json", help: "Print JSON, for scripts")

    package let name: String
    package let short: String?
    /// The placeholder for the option's value in the help, or nil if the option takes no value.
    package let value: String?
    package let help: String

    package init(_ name: String, short: String? = nil, value: String? = nil, help: String) {
        self.name = name
        self.short = short
        self.value = value
        self.help = help
    }

    package var synopsis: String {
        [short.map { $0 + "," }, name, value].compactMap { $0 }.joined(separator: " ")
    }
}

/// A group of commands that the help and the manual list under one heading.
package struct CommandGroup: Sendable {
    package let title: String
    package let commands: [CommandSpec]

    package init(_ title: String, _ commands: [CommandSpec]) {
        self.title = title
        self.commands = commands
    }
}
