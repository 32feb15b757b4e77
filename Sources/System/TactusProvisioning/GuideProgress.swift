import FoundationEssentials
import TactusCore

/// The persistent step of the first-run guide. The guide is shown while the file exists; the package creates it at the
/// first installation. Every call blocks.
package struct GuideProgress: Sendable {
    package enum Step: String, CaseIterable, Codable, Sendable {
        case language, orientation, output, volume, wifi, zone, name, music
    }

    private struct Record: Codable {
        var version = 1
        let step: Step
    }

    package static let fileName: Path = "guide.json"

    private let file: Path

    package init(stateDirectory: Path) { file = stateDirectory / Self.fileName }

    /// The current step, or `nil` if the guide is finished. A corrupt file restarts the guide.
    package var step: Step? {
        guard let bytes = try? Files.read(file, limit: 1 << 12) else { return nil }
        return (try? JSONDecoder().decode(Record.self, from: Data(bytes)))?.step ?? .language
    }

    package func save(_ step: Step?) throws {
        guard let step else { return try Files.removeDurably(file) }
        try Files.replace(file, with: Array(try JSONEncoder().encode(Record(step: step))))
    }
}
