import TactusCore
import Testing

/// Records today's programs as a release. It runs only for Scripts/pin-release.
@Suite struct Pinning {
    private static let name = CurrentProcess.environment("TACTUS_PIN_RELEASE")

    @Test(.enabled(if: name != nil, "Scripts/pin-release runs this")) func record() async throws {
        let release = Release(name: try #require(Self.name))
        try Files.createDirectory(release.directory)
        let used = try PopulatedState.make()
        for part: Path in ["music", "state", Release.backupName] {
            try copy(used.directory.path / part, into: release.directory)
        }
        try await write(
            Release.collectViewIDs().filter(Manual.isDocumented).sorted(), to: release.directory / "views.txt")

        for situation in Situation.allCases {
            let kiosk = try situation.start(release)
            let lines = try PinnedRequests(of: situation, kiosk: kiosk, tokens: used.tokens).entries.map {
                question, pin in
                JSON.object(question.members.merging(["answer": pin(try question.answer(from: kiosk))]) { $1 })
            }
            // A path in the scratch directory differs in each run.
            let scratchPath = try Regex("\"\(kiosk.directory.path)/[^\"]*\"")
            try write(
                lines.map { $0.description.replacing(scratchPath, with: "\"<string>\"") },
                to: release.directory / situation.file)
        }
    }

    private func write(_ lines: [String], to file: Path) throws {
        try Files.write(Array((lines.joined(separator: "\n") + "\n").utf8), to: file)
    }
}
