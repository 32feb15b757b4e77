import TactusAccess
import TactusLocalProvider
import TactusMedia
import TactusPlayerAPI
import TactusWorkerProtocol

/// The protocol state of one client. It runs on that client's thread, so any of its methods may block.
final class MPDSession {
    let client: MPDClientHandle
    let connection: MPDConnection
    let password: String

    var isAuthenticated: Bool
    var failedLoginCount = 0
    /// The tags that `tagtypes` has enabled for song records.
    var enabledTags = Set(SongTag.all)
    /// The largest chunk of a picture in one reply, in bytes.
    var binaryLimit = 8192
    /// The picture that the client is downloading in chunks.
    var lastPicture: (uri: String, source: CoverSource, picture: OriginalPicture)?

    // These are released whenever the client has no command pending, so that an idle client holds no database open.
    private var cachedLibrary: LocalLibraryAccess?
    private var libraryConnection: CatalogueConnection?

    init(client: MPDClientHandle, password: String) {
        self.client = client
        self.password = password
        connection = MPDConnection(client.socket, timeout: MPDLimits.timeout)
        isAuthenticated = password.isEmpty
    }

    /// Runs the client's commands until the connection closes.
    func serve() {
        defer { client.close() }
        do {
            try connection.write(line: "OK MPD \(MPDServer.protocolVersion)")
            while true {
                if !connection.hasLine { releaseLibrary() }
                switch try readCommandLine() {
                case Array("command_list_begin".utf8): try runCommandList(separatesReplies: false)
                case Array("command_list_ok_begin".utf8): try runCommandList(separatesReplies: true)
                case let line: if try run(line, index: 0) { try connection.write(line: "OK") }
                }
            }
        } catch {
            try? connection.flush()
        }
    }

    func allows(_ command: MPDCommand) -> Bool {
        let policy = client.policy
        return [command.permission, command.queryPermission].compactMap { $0 }.allSatisfy {
            isAuthenticated && policy.allows($0, to: .guest)
        }
    }

    func releaseLibrary() {
        cachedLibrary = nil
        libraryConnection = nil
    }

    func library() throws -> LocalLibraryAccess {
        let library =
            try cachedLibrary
            ?? client.callServer { server in
                LibraryRoot.$hidesServers.withValue(server.library.hidesServers) { server.localLibrary() }
            }
        cachedLibrary = library
        return library
    }

    /// Runs `body` on one snapshot of the local library, restricted to the scope of the access policy.
    func read<Value>(_ body: (SongDatabase) throws -> Value) throws -> Value {
        let reader = try libraryConnection ?? library().openConnection()
        libraryConnection = reader
        let policy = client.policy
        return try reader.read { snapshot in
            let isScoped = policy.scope(of: .guest) != nil
            return try body(
                SongDatabase(snapshot: isScoped ? ScopedSnapshot(snapshot, for: .guest, policy: policy) : snapshot))
        }
    }

    /// Sends the result of `makeCommands` to the player, and waits for the last command. Both happen in one turn of the
    /// main actor, so the queue positions that `makeCommands` reads are still valid.
    func send(all makeCommands: @escaping @MainActor @Sendable (any PlayerControlling) throws -> [Command]) throws {
        try client.callServer { server in
            let commands = try makeCommands(server.player)
            for command in commands.dropLast() { server.player.send(command) }
            if let last = commands.last { try await server.player.perform(last) }
        }
    }

    func send(_ command: Command) throws { try send(all: { _ in [command] }) }

    private func readCommandLine() throws -> [UInt8] {
        while true {
            let line = try connection.readLine()
            // Commands start with a lowercase letter. This rejects HTTP requests, so a web page cannot send commands.
            guard let first = line.first, (0x61...0x7A).contains(first) else { throw ConnectionClosed() }
            // A `noidle` that arrives after its `idle` has ended is ignored.
            if !line.elementsEqual("noidle".utf8) { return line }
        }
    }

    private func runCommandList(separatesReplies: Bool) throws {
        var list: [UInt8] = []
        while case let line = try readCommandLine(), !line.elementsEqual("command_list_end".utf8) {
            list += line + [0x0A]
            let limit = isAuthenticated ? MPDLimits.maxCommandListBytes : MPDLimits.maxLineBytes
            guard list.count <= limit else {
                throw connection.closeWithError("Command list too long: the limit is \(limit) bytes")
            }
        }
        for (index, line) in list.split(separator: 0x0A).enumerated() {
            guard try run(Array(line), index: index) else { return }
            if separatesReplies { try connection.write(line: "list_OK") }
        }
        try connection.write(line: "OK")
    }

    /// Runs the command `line`, which is at `index` in its command list. Returns false after writing an `ACK`.
    private func run(_ line: [UInt8], index: Int) throws -> Bool {
        var name = ""
        do {
            let words = try MPDTokenizer.tokenize(line)
            guard let command = MPDCommand.byName[words[0]] else {
                throw MPDError(.unknownCommand, "unknown command \"\(words[0])\"")
            }
            name = command.name
            guard allows(command) else { throw MPDError(.permission, "you don't have permission for \"\(name)\"") }
            try command.check(argumentCount: words.count - 1)
            try command.run(self, Array(words.dropFirst()))
            return true
        } catch let error as ConnectionClosed {
            throw error
        } catch {
            try connection.write(line: MPDError(error).line(index: index, command: name))
            guard failedLoginCount < MPDLimits.maxFailedLoginCount else { throw ConnectionClosed() }
            return false
        }
    }
}
