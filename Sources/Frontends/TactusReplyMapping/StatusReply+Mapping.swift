import TactusControl
import TactusMedia
import TactusPlayerAPI

// Conversions from the player's and the library's values to the replies that the control socket and the web API share.

extension StatusReply {
    /// Makes a reply with only the player's properties set.
    package init(_ status: Status) {
        self.init()
        source = status.source.id
        sender = status.senderName
        speed = status.speed
        state = status.state.rawValue
        position = status.position
        duration = status.duration
        track = status.track.map(TrackReply.init)
        chapter = status.chapters.last { $0.start <= status.position }?.title
        buffering = status.isBuffering
        volume = status.volume
        volumeMax = status.maximumVolume
        muted = status.isMuted
        shuffle = status.isShuffled
        self.repeat = status.repeatMode.rawValue
        sleepTimer = status.sleepTimeLeft
        queue.index = status.queueIndex
        queue.length = status.queueLength
        audio.device = status.output.device
        audio.rate = status.format?.rate
        audio.format = status.format?.sample.rawValue
        audio.channels = status.format?.channels
        audio.bitPerfect = status.isBitPerfect
        audio.bitPerfectReason = status.processingSummary
        audio.problem = status.outputError?.description
        audio.delay = status.latency
        audio.dsd = status.format?.dsd?.rawValue
        audio.underruns = status.output.underruns
        audio.bufferFill = status.output.bufferFill
        // A receiver's track has no path, and is identified by its source, as in `airplay:`.
        if status.source.isReceiver { track?.path = status.source.id + ":" }
    }
}

extension TrackReply {
    package init(_ source: Track) {
        self.init()
        path = source.path.redacted.description
        title = source.displayTitle
        artist = source.artist
        album = source.album
        albumArtist = source.albumArtist
        track = source.number
        disc = source.disc
        duration = source.duration
    }
}

extension LibraryStatusReply {
    package init(_ status: LibraryStatus) {
        self.init()
        tracks = status.tracks
        albums = status.albums
        scanning = status.isScanning
        progress = status.scan?.fraction
        offlineTracks = status.offlineTracks
        problems = status.errorCount
        failure = status.scanError?.description
        let offlineRoots = Set(status.offlineRoots)
        roots = status.roots.map { root in
            var reply = RootReply()
            reply.path = root.path.description
            reply.name = root.name
            reply.online = !offlineRoots.contains(root)
            return reply
        }
    }
}

extension FileErrorReply {
    package init(_ error: FileError) {
        self.init()
        path = error.path.description
        reason = error.reason.description
    }
}
