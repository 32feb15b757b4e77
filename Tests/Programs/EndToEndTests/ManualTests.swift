import TactusCore
import TestSupport
import Testing

@Suite struct ManualTests {
    private func tactus(_ words: [Path]) throws -> String { try ChildProcess.run(Fixtures.tactus, words).text }

    @Test(arguments: [("commands", "commands.md"), ("settings", "configuration.md")] as [(Path, Path)])
    func theReferencesMatchTheProgram(manual: Path, page: Path) throws {
        let table = try tactus(["manual", manual]).trimmed
        let isCurrent = !table.isEmpty && Files.text(Fixtures.checkout / "docs" / page)?.hasSuffix(table) == true
        #expect(isCurrent, "run Scripts/update-docs")
    }

    @Test func everyCommandHasHelpWithAnExample() throws {
        let rows = try tactus(["manual", "commands"]).split(separator: "\n").filter { $0.hasPrefix("| `") }
        #expect(rows.count > 50)
        for row in rows {
            let synopsis = row.dropFirst(3).prefix { $0 != "`" }.split(separator: " ")
            let name = synopsis.prefix { $0.allSatisfy { $0.isLowercase || $0 == "-" } }
            let help = try tactus(name.map { Path(String($0)) } + ["--help"])
            #expect(help.contains("Examples:\n  tactus \(name[0])"), "\(name)")
        }
    }

    @Test(.enabled(if: Fixtures.hasTool("groff"))) func theManPageIsSoundRoff() throws {
        let directory = try TemporaryDirectory()
        let page = try directory.write(try tactus(["manual", "man"]).utf8, to: "tactus.1")
        let typeset = try ChildProcess.run("groff", ["-k", "-man", "-ww", "-Tutf8", "-P-cbou", page])
        #expect(typeset.standardError == "")
        #expect(typeset.text.contains("tactus seek 50%"))
    }
}
