import TactusConfig

/// A command of the MPD protocol: its name, its permissions, its number of arguments and its handler.
struct MPDCommand: Sendable {
    /// The limit for commands with any number of arguments: a name and a value for each filter term.
    static let maxArgumentCount = 2 * MPDLimits.maxFilterTermCount
    static let all: [MPDCommand] = [
        connection, status, playback, queue, database, playlists, pictures, files, entries, stickers, messages,
    ].flatMap { $0 }
    static let byName = Dictionary(uniqueKeysWithValues: all.map { ($0.name, $0) })

    let name: String
    /// The required permission, or nil if the command is allowed even before `password`.
    let permission: Permission?
    /// A second required permission, for a command that queries the library to edit the queue.
    let queryPermission: Permission?
    let argumentCount: ClosedRange<Int>
    let run: @Sendable (MPDSession, [String]) throws -> Void

    init(
        _ name: String, _ permission: Permission?, _ argumentCount: ClosedRange<Int> = 0...0,
        queryPermission: Permission? = nil,
        run: @escaping @Sendable (MPDSession, [String]) throws -> Void
    ) {
        self.name = name
        self.permission = permission
        self.queryPermission = queryPermission
        self.argumentCount = argumentCount
        self.run = run
    }

    func check(argumentCount count: Int) throws(MPDError) {
        guard !argumentCount.contains(count) else { return }
        let qualifier =
            argumentCount.count == 1 ? "wrong number of" : count < argumentCount.lowerBound ? "too few" : "too many"
        throw MPDError(.argument, "\(qualifier) arguments for \"\(name)\"")
    }
}
