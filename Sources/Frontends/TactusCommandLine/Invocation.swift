import TactusCore

/// The parsed arguments and options of a command. Values are bytes, because any of them may be a file name.
package struct Invocation {
    package private(set) var arguments: [Path] = []
    private var values: [String: [Path]] = [:]

    package init(_ words: [Path], for command: CommandSpec, program: String) throws(TactusError) {
        let advice = "See '\(program) \(command.name) --help'."
        var rest = words[...]
        while let word = rest.popFirst() {
            if word == "--" {
                arguments += rest
                break
            }
            guard Self.isOption(word) else {
                arguments.append(word)
                continue
            }
            let parts = word.bytes.split(separator: UInt8(ascii: "="), maxSplits: 1, omittingEmptySubsequences: false)
            let name = Path(bytes: parts[0]).description
            guard let option = command.options.first(where: { $0.name == name || $0.short == name }) else {
                let nearest = name.nearest(among: command.options.map(\.name) + ["--help"]) ?? "--help"
                throw .usage("'\(command.name)' has no option \(name). Did you mean \(nearest)? \(advice)")
            }
            let attached = parts.dropFirst().first.map { Path(bytes: $0) }
            guard option.value != nil || attached == nil else { throw .usage("\(name) takes no value. \(advice)") }
            guard let value = option.value == nil ? "" : attached ?? rest.popFirst() else {
                throw .usage("\(name) needs a value: \(option.synopsis). \(advice)")
            }
            values[option.name, default: []].append(value)
        }
        guard command.accepts(argumentCount: arguments.count) else {
            let expected = command.arguments.isEmpty ? "no arguments" : command.arguments
            let given = arguments.isEmpty ? "none" : "'" + texts.joined(separator: " ") + "'"
            throw .usage("'\(command.name)' takes \(expected), but was given \(given). \(advice)")
        }
    }

    package var texts: [String] { arguments.map(\.description) }

    package func has(_ option: Option) -> Bool { values[option.name] != nil }
    /// Returns the last value of `option`, or nil if the option is absent.
    package subscript(option: Option) -> Path? { values[option.name]?.last }
    package func all(_ option: Option) -> [Path] { values[option.name] ?? [] }

    /// Returns the value of `option` converted by `parse`, or nil if the option is absent.
    ///
    /// - Throws: A usage error that names what is `expected`, if `parse` returns nil.
    package func value<Value>(of option: Option, expected: some CustomStringConvertible, _ parse: (String) -> Value?)
        throws(TactusError)
        -> Value?
    {
        guard let text = self[option]?.description else { return nil }
        guard let value = parse(text) else { throw .usage("\(option.name) takes \(expected), not '\(text)'.") }
        return value
    }

    /// Prints `value` as JSON if `--json` was given, and otherwise the text that `lines` returns.
    package func report<Value: Encodable>(_ value: Value, orLines lines: (Value) -> [String]) {
        for line in has(.json) ? [value.jsonText] : lines(value) { CurrentProcess.printLine(line) }
    }

    /// Prints like the generic `report`. This overload lets the caller pass a JSON literal.
    package func report(_ json: JSON, orLines lines: (JSON) -> [String]) {
        for line in has(.json) ? [json.jsonText] : lines(json) { CurrentProcess.printLine(line) }
    }

    /// Returns whether `word` is an option. A lone `-` and negative numbers are arguments.
    private static func isOption(_ word: Path) -> Bool {
        let text = word.description
        return text.first == "-" && text.dropFirst().first.map { !$0.isNumber && $0 != "." } == true
    }
}
