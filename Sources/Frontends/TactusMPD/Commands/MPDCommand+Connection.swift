import TactusCore

extension MPDCommand {
    /// The name of the only partition: there is one queue and one output.
    static let defaultPartition = "default"

    /// The commands for authentication, capabilities, connection settings, partitions and `idle`.
    static let connection: [MPDCommand] = [
        MPDCommand("ping", nil) { _, _ in },
        MPDCommand("close", nil, 0...maxArgumentCount) { _, _ in throw ConnectionClosed() },
        MPDCommand("password", nil, 1...1) { try $0.authenticate(with: $1[0]) },
        MPDCommand("commands", nil) { session, _ in try session.listCommands(allowed: true) },
        MPDCommand("notcommands", nil) { session, _ in try session.listCommands(allowed: false) },
        MPDCommand("tagtypes", nil, 0...maxArgumentCount) { try $0.runTagTypesCommand($1) },
        MPDCommand("binarylimit", nil, 1...1) { session, arguments in
            let limit = try arguments[0].parseUnsigned()
            guard limit >= 64 else { throw MPDError(.argument, "Value too small") }
            session.binaryLimit = min(limit, 1 << 20)
        },
        MPDCommand("idle", .listen, 0...maxArgumentCount) { try $0.idle($1) },
        MPDCommand("listpartitions", .listen) { session, _ in
            try session.connection.write("partition", defaultPartition)
        },
        MPDCommand("partition", .listen, 1...1) { _, arguments in
            guard arguments[0] == defaultPartition else { throw MPDError(.notFound, "partition does not exist") }
        },
        MPDCommand("urlhandlers", .listen) { session, _ in
            for scheme in ["http://", "https://"] { try session.connection.write("handler", scheme) }
        },
        MPDCommand("decoders", .listen) { session, _ in
            try session.connection.write("plugin", "tactus")
            for suffix in "aac aif aiff ape flac m4a m4b mp3 mpc oga ogg opus wav wma wv".split(separator: " ") {
                try session.connection.write("suffix", suffix)
            }
        },
    ]
}

extension MPDSession {
    fileprivate func authenticate(with password: String) throws {
        guard password.matches(secret: self.password) else {
            failedLoginCount += 1
            Thread.sleep(for: .milliseconds(500))
            throw MPDError(.password, "incorrect password")
        }
        isAuthenticated = true
    }

    fileprivate func listCommands(allowed: Bool) throws {
        for name in MPDCommand.all.filter({ allows($0) == allowed }).map(\.name).sorted() {
            try connection.write("command", name)
        }
    }

    fileprivate func runTagTypesCommand(_ arguments: [String]) throws {
        let tags = try arguments.dropFirst().compactMap { try SongTag.parse($0, errorMessage: "Unknown tag type") }
        switch (arguments.first, arguments.count > 1) {
        case (nil, _):
            for tag in SongTag.all where enabledTags.contains(tag) { try connection.write("tagtype", tag.name) }
        case ("all", false): enabledTags = Set(SongTag.all)
        case ("clear", false): enabledTags = []
        case ("enable", true): enabledTags.formUnion(tags)
        case ("disable", true): enabledTags.subtract(tags)
        case ("all", true), ("clear", true): throw MPDError(.argument, "Too many arguments")
        case ("enable", false), ("disable", false): throw MPDError(.argument, "Not enough arguments")
        default: throw MPDError(.argument, "Unknown sub command")
        }
    }

    /// Blocks until one of the subsystems `names` changes, or the client sends `noidle`. Empty `names` means all.
    fileprivate func idle(_ names: [String]) throws {
        let subsystems = try names.map { name in
            guard let subsystem = IdleSubsystem(rawValue: name.lowercased()) else {
                throw MPDError(.argument, "Unrecognized idle event: \(name)")
            }
            return subsystem
        }
        releaseLibrary()
        lastPicture = nil
        while true {
            let changes = client.takeChanges(among: Set(subsystems.isEmpty ? IdleSubsystem.allCases : subsystems))
            for subsystem in IdleSubsystem.allCases where changes.contains(subsystem) {
                try connection.write("changed", subsystem.rawValue)
            }
            guard changes.isEmpty else { return }
            guard try connection.waitForClient(or: client.wakeup.descriptor) else { continue }
            guard try connection.readLine().elementsEqual("noidle".utf8) else { throw ConnectionClosed() }
            return
        }
    }
}
