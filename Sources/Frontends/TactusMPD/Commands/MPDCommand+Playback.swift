import TactusMedia
import TactusPlayerAPI

extension MPDCommand {
    /// The commands for transport, volume, playback modes and the output.
    static let playback: [MPDCommand] = transport + modes

    private static let transport: [MPDCommand] = [
        MPDCommand("play", .listen, 0...1) { session, arguments in
            let position = try arguments.first?.parseInteger() ?? -1
            try session.play { position == -1 ? nil : try $0.validatePosition(position) }
        },
        MPDCommand("playid", .listen, 0...1) { session, arguments in
            let id = try arguments.first?.parseInteger() ?? -1
            try session.play { id == -1 ? nil : try $0.position(of: id) }
        },
        MPDCommand("pause", .pause, 0...1) { session, arguments in
            let pauses = try arguments.first?.parseBoolean()
            try session.send { $0.status.state == .stopped ? [] : [pauses.map { $0 ? .pause : .play } ?? .togglePause] }
        },
        MPDCommand("stop", .pause) { session, _ in try session.send(.stop) },
        MPDCommand("next", .skip) { session, _ in try session.sendIfPlaying(.next) },
        MPDCommand("previous", .skip) { session, _ in try session.sendIfPlaying(.previousEntry) },
        MPDCommand("seek", .seek, 2...2) { session, arguments in
            let position = try arguments[0].parseUnsigned()
            let seconds = try arguments[1].parseSeconds()
            try session.send { [.seekEntry(index: try $0.validatePosition(position), seconds: seconds)] }
        },
        MPDCommand("seekid", .seek, 2...2) { session, arguments in
            let id = try arguments[0].parseUnsigned()
            let seconds = try arguments[1].parseSeconds()
            try session.send { [.seekEntry(index: try $0.position(of: id), seconds: seconds)] }
        },
        MPDCommand("seekcur", .seek, 1...1) { session, arguments in
            let seconds = try arguments[0].parseSeconds(mayBeNegative: true)
            let isRelative = arguments[0].hasPrefix("+") || arguments[0].hasPrefix("-")
            try session.sendIfPlaying(.seek(isRelative ? .offset(seconds) : .seconds(seconds)))
        },
        MPDCommand("setvol", .changeVolume, 1...1) { try $0.send(.setVolume($1[0].parseUnsigned(atMost: 100))) },
        MPDCommand("volume", .changeVolume, 1...1) { session, arguments in
            let change = try arguments[0].parseInteger()
            guard abs(change) <= 100 else { throw MPDError(.argument, "Number too large: \(change)") }
            try session.send(.changeVolume(by: change))
        },
    ]

    private static let modes: [MPDCommand] = [
        MPDCommand("repeat", .repeat, 1...1) { try $0.send(.setRepeating($1[0].parseBoolean())) },
        MPDCommand("random", .shuffle, 1...1) { try $0.send(.setShuffle($1[0].parseBoolean())) },
        MPDCommand("consume", .editQueue, 1...1) { try $0.send(.setConsume($1[0].parseBoolean())) },
        MPDCommand("single", .repeat, 1...1) { session, arguments in
            let modes: [String: SingleMode] = ["0": .off, "1": .on, "oneshot": .once]
            guard let mode = modes[arguments[0]] else {
                throw MPDError(.argument, "Unrecognized single mode, expected 0, 1, or oneshot")
            }
            try session.send(.setSingle(mode))
        },
        MPDCommand("replay_gain_mode", .changeSettings, 1...1) { session, arguments in
            guard let mode = ReplayGainOptions.Mode(rawValue: arguments[0]) else {
                throw MPDError(.argument, "Unrecognized replay gain mode")
            }
            try session.send(.setReplayGain(mode))
        },
        MPDCommand("crossfade", .changeSettings, 1...1) { try $0.send(.setCrossfade(Double($1[0].parseUnsigned()))) },
        MPDCommand("enableoutput", .mute, 1...1) { try $0.setOutputEnabled($1[0], on: true) },
        MPDCommand("disableoutput", .mute, 1...1) { try $0.setOutputEnabled($1[0], on: false) },
        MPDCommand("outputset", .changeSettings, 3...3) { _, arguments in
            guard try arguments[0].parseUnsigned() == 0 else { throw MPDError.noSuchOutput }
            throw MPDError(.argument, "Unsupported attribute")
        },
        MPDCommand("toggleoutput", .mute, 1...1) { try $0.setOutputEnabled($1[0], on: nil) },
    ]
}

extension MPDSession {
    /// Plays the entry that `position` returns, or resumes if that is nil.
    fileprivate func play(_ position: @escaping @MainActor @Sendable (any PlayerControlling) throws -> Int?) throws {
        try client.callServer { $0.tracker.playbackError = nil }
        try send { player in
            try position(player).map { [.playEntry(index: $0)] } ?? (player.queue.isEmpty ? [] : [.play])
        }
    }

    /// Sends `command` unless the player is stopped. As in MPD, skipping while paused resumes playback.
    fileprivate func sendIfPlaying(_ command: Command) throws {
        try send { player in
            let status = player.status
            guard status.state != .stopped else { throw MPDError(.playerSync, "Not playing") }
            let resumes =
                status.state == .paused && (command == .previousEntry || (command == .next && status.nextIndex != nil))
            return resumes ? [command, .play] : [command]
        }
    }

    /// Unmutes or mutes the only output, whose `id` is 0. A nil `isOn` toggles it.
    fileprivate func setOutputEnabled(_ id: String, on isOn: Bool?) throws {
        guard try id.parseUnsigned() == 0 else { throw MPDError.noSuchOutput }
        try send { [.setMuted(!(isOn ?? $0.status.isMuted))] }
    }
}

extension PlayerControlling {
    func validatePosition(_ position: Int) throws(MPDError) -> Int {
        guard queue.indices.contains(position) else { throw .badIndex }
        return position
    }

    /// Returns the queue position of the entry `id`.
    func position(of id: Int) throws(MPDError) -> Int {
        guard let position = index(ofEntry: id) else { throw .noSuchSong }
        return position
    }
}
