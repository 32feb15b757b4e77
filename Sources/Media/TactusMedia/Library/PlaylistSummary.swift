import TactusCore

/// The name, location and length of a playlist file.
package struct PlaylistSummary: Equatable, Sendable {
    package let name: String
    package let path: Path
    /// The number of entries.
    package let entries: Int
    /// The modification time, in seconds since 1970.
    package let modifiedSeconds: Int
    /// Whether the user saved the playlist in the state directory. A playlist file among the music is read-only.
    package let isSaved: Bool

    package init(name: String, path: Path, entries: Int, modifiedSeconds: Int, isSaved: Bool) {
        self.name = name
        self.path = path
        self.entries = entries
        self.modifiedSeconds = modifiedSeconds
        self.isSaved = isSaved
    }
}
