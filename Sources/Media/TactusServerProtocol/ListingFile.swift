import FoundationEssentials
import Glibc
import TactusCore
import TactusMedia

/// A track in a server's listing.
package struct ListedTrack: Codable, Equatable, Sendable {
    package let ids: ServerTrackIDs
    /// The tags. The path is relative to the server's root.
    package var track: Track
    /// The time at which the server found the track, in seconds since 1970.
    package var addedSeconds: Int?

    package init(ids: ServerTrackIDs, track: Track, addedSeconds: Int? = nil) {
        self.ids = ids
        self.track = track
        self.addedSeconds = addedSeconds
    }
}

/// A playlist in a server's listing.
package struct ListedPlaylist: Codable, Equatable, Sendable {
    /// The virtual file name, which is unique on the server.
    package let name: Path
    package let title: String
    /// The `ServerTrackIDs.resource` of each entry.
    package let resources: [String]

    package init(name: Path, title: String, resources: [String]) {
        self.name = name
        self.title = title
        self.resources = resources
    }
}

/// A cache file of a server's tracks or playlists, with one line of JSON for each. Its first line is the version of the
/// list on the server. Every call blocks.
package struct ListingFile<Record: Codable> {
    package let path: Path

    /// Returns the version that `replace` stored, or nil if there is no file.
    package func readVersion() -> String? {
        let head = (try? FileDescriptor(opening: path).read(upTo: 1024)) ?? []
        return head.firstIndex(of: 0x0A).map { String(decoding: head[..<$0], as: UTF8.self) }
    }

    /// Replaces the file atomically by the records that `fill` appends. If `fill` throws, the file is unchanged.
    package func replace(version: String, fill: (_ append: ([Record]) throws -> Void) throws -> Void) throws {
        var fillError: (any Error)?
        do {
            try Files.replace(path) { file throws(SystemError) in
                try file.write(version.utf8 + [0x0A])
                let encoder = JSONEncoder()
                // The catalogue detects an unchanged track by the hash of its line.
                encoder.outputFormatting = .sortedKeys
                do {
                    try fill { records in try file.write(records.flatMap { try encoder.encode($0) + [0x0A] }) }
                } catch {
                    fillError = error
                    throw SystemError(ECANCELED, "fill")
                }
            }
        } catch { throw fillError ?? error }
    }

    /// Calls `body` with each record and the hash of its line. Throws `.invalidData` if the file is damaged.
    package func forEachRecord(_ body: (Record, _ hash: Int) throws -> Void) throws {
        let file = try FileDescriptor(opening: path)
        let decoder = JSONDecoder()
        var pending: ArraySlice<UInt8> = []
        var isVersionLine = true
        while case let chunk = try file.read(upTo: 1 << 16), !chunk.isEmpty {
            pending += chunk
            while let end = pending.firstIndex(of: 0x0A) {
                let line = pending[..<end]
                pending = pending[(end + 1)...]
                defer { isVersionLine = false }
                guard !isVersionLine else { continue }
                guard let record = try? decoder.decode(Record.self, from: Data(line)) else {
                    throw TactusError(translatable("\(path) is damaged"), code: .invalidData)
                }
                try body(record, Int(truncatingIfNeeded: line.stableHash))
            }
        }
    }
}

extension ListingFile<ListedTrack> {
    package init(tracksIn directory: Path) { path = directory / "tracks.jsonl" }
}

extension ListingFile<ListedPlaylist> {
    package init(playlistsIn directory: Path) { path = directory / "playlists.jsonl" }
}
