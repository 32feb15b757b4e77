import TactusCore

/// A top-level directory of music.
package struct LibraryRoot: Hashable, Codable, Sendable {
    package let path: Path
    /// The identifier of the root in the catalogue, independent of its mount point.
    package let volume: String
    package let name: String

    /// - Parameter volume: The file system's UUID, for a removable drive. The default is derived from `path`.
    /// - Parameter name: The file system's label, for a removable drive. The default is the last component of `path`.
    package init(_ path: Path, volume: String? = nil, name: String? = nil) {
        self.path = path.normalized
        self.volume = volume ?? PercentEncoding.encode(self.path.bytes)
        self.name = name ?? (self.path == "/" ? "Music" : self.path.name.description)
    }
}

extension [LibraryRoot] {
    /// Returns the absolute path for `key`, or nil if no root has its volume.
    package func path(for key: Track.Key) -> Path? {
        first { $0.volume == key.volume }.map { $0.path / key.relativePath }
    }

    /// Returns the root that contains `path`, and the path relative to that root.
    package func locate(_ path: Path) -> (root: LibraryRoot, relativePath: Path)? {
        lazy.compactMap { root in path.relative(to: root.path).map { (root, $0) } }.first
    }
}
