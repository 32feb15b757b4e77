import TactusMedia
import TactusPlayerAPI

extension MPDCommand {
    /// The commands that set the priority and the tags of queue entries.
    static let entries: [MPDCommand] = [
        MPDCommand("prio", .editQueue, 2...maxArgumentCount) { session, arguments in
            try session.setPriority(arguments[0]) { player in
                try arguments.dropFirst().map { try $0.parseRange().validated(count: player.queue.count) }
            }
        },
        MPDCommand("prioid", .editQueue, 2...maxArgumentCount) { session, arguments in
            try session.setPriority(arguments[0]) { player in
                try arguments.dropFirst().map { .single(try player.position(of: $0.parseUnsigned())) }
            }
        },
        MPDCommand("addtagid", .editQueue, 3...3) { session, arguments in
            let value = String(arguments[2].prefix(LibraryLimits.tagCharacters))
            try session.editStreamTag(arguments[0], named: arguments[1], adding: value)
        },
        MPDCommand("cleartagid", .editQueue, 1...2) {
            try $0.editStreamTag($1[0], named: $1[optional: 1], adding: nil)
        },
    ]
}

extension MPDSession {
    /// Parses the priority `text` and sets it on the entries from `selectRanges`. This runs on the main actor, so it is
    /// limited to `maxPriorityCount` entries. Priority 0 is cheap to set, and may cover the whole queue.
    fileprivate func setPriority(
        _ text: String, selectRanges: @escaping @MainActor @Sendable (any PlayerControlling) throws -> [Range<Int>]
    ) throws {
        let priority = UInt8(try text.parseUnsigned(atMost: 255))
        try send { player in
            let ranges = try selectRanges(player)
            let limit =
                priority == 0
                ? player.queue.count + MPDCommand.maxArgumentCount
                : MPDLimits.maxPriorityCount - player.queue.priorities.count
            guard ranges.map(\.count).reduce(0, +) <= limit else {
                throw MPDError(
                    .argument, "Too many entries: the limit is \(MPDLimits.maxPriorityCount) with a priority")
            }
            return [.setPriority(priority, of: ranges)]
        }
    }

    /// Adds `value` to the tag `name` of the entry whose id is `entry`. A nil `value` clears the tag, and a nil `name`
    /// stands for all tags.
    fileprivate func editStreamTag(_ entry: String, named name: String?, adding value: String?) throws {
        let id = try entry.parseUnsigned()
        let tags =
            try name.map { [try SongTag.parse($0, errorMessage: "Unknown tag type: \($0)")].compactMap { $0 } }
            ?? SongTag.all
        try client.callServer { server in
            let index = try server.player.position(of: id)
            var track = server.player.queue.tracks[index]
            guard !track.isLocalFile else { throw MPDError(.permission, "Cannot edit tags of local file") }
            for tag in tags { track.add(value, to: tag) }
            if server.clientTitledEntryIDs.count > 2 * server.player.queue.count {
                server.clientTitledEntryIDs.formIntersection(server.player.queue.ids)
            }
            if tags.contains(.name) || track.title == nil { server.clientTitledEntryIDs.remove(id) }
            if tags == [.text(.title)], value != nil { server.clientTitledEntryIDs.insert(id) }
            try await server.player.perform(.retag(index: index, as: track))
        }
    }
}

extension Track {
    fileprivate mutating func add(_ value: String?, to tag: SongTag) {
        let parsedNumber = value.flatMap { Int($0.prefix(6).prefix(while: \.isNumber)) }
        switch tag {
        case .track: number = parsedNumber
        case .disc: disc = parsedNumber
        case .name: title = value
        case .text(let tag):
            let existingValues =
                !tag.isMultivalued ? nil : self[tag].map { String($0.prefix(LibraryLimits.tagCharacters)) + "; " }
            self[tag] = value.map { (existingValues ?? "") + $0 }
        }
    }
}
