import TactusCore
import TactusMedia
import TactusPlayerAPI

extension MPDCommand {
    /// The commands that list and edit the queue.
    static let queue: [MPDCommand] = queueListings + queueEdits

    private static let queueListings: [MPDCommand] = [
        MPDCommand("playlistinfo", .listen, 0...1) { session, arguments in
            let range = try arguments.first?.parseRange() ?? .everything
            let queue = try session.getQueue()
            try session.write(queue, at: range.validated(count: queue.entries.count))
        },
        MPDCommand("playlistid", .listen, 0...1) { session, arguments in
            let id = try arguments.first?.parseUnsigned()
            let queue = try session.getQueue()
            let positions = queue.entries.indices.filter { id == nil || queue.entries.ids[$0] == id }
            guard id == nil || !positions.isEmpty else { throw MPDError.noSuchSong }
            try session.write(queue, at: positions)
        },
        MPDCommand("playlist", .listen) { session, _ in
            let queue = try session.getQueue()
            let uriMapper = SongURIMapper(roots: try session.library().roots)
            for (position, entry) in queue.entries.enumerated() {
                try session.connection.write("\(position):file", uriMapper.uri(of: entry.track))
            }
        },
        MPDCommand("plchanges", .listen, 1...2) { session, arguments in
            let queue = try session.getQueue()
            try session.write(queue, at: queue.changedPositions(arguments))
        },
        MPDCommand("plchangesposid", .listen, 1...2) { session, arguments in
            let queue = try session.getQueue()
            for position in try queue.changedPositions(arguments) {
                try session.connection.write("cpos", position)
                try session.connection.write("Id", queue.entries.ids[position])
            }
        },
        MPDCommand("playlistfind", .listen, 1...maxArgumentCount) { try $0.findInQueue($1, isFolded: false) },
        MPDCommand("playlistsearch", .listen, 1...maxArgumentCount) { try $0.findInQueue($1, isFolded: true) },
    ]

    private static let queueEdits: [MPDCommand] = [
        MPDCommand("add", .editQueue, 1...2) { session, arguments in
            // Adding the root requires `.browse`, since the queue would then list the whole library.
            let isRoot = Path(arguments[0]).components.allSatisfy { $0 == "." }
            guard !isRoot || session.client.policy.allows(.browse, to: .guest) else { throw MPDError.accessDenied }
            try session.add(session.findTracks(at: arguments[0]), at: arguments[optional: 1])
        },
        MPDCommand("addid", .editQueue, 1...2) { session, arguments in
            let uri = arguments[0]
            let tracks =
                try session.findProviderTracks(at: uri) ?? session.read { try $0.song(uri).map { [$0.track] } ?? [] }
            guard tracks.count == 1 else { throw MPDError.noSuchSong }
            try session.connection.write("Id", session.add(tracks, at: arguments[optional: 1]))
        },
        MPDCommand("clear", .clearQueue) { session, _ in try session.send(.clearQueue) },
        MPDCommand("delete", .editQueue, 1...1) { session, arguments in
            let range = try arguments[0].parseRange()
            try session.send { [.remove(try range.validated(count: $0.queue.count))] }
        },
        MPDCommand("deleteid", .editQueue, 1...1) { session, arguments in
            let id = try arguments[0].parseUnsigned()
            try session.send { [.remove(.single(try $0.position(of: id)))] }
        },
        MPDCommand("move", .editQueue, 2...2) { session, arguments in
            let range = try arguments[0].parseRange()
            try session.send { player in
                let moving = range.upperBound == .max ? try range.validated(count: player.queue.count) : range
                return [try player.makeMoveCommand(moving, to: arguments[1])]
            }
        },
        MPDCommand("moveid", .editQueue, 2...2) { session, arguments in
            let id = try arguments[0].parseUnsigned()
            try session.send { [try $0.makeMoveCommand(.single($0.position(of: id)), to: arguments[1])] }
        },
        MPDCommand("swap", .editQueue, 2...2) { session, arguments in
            let positions = try arguments.map { try $0.parseUnsigned() }
            try session.send { player in makeSwapCommands(try positions.map { try player.validatePosition($0) }) }
        },
        MPDCommand("swapid", .editQueue, 2...2) { session, arguments in
            let ids = try arguments.map { try $0.parseUnsigned() }
            try session.send { player in makeSwapCommands(try ids.map { try player.position(of: $0) }) }
        },
        MPDCommand("shuffle", .editQueue, 0...1) { session, arguments in
            let range = try arguments.first?.parseRange() ?? .everything
            try session.send { [.shuffleEntries(range.clamped(to: $0.queue.indices))] }
        },
    ]

    /// Returns the commands that swap the entries at the two `positions`.
    private static func makeSwapCommands(_ positions: [Int]) -> [Command] {
        guard let first = positions.min(), let last = positions.max(), first != last else { return [] }
        return [.move(.single(last), to: first), .move(.single(first + 1), to: last)]
    }
}

extension Range<Int> {
    static func single(_ position: Int) -> Range<Int> { position..<position + 1 }
}

extension PlayerControlling {
    /// Parses a position argument: an index, `+N` for N entries after the current song, or `-N` for N before it.
    /// - Parameter moving: The entries that are removed before the insertion.
    fileprivate func insertionIndex(_ text: String, moving: Range<Int> = 0..<0) throws(MPDError) -> Int {
        var index = try text.parseInteger()
        if text.hasPrefix("+") || text.hasPrefix("-") {
            guard let current = status.queueIndex else { throw MPDError(.playerSync, "No current song") }
            guard !moving.contains(current) else {
                throw MPDError(.argument, "Cannot move current song relative to itself")
            }
            index += current - (current >= moving.upperBound ? moving.count : 0) + (text.hasPrefix("+") ? 1 : 0)
        }
        guard (0...queue.count - moving.count).contains(index) else { throw .badIndex }
        return index
    }

    fileprivate func makeMoveCommand(_ range: Range<Int>, to text: String) throws(MPDError) -> Command {
        guard range.upperBound <= queue.count else { throw .badIndex }
        return .move(range, to: try insertionIndex(text, moving: range))
    }
}

extension MPDSession {
    /// Adds `tracks` at the position argument `position`, or at the end. Returns the id of the first new entry.
    @discardableResult
    func add(_ tracks: TrackList, at position: String? = nil) throws -> Int? {
        try client.callServer { server in
            let player = server.player
            let index = try position.map { try player.insertionIndex($0) }
            let previousCount = player.queue.count
            let result = player.submit(.add(tracks, index.map { .at($0) } ?? .end))
            // Copy the queue before `await`, when another client may edit it. Nil if `add` was postponed at start-up.
            let submittedQueue = player.queue.count > previousCount ? player.queue : nil
            try await result.value
            let queue = submittedQueue ?? player.queue
            let firstIndex = index ?? queue.count - tracks.count
            return queue.indices.contains(firstIndex) ? queue.ids[firstIndex] : nil
        }
    }

    fileprivate func findInQueue(_ arguments: [String], isFolded: Bool) throws {
        let filter = try SongFilter(arguments, isFolded: isFolded)
        let queue = try getQueue()
        try write(queue, at: queue.entries.indices, matching: filter)
    }
}
