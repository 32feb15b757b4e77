import TactusMedia

/// A snapshot of the player. The members of `nowPlaying` can be read as its own: `status.track`, `status.position`.
@dynamicMemberLookup
package struct Status: Equatable, Sendable {
    /// The state of the audio output.
    package struct Output: Equatable, Sendable {
        package var device: String?
        package var underruns = 0
        /// The fill level of the ring buffer, from 0 to 1.
        package var bufferFill = 0.0

        package init() {}
    }

    /// The state of the active source.
    package var nowPlaying = NowPlaying(source: .queue)

    /// The volume, from 0 to 100.
    package var volume = 0
    package var minimumVolume = 0
    package var maximumVolume = 100
    package var isMuted = false
    /// Whether `volume.control` is `fixed`, so that `volume` stays at 100.
    package var isVolumeFixed = false
    package var replayGain = ReplayGainOptions.Mode.off
    /// The crossfade duration in seconds.
    package var crossfade = 0.0
    /// The seconds until the sleep timer pauses playback.
    package var sleepTimeLeft: Double?
    package var sleepsAfterChapter = false

    /// The list index of the current entry, which the queue keeps while another source is active.
    package var queueIndex: Int?
    /// The index of the current entry in the play order.
    package var orderIndex: Int?
    /// The list index of the entry that plays next.
    package var nextIndex: Int?
    package var queueLength = 0
    /// A counter that changes whenever the entries do.
    package var queueVersion = 0
    /// A counter that changes whenever the shuffled order does.
    package var orderVersion = 0
    /// The number of `open` commands so far.
    package var startCount = 0
    package var isShuffled = false
    package var repeatMode = RepeatMode.off
    package var single = SingleMode.off
    package var consumes = false
    package var canUndo = false

    package var output = Output()
    package var storageErrors: [PlayerStorageError] = []

    package init() {}

    package subscript<Value>(dynamicMember member: KeyPath<NowPlaying, Value>) -> Value { nowPlaying[keyPath: member] }

    package subscript<Value>(dynamicMember member: WritableKeyPath<NowPlaying, Value>) -> Value {
        get { nowPlaying[keyPath: member] }
        set { nowPlaying[keyPath: member] = newValue }
    }

    /// The list index of the current entry, or `nil` while another source is active.
    package var playingIndex: Int? { nowPlaying.source == .queue ? queueIndex : nil }
}
