import TactusCore
import TactusText

extension MPDCommand {
    /// The command for stickers: the name-value pairs that clients attach to songs.
    static let stickers: [MPDCommand] = [
        MPDCommand("sticker", .browse, 3...maxArgumentCount) { session, arguments in
            guard arguments[1] == "song" else { throw MPDError(.argument, "unknown sticker domain") }
            try session.runStickerCommand(arguments[0], uri: arguments[2], Array(arguments.dropFirst(3)))
        }
    ]
}

extension MPDSession {
    private static let noSuchSticker = MPDError(.notFound, "no such sticker")

    fileprivate func runStickerCommand(_ action: String, uri: String, _ rest: [String]) throws {
        switch (action, rest.count) {
        case ("get", 1):
            guard let value = try readStickers(of: uri)[rest[0]] else { throw Self.noSuchSticker }
            try connection.write("sticker", "\(rest[0])=\(value)")
        case ("list", 0):
            for (name, value) in try readStickers(of: uri).sorted(by: <) {
                try connection.write("sticker", "\(name)=\(value)")
            }
        case ("set", 2):
            try changeStickers(of: uri) {
                $0[rest[0]] = rest[1]
                guard $0.count <= MPDLimits.maxStickersPerSong else {
                    throw MPDError(
                        .argument, "Too many stickers: the limit is \(MPDLimits.maxStickersPerSong) for a song")
                }
            }
        case ("delete", 0...1):
            try changeStickers(of: uri) { stickers in
                let remaining = stickers.filter { rest.first != nil && $0.key != rest.first }
                guard remaining.count < stickers.count else { throw Self.noSuchSticker }
                stickers = remaining
            }
        case ("find", 1): try findStickers(named: rest[0], beneath: uri) { _ in true }
        case ("find", 3):
            let comparisons: [String: (String, String) -> Bool] = ["=": (==), "<": (<), ">": (>)]
            guard let compare = comparisons[rest[1]] else { throw MPDError(.argument, "bad operator") }
            try findStickers(named: rest[0], beneath: uri) { compare($0, rest[2]) }
        default: throw MPDError(.argument, "bad request")
        }
    }

    private func readStickers(of uri: String) throws -> [String: String] {
        try library().userStore.stickers.stickers(of: try key(of: uri))
    }

    /// Returns the canonical URI of the local song `uri`, under which its stickers are stored.
    private func key(of uri: String) throws -> String {
        try read { database in
            guard let track = try database.song(uri)?.track, track.isLocalFile else { throw MPDError.noSuchSong }
            return database.uriMapper.uri(of: track)
        }
    }

    private func changeStickers(of uri: String, _ change: (inout [String: String]) throws -> Void) throws {
        guard client.policy.allows(.editPlaylists, to: .guest) else {
            throw MPDError(.permission, "you don't have permission to change stickers")
        }
        try library().userStore.stickers.changeStickers(of: try key(of: uri), change)
        try client.callServer { $0.notifyClients(of: [.sticker]) }
    }

    private func findStickers(named name: String, beneath directory: String, where predicate: (String) -> Bool) throws {
        let matches = try library().userStore.stickers.findValues(named: name) { uri, value in
            (directory.isEmpty || Path(uri.precomposed).relative(to: Path(directory.precomposed)) != nil)
                && predicate(value)
        }
        try read { database in
            for (uri, value) in matches.sorted(by: { $0.uri < $1.uri }) where try database.song(uri) != nil {
                try connection.write("file", uri)
                try connection.write("sticker", "\(name)=\(value)")
            }
        }
    }
}
