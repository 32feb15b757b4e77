import FoundationEssentials
import TactusCore
import TactusMounts

/// The contents of `shares.json`: the share addresses in a backup or, after a restore, those not yet added. It excludes
/// passwords, which only root can read. Every call blocks.
package struct SavedShares: Codable, Equatable, Sendable {
    package struct Entry: Codable, Equatable, Sendable {
        package let address: String
        package let needsLogin: Bool
    }

    static let fileName: Path = "shares.json"

    private var version = 1
    package private(set) var entries: [Entry] = []

    /// Reads the list from `stateDirectory`. A missing or corrupt file gives an empty list.
    package init(in stateDirectory: Path) {
        let bytes = (try? Files.read(stateDirectory / Self.fileName, limit: 1 << 20)) ?? []
        if let saved = JSONStructure.decode(Self.self, from: bytes, maxDelimiterCount: 50_000) { self = saved }
    }

    func adding(_ shares: Shares) -> SavedShares {
        var all = self
        let mounted = shares.all.map { Entry(address: $0.address.description, needsLogin: shares.hasLogin($0)) }
        all.entries = mounted + entries.filter { !mounted.map(\.address).contains($0.address) }
        return all
    }

    package static func remove(_ address: String, in stateDirectory: Path) throws {
        var saved = SavedShares(in: stateDirectory)
        guard saved.entries.contains(where: { $0.address == address }) else { return }
        saved.entries.removeAll { $0.address == address }
        try Files.replace(stateDirectory / fileName, with: Array(try JSONEncoder().encode(saved)))
    }
}
