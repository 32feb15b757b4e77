import TactusConfig
import TactusControl
import TactusCore
import TactusLocalization
import TactusMedia
import TactusPlayerAPI
import TactusServices

/// An event of `GET events`: everything that a page shows without a further request. docs/web-api.md describes it.
struct StateReply: Reply, Equatable {
    struct CurrentTrack: Reply, Equatable {
        /// The `key` that the track has as an item of a list.
        let key: String
        let title: String
        @Nullable var artist: String? = nil
        @Nullable var album: String? = nil
        @Nullable var cover: String? = nil
    }

    struct Queue: Reply, Equatable {
        let length: Int
        /// The position of the current entry in playback order.
        @Nullable var place: Int? = nil
        let version: Int
    }

    /// Revision counters. When one changes, the client must fetch the corresponding data again.
    struct Revisions: Reply, Equatable {
        let library: Int
        let listening: Int
        let settings: Int
        /// A random id that changes when the server restarts, since a restart resets the other counters.
        let run: Int
    }

    let state: String
    let buffering: Bool
    let source: String
    let sourceName: String
    let abilities: [String]
    let volumeMin: Int
    let volumeMax: Int
    let muted: Bool
    let shuffle: Bool
    let `repeat`: String
    let hasChapters: Bool
    let hasPlayModes: Bool
    let sleepsAfterChapter: Bool
    let queue: Queue
    let revisions: Revisions
    let role: String
    let rights: [String]
    let lists: [String]
    @Nullable var position: Double?
    @Nullable var duration: Double?
    @Nullable var track: CurrentTrack?
    @Nullable var sender: String?
    @Nullable var problem: String?
    @Nullable var format: String?
    /// The title of what `GET lyrics` has for the track, or null if it can have nothing.
    @Nullable var lyricsTitle: String?
    @Nullable var speed: Double?
    @Nullable var volume: Int?
    @Nullable var sleepMinutes: Double?

    /// Makes a state without `position`, so that it equals the previous one during steady playback.
    @MainActor
    init(status: Status, revisions: Revisions, session: ServiceSession) {
        let capabilities: KeyValuePairs<String, NowPlaying.Capabilities> = [
            "pause": .pause, "skip": .skip, "seek": .seek,
        ]
        state = status.state.rawValue
        buffering = status.isBuffering
        source = status.source.id
        sourceName = status.source.title
        abilities = capabilities.filter { status.capabilities.contains($0.value) }.map(\.key)
        volumeMin = status.minimumVolume
        volumeMax = status.maximumVolume
        muted = status.isMuted
        shuffle = status.isShuffled
        self.repeat = status.repeatMode.rawValue
        hasChapters = status.isBook
        hasPlayModes = status.hasPlayModes
        sleepsAfterChapter = status.sleepsAfterChapter
        queue = Queue(
            length: status.queueLength, place: status.orderIndex, version: status.queueVersion + status.orderVersion)
        self.revisions = revisions
        role = session.caller == .owner ? "owner" : "guest"
        rights = Permission.grantable.filter { session.allows($0) }.map(\.rawValue)
        lists = session.webRoots.compactMap { $0.query?.id?.description }
        duration = status.duration
        track = status.track.map {
            CurrentTrack(
                key: LibraryItem.Target.plays($0).key, title: $0.displayTitle, artist: $0.artist, album: $0.album,
                cover: status.nowPlaying.coverID)
        }
        sender = status.senderName
        problem = status.failureText
        lyricsTitle = status.track?.kind == .episode ? tr("Show notes") : status.mayHaveLyrics ? tr("Lyrics") : nil
        format = status.encoding?.summary
        speed = status.track?.book == nil ? nil : status.speed
        volume = status.isVolumeFixed ? nil : status.volume
        sleepMinutes = status.sleepTimeLeft.map { ($0 / 60).rounded(.up) }
    }
}

extension NowPlaying {
    /// The id for `GET cover`. A picture from a receiver has no file, so its id is a checksum of its bytes.
    var coverID: String? {
        guard source != .queue else { return track?.coverArt?.id }
        guard let picture else { return nil }
        let checksum = picture.suffix(4096).reduce(UInt32(0)) { $0 &* 31 &+ UInt32($1) }
        return "\(source.id):\(picture.count)-\(checksum)"
    }
}
