import TactusCore

/// The roots of music servers. The catalogue lists a server's tracks under virtual paths, which name no file on the
/// device, so that they are browsed, searched and stored like files.
extension LibraryRoot {
    /// The virtual directory that contains the root of each server.
    fileprivate static let serverDirectory: Path = "/@servers"

    /// Whether the library omits the roots of servers in the current task, whose caller may not see them.
    @TaskLocal package static var hidesServers = false

    /// Creates the root of the server `name`, which must not contain a slash.
    package init(server name: String, volume: String) {
        self.init(Self.serverDirectory / Path(name), volume: volume, name: name)
    }

    package var isServer: Bool { path.isOnServer }
}

extension Path {
    private static let serverPrefix = LibraryRoot.serverDirectory.appending(suffix: "/").bytes

    /// Whether it is the virtual path of a music server's root, directory, track or playlist.
    package var isOnServer: Bool { bytes.starts(with: Self.serverPrefix) }
}

extension Track {
    /// Whether it is a file that a worker can open by its path. A music server's track is local, but not on a disk.
    package var isOnDisk: Bool { isLocalFile && !path.isOnServer }
}

extension [LibraryRoot] {
    /// Returns the roots that the value `source` of the setting `library.source` selects.
    ///
    /// - Parameter source: `local`, or the name of a server. Any other value selects every root.
    package func selecting(source: String) -> [LibraryRoot] {
        if source == "local" { return filter { !$0.isServer } }
        return first { $0.isServer && $0.name == source }.map { [$0] } ?? self
    }
}
