import TactusCore

/// The saved touch calibration: for each device name, the matrix from its raw range to the unrotated panel. It replaces
/// udev's matrix.
package struct Calibration: Equatable, Sendable {
    private static let version = 1

    package var matrices: [String: TouchMatrix]

    package init(matrices: [String: TouchMatrix] = [:]) { self.matrices = matrices }

    package static func file(in stateDirectory: Path) -> Path { stateDirectory / "calibration.json" }

    /// Loads `file`. The calibration is empty if the file does not exist.
    package init(loading file: Path) throws(TactusError) {
        self.init()
        try load(file)
    }

    /// Loads `file`. If it throws, the entries that could be parsed are still loaded.
    package mutating func load(_ file: Path) throws(TactusError) {
        matrices = [:]
        guard Files.exists(file) else { return }
        let bytes: [UInt8]
        do { bytes = try Files.read(file, limit: 1 << 20) } catch { throw TactusError(error) }
        let saved = JSONStructure.decode(JSON.self, from: bytes, maxDelimiterCount: 10_000) ?? .null
        if let version = saved["version"].int, version > Self.version {
            throw TactusError("\(file) is from a newer Tactus")
        }
        let devices = saved["devices"].object
        matrices = devices?.compactMapValues { TouchMatrix($0.array?.compactMap(\.double) ?? []) } ?? [:]
        guard matrices.count == devices?.count else { throw TactusError("\(file) is damaged") }
    }

    /// The JSON contents of the calibration file.
    package var encoded: [UInt8] {
        let saved: JSON = ["version": Self.version, "devices": JSON.object(matrices.mapValues(\.coefficients.json))]
        return Array("\(saved)\n".utf8)
    }

    /// Replaces `file` atomically. An existing file that cannot be loaded is first renamed to `*.unreadable`.
    package func save(to file: Path) throws(SystemError) {
        try Files.createDirectory(file.parent)
        if (try? Calibration(loading: file)) == nil { try Files.move(file, to: Files.unusedPath(for: file)) }
        try Files.replace(file, with: encoded)
    }
}
