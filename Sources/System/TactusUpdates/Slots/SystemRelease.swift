import TactusCore

/// The identity of one build of the system image. Releases are ordered by version, and then by build.
package struct SystemRelease: Codable, Comparable, Sendable {
    /// The release in a slot that was written without the player, as by `rauc install`, and has never run.
    static let unknown = SystemRelease(version: "?", build: "")

    /// The version of Tactus, such as `0.3.0`.
    package let version: String
    /// The UTC time of the build, as `YYYYMMDDhhmmss`.
    package let build: String

    package init(version: String, build: String) {
        self.version = version
        self.build = build
    }

    /// The version and the date of the build, such as `0.3.0 (2027-01-10)`.
    package var title: String {
        guard build.count >= 8 else { return version.printable }
        let date = [build.prefix(4), build.dropFirst(4).prefix(2), build.dropFirst(6).prefix(2)]
        return "\(version) (\(date.joined(separator: "-")))".printable
    }

    /// The name of this release's directories in the state directory.
    var directoryName: Path { Path("\(version)-\(build)".replacing("/", with: "_")) }

    package static func < (left: Self, right: Self) -> Bool {
        left.numbers == right.numbers ? left.build < right.build : left.numbers.lexicographicallyPrecedes(right.numbers)
    }

    private var numbers: [Int] { version.split(separator: ".").map { Int($0.prefix(while: \.isNumber)) ?? 0 } }
}
