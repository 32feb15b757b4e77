import TactusCommandLine
import TactusCore
import Testing

@Suite struct CommandTableTests {
    static let output = Option("--output", short: "-o", value: "FILE", help: "Where")
    let table = CommandTable(
        program: "tool", summary: "a tool",
        groups: [
            CommandGroup(
                "All",
                [
                    CommandSpec("seek", "PLACE", summary: "Seek", options: [.json, output], examples: ["seek 1"]) { _ in
                    },
                    CommandSpec("play", "[PATH…]", summary: "Play", examples: ["play"]) { _ in },
                    CommandSpec("touch tap", "X Y | ID", summary: "Tap", examples: ["touch tap 1 2"]) { _ in },
                    CommandSpec("touch up", summary: "Lift", options: [.json], examples: ["touch up"]) { _ in },
                ])
        ])

    private func words(_ line: String) -> [Path] { line.split(separator: " ").map { Path(String($0)) } }

    @Test(arguments: ["seek -30 -o x --json", "seek --output=x --json -30", "--output x --json seek -- -30"])
    func optionsMayStandAnywhere(line: String) throws {
        let (command, call) = try table.parse(words(line))
        #expect(command.name == "seek")
        #expect(call.arguments == ["-30"])
        #expect(call[Self.output] == "x")
        #expect(call.has(.json))
    }

    @Test(arguments: [
        ("paly", "Did you mean 'play'?"), ("touch tpa", "Did you mean 'touch tap'?"), ("touch", "one of: tap, up"),
        ("seek 1 --jsno", "Did you mean --json?"), ("seek", "takes PLACE"), ("seek 1 -o", "needs a value"),
        ("touch tap 1 2 3", "takes X Y | ID"), ("touch up 1", "no arguments"), ("seek 1 --json=1", "takes no value"),
    ])
    func aMistakeNamesItsFix(line: String, fix: String) {
        #expect { try table.parse(words(line)) } throws: { TactusError($0).code == .usage && "\($0)".contains(fix) }
    }

    @Test func helpCoversCommandsAndFamilies() throws {
        #expect(try table.help(about: ["seek"]).contains("tool seek 1"))
        #expect(try table.help(about: ["touch"]).contains("touch up"))
    }

    @Test(arguments: [("t", "touch"), ("touch ''", "tap up"), ("touch up --j", "--json"), ("play ''", "")])
    func bashCompletes(typed: String, offered: String) throws {
        let script = """
            \(table.completionScript)
            COMP_WORDS=(tool \(typed)); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _tool; echo "${COMPREPLY[*]}"
            """
        #expect(try ChildProcess.run("bash", ["-c", Path(script)]).text == offered + "\n")
    }
}
