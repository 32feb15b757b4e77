import TactusCore
import TactusMedia
import TactusViewModels

extension MPDCommand {
    /// The commands that read the file system, for data that the catalogue does not hold.
    static let files: [MPDCommand] = [
        MPDCommand("listfiles", .browse, 0...1) { try $0.listFiles($1.first ?? "") },
        MPDCommand("readcomments", .browse, 1...1) { session, arguments in
            guard let track = try session.read({ try $0.song(arguments[0]) })?.track else { throw MPDError.noSuchSong }
            // A name with other characters could not be parsed as the key of a reply line.
            for comment in track.isOnDisk ? try session.library().readComments(in: track.path) : []
            where comment.name.first?.isLetter == true
                && comment.name.utf8.allSatisfy({ MPDTokenizer.isWordByte($0) || $0 == UInt8(ascii: "-") })
            {
                try session.connection.write(comment.name, comment.value)
            }
        },
        MPDCommand("listmounts", .browse) { session, _ in try session.connection.write("mount", "") },
        MPDCommand("listneighbors", .browse) { _, _ in
            throw MPDError(.unknownCommand, "No neighbor plugin configured")
        },
    ]
}

extension MPDSession {
    fileprivate func listFiles(_ uri: String) throws {
        let (directories, uriMapper) = try read { (try $0.directories(uri), $0.uriMapper) }
        guard let directories else { throw MPDError(.system, "No such directory") }
        let children = try directories.first.map { directory in try Files.list(directory).map { directory / $0 } } ?? []
        let policy = client.policy
        for path in children + directories.dropFirst() where !path.name.withCString(MediaFileNames.isHidden) {
            guard policy.isVisible(path, to: .guest), let info = try? Files.info(path),
                [.file, .directory].contains(info.kind)
            else { continue }
            try connection.write(info.kind == .file ? "file" : "directory", Path(uriMapper.uri(of: path)).name)
            try connection.write("size", info.kind == .file ? info.size : nil)
            try connection.write("Last-Modified", formatTimestamp(Int(clamping: info.modifiedSeconds)))
        }
    }
}
