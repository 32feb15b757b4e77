import TactusAccess
import TactusCore
import TactusMedia
import TactusPlayerAPI

extension MPDCommand {
    /// The commands that report the state of the player and the library.
    static let status: [MPDCommand] = [
        MPDCommand("status", .listen) { session, _ in
            for (key, value) in try session.client.callServer({ $0.statusFields }) {
                try session.connection.write(key, value)
            }
        },
        MPDCommand("currentsong", .listen) { session, _ in
            let queue = try session.getQueue()
            try session.write(queue, at: queue.status.playingIndex.map { [$0] } ?? [])
            guard queue.status.source != .queue, var track = queue.status.track else { return }
            if queue.status.source.isReceiver { track.path = Path(queue.status.source.mpdURI) }
            try session.write(CatalogueTrack(track))
            // Clients show `Name` beside the title, as for a station.
            if queue.status.source.isReceiver { try session.connection.write("Name", queue.status.source.title) }
        },
        MPDCommand("clearerror", .listen) { session, _ in
            try session.client.callServer { $0.tracker.playbackError = nil }
        },
        MPDCommand("stats", .listen) { session, _ in try session.writeStatistics() },
        MPDCommand("getvol", .listen) { session, _ in
            let status = try session.getPlayerStatus()
            try session.connection.write("volume", status.isVolumeFixed ? nil : status.volume)
        },
        MPDCommand("replay_gain_status", .listen) { session, _ in
            try session.connection.write("replay_gain_mode", session.getPlayerStatus().replayGain.rawValue)
        },
        MPDCommand("outputs", .listen) { session, _ in
            let status = try session.getPlayerStatus()
            try session.connection.write("outputid", 0)
            try session.connection.write("outputname", status.output.device ?? "Tactus")
            try session.connection.write("plugin", "alsa")
            try session.connection.write("outputenabled", status.isMuted ? 0 : 1)
        },
    ]
}

extension MPDServer {
    fileprivate var statusFields: [(String, String?)] {
        let status = player.status
        func flag(_ isOn: Bool) -> String { isOn ? "1" : "0" }
        func text(_ number: Int?) -> String? { number.map { String($0) } }
        func id(at index: Int?) -> String? {
            text(index.flatMap { player.queue.indices.contains($0) ? player.queue[$0].id : nil })
        }
        // A restricted client gets only `message`, since `description` adds advice that may name other devices.
        let outputError =
            player.policy.restricts(.guest) ? status.outputError?.message.description : status.outputError?.description
        var fields: [(String, String?)] = [
            ("volume", status.isVolumeFixed ? nil : text(status.volume)),
            ("repeat", flag(status.repeatMode != .off)),
            ("random", flag(status.isShuffled)),
            ("single", status.single == .once ? "oneshot" : flag(status.single == .on)),
            ("consume", flag(status.consumes)),
            ("partition", MPDCommand.defaultPartition),
            ("playlist", text(status.queueVersion)),
            ("playlistlength", text(status.queueLength)),
            ("mixrampdb", "0"),
            ("state", status.state == .playing ? "play" : status.state == .paused ? "pause" : "stop"),
            ("xfade", status.crossfade > 0 ? text(Int(rounding: status.crossfade.rounded(.up))) : nil),
            ("song", text(status.playingIndex)),
            ("songid", id(at: status.playingIndex)),
        ]
        if status.state != .stopped {
            fields += [
                ("time", "\(Int(rounding: status.position)):\(Int(rounding: status.duration ?? 0))"),
                ("elapsed", status.position.formatted(decimals: 3)),
                ("bitrate", text(Int(rounding: Double(status.bitRate ?? 0) / 1000))),
                ("duration", status.duration?.formatted(decimals: 3)),
                ("audio", status.format?.mpdText),
            ]
        }
        return fields + [
            ("updating_db", text(tracker.updateJob)),
            ("error", tracker.playbackError?.description ?? (status.state == .stopped ? nil : outputError)),
            ("nextsong", text(status.nextIndex)),
            ("nextsongid", id(at: status.nextIndex)),
        ]
    }
}

extension MPDSession {
    fileprivate func getPlayerStatus() throws -> Status { try client.callServer { $0.player.status } }

    fileprivate func writeStatistics() throws {
        let totals = try countLibrary()
        let (uptime, playTime, updateTime) = try client.callServer {
            (Duration.uptime - $0.tracker.startTime, $0.tracker.playTime, $0.tracker.databaseUpdateTime)
        }
        let fields: [(String, Int)] = [
            ("uptime", Int(rounding: uptime.seconds)), ("playtime", Int(rounding: playTime.seconds)),
            ("artists", totals.artists), ("albums", totals.albums), ("songs", totals.tracks),
            ("db_playtime", Int(rounding: totals.seconds)), ("db_update", updateTime),
        ]
        for (key, value) in fields { try connection.write(key, value) }
    }

    /// Returns the totals of the library that the client may access. Unscoped totals are cached for each revision.
    private func countLibrary() throws -> (artists: Int, albums: Int, tracks: Int, seconds: Double) {
        guard client.policy.allowsLibrary(to: .guest) else { return (0, 0, 0, 0) }
        let (status, cached) = try client.callServer { ($0.library.status, $0.cachedTotals) }
        if let cached, cached.revision == status.revision, client.policy.scope(of: .guest) == nil {
            return (cached.artists, status.albums, status.tracks, cached.seconds)
        }
        // The session's library may predate `status`, and totals for other roots must not be cached.
        releaseLibrary()
        return try read { database in
            if let scoped = database.snapshot as? ScopedSnapshot { return try scoped.countContents() }
            let totals = try database.catalogue.totals()
            try client.callServer { $0.cachedTotals = (status.revision, totals.artists, totals.seconds) }
            return (totals.artists, status.albums, status.tracks, totals.seconds)
        }
    }
}

extension SourceDescriptor {
    /// The URI under which `currentsong` reports a receiver's track, which has no path.
    var mpdURI: String { id + ":" }
}

extension AudioFormat {
    /// The format in MPD's notation, such as `44100:16:2` or `dsd64:2`.
    fileprivate var mpdText: String {
        dsd.map { "dsd\(rate * $0.bitsPerSample / 44100):\(channels)" } ?? "\(rate):\(sample.bits):\(channels)"
    }
}
