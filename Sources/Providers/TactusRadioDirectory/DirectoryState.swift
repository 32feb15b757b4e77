import TactusMedia
import TactusRadioBrowserProtocol
import TactusUserData

/// The stored state of the radio directory, as `user/radio-directory.json` holds it.
package struct DirectoryState: Codable, Equatable, Sendable {
    package static let document = UserStore.Document("radio-directory", empty: DirectoryState())
    private static let maxStationCount = 500

    /// Whether the directory has ever answered a request.
    var isInUse = false
    /// The last known stream and logo of the stations that were played or saved, oldest first.
    private var stations: [DirectoryStation] = []

    func findStation(key: String) -> DirectoryStation? { stations.first { $0.key == key } }

    /// Adds `station`, or replaces the one that has its key.
    mutating func store(_ station: DirectoryStation) {
        guard findStation(key: station.key) != station else { return }
        stations = stations.filter { $0.key != station.key }.suffix(Self.maxStationCount - 1) + [station]
    }
}
