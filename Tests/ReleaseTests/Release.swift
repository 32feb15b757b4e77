import TactusCore
import TactusInput
import TactusPreviews
import TestSupport

/// The stored data and the answers of one release, in a directory of Tests/Releases.
struct Release: Sendable, CustomStringConvertible {
    static let all = ((try? Files.list(home)) ?? []).map(Release.init)
    static let home = Fixtures.checkout / "Tests/Releases"

    /// The kiosk starts in its own folder, so the absolute paths that it stores hold in any copy of that folder.
    static let music: Path = "/proc/self/cwd/music"

    static let backupName: Path = "backup.tactus"

    static let calibration = Calibration(
        matrices: ["Touch \"7\" panel": [0, -1.02, 1.01, 0.98, 0, 0.005], "Pen": [1, 0, 0, 0, 1, 0.25]]
            .compactMapValues(TouchMatrix.init))

    let name: Path

    var description: String { name.description }
    var directory: Path { Self.home / name }

    /// The situations that have a file of answers. An early release lacks the features of the others.
    var situations: [Situation] { Situation.allCases.filter { Files.exists(directory / $0.file) } }

    /// A scratch folder that holds copies of these parts of the release.
    func unpack(_ parts: Path...) throws -> TemporaryDirectory {
        let scratch = try TemporaryDirectory()
        for part in parts { try copy(directory / part, into: scratch.path) }
        return scratch
    }

    func lines(of file: Path) throws -> [Substring] {
        String(decoding: try Files.read(directory / file), as: UTF8.self).split(separator: "\n")
    }

    /// Returns the ids of the views on every preview screen.
    @MainActor static func collectViewIDs() async -> Set<String> {
        var ids = Set<String>()
        for preview in Preview.all {
            let fixture = ScreenFixture(panel: KnownPanel.all[0].panel, minimumTarget: 10)
            await preview.setUp(fixture)
            ids.formUnion(fixture.window.describeViews().map(\.id))
        }
        return ids
    }
}

func copy(_ source: Path, into directory: Path) throws {
    let output = try ChildProcess.run("cp", ["--recursive", source, directory])
    guard output.succeeded else { throw TactusError("cannot copy \(source): \(output.standardError)") }
}
