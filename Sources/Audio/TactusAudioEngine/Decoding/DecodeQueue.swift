import TactusCore
import TactusMedia
import TactusText
import TactusWorkerProtocol

/// The options that the decoder applies to each track. A change takes effect at the next track or seek.
package struct DecodeOptions: Sendable {
    package var replayGain = ReplayGainOptions()
    /// The decoder for stream titles and chapter names.
    package var textDecoder = TextDecoder.standard
}

/// The tracks between the decoder and the output, shared under one lock by two threads.
///
/// The `DecoderThread` appends tracks as it decodes, and the `GaplessPlayer` removes them as they finish playing.
struct DecodeQueue: Sendable {
    /// The limit on `tracks.count`, which bounds decoding ahead through very short or unplayable files.
    private static let maxTrackCount = 32
    private static let maxPendingEvents = 16

    /// A call of a `TrackDecoder` method.
    enum DecoderCommand: Sendable {
        case play(PlaybackItem)
        case append(PlaybackItem)
        case finish
        case stop
        case terminateWorker
    }

    /// The item that follows a track, for each way in which the track can end. `nil` ends playback.
    struct Successors: Sendable {
        var ifPlayed: PlayerItem?
        var ifFailed: PlayerItem?
    }

    /// The audible track, followed by those buffered after it. The last may still be decoding.
    private(set) var tracks: [LoadedTrack] = []
    /// The ring buffer's writer, or `nil` until playback is requested and the output is open.
    private(set) var writer: RingBufferWriter?
    /// The precomputed successors of the last track and those after it, so decoding continues without the UI thread.
    var plan: [Successors] = []
    var options = DecodeOptions()
    /// The crossfade duration in seconds.
    var crossfade = 0.0
    /// Whether the worker process stays alive while idle. True while this input is selected and the output is open.
    var keepsWorker = false
    /// Whether nothing follows the last track.
    private(set) var isLastTrackFinal = false

    /// The command that the decoder thread has not yet taken. While it is set, the decoder's output is stale.
    private var command: DecoderCommand?
    /// The request that waits for its provider to supply a location.
    private var unresolved: (request: PlaybackItem, appends: Bool)?
    private var fadesIn = false
    private var isAllWritten = false

    // MARK: UI thread

    /// The position in the first track, in seconds. While paused, it includes the samples still queued in the sink.
    var position: Double {
        guard let current = tracks.first else { return 0 }
        guard let progress = writer?.progress else { return current.item.start }
        let reached = progress.isPlaying ? progress.playedPosition : progress.readPosition
        return current.time(at: min(reached, tracks.dropFirst().first?.ringStart ?? .max))
    }

    var isBuffering: Bool {
        guard let current = tracks.first, let progress = writer?.progress, progress.isPlaying else { return false }
        guard current.item.track.isOnDisk else {
            return progress.isStarved && !current.isDecoded || !current.hasSamples
        }
        return progress.isStarved && progress.playedPosition > current.ringStart ?? .max
    }

    /// Replaces all tracks with `item`. The caller must flush the ring buffer first.
    mutating func load(_ item: PlayerItem?, fadingIn: Bool) {
        let previous = tracks.first
        tracks = item.map { [LoadedTrack($0)] } ?? []
        if let previous, previous.item.id == item?.id {
            tracks[0].decoded = previous.decoded
            if previous.isSeekable { tracks[0].liveTitle = previous.liveTitle }
            tracks[0].format = keepsWorker ? previous.format : nil
        }
        writer = nil
        plan = []
        isLastTrackFinal = false
        isAllWritten = false
        fadesIn = fadingIn
        // A paused audiobook shows its chapter, so it is opened to read the chapter list.
        if let track = item?.track, track.kind.resumes, tracks[0].decoded == nil {
            decode(makeBasicRequest(for: track, start: 0))
        } else {
            stopDecoder()
        }
    }

    /// Loads the first track again, starting at `position`.
    mutating func reload(at position: Double) {
        guard var item = tracks.first?.item else { return load(nil, fadingIn: false) }
        item.start = position
        load(item, fadingIn: position > 0 || fadesIn)
    }

    /// While paused, opens the first track at its start position, to clamp that position to its exact duration.
    mutating func clampStartToDuration() {
        guard writer == nil, let item = tracks.first?.item else { return }
        tracks[0].clampsStart = true
        decode(makeBasicRequest(for: item.track, start: item.start))
    }

    /// Starts decoding the first track into `newWriter`, unless decoding has started.
    mutating func start(on newWriter: RingBufferWriter) {
        guard writer == nil, !tracks.isEmpty else { return }
        writer = newWriter
        decode(makeRequest(forTrackAt: 0))
    }

    /// Replaces the tracks after `index` with `item`. Returns false if the output has already read from them.
    mutating func replaceTracks(after index: Int, with item: PlayerItem?) -> Bool {
        guard let writer else { return true }
        let boundary = tracks.dropFirst(index + 1).first?.ringStart ?? writer.progress.writePosition
        let lacksTail = tracks[index].holdsTail && tracks[index].error == nil
        let endsPlayback = item == nil && !lacksTail
        guard writer.truncate(from: boundary, isComplete: endsPlayback) else { return false }
        tracks.removeSubrange((index + 1)...)
        isLastTrackFinal = endsPlayback
        isAllWritten = endsPlayback
        if lacksTail {
            // The crossfade tail is withheld or was discarded, so it is decoded again. `plan` then supplies `item`.
            var request = makeRequest(forTrackAt: index)
            request.start = tracks[index].time(at: boundary)
            request.overlaps = false
            if let format = tracks[index].format, format.dsd == nil { request.formats = [format.streamFormat] }
            tracks[index].isDecoded = false
            tracks[index].isResumed = true
            decode(request)
        } else if let item {
            decode(appendTrack(item))
        } else {
            stopDecoder()
        }
        return true
    }

    /// Removes and returns the first track once the second is audible. Otherwise applies due events and returns `nil`.
    mutating func takeFinishedTrack() -> LoadedTrack? {
        guard let played = writer?.progress.playedPosition else { return nil }
        if tracks.count > 1, let start = tracks[1].ringStart, start <= played { return tracks.removeFirst() }
        while let pending = tracks.first?.pendingEvents.first, pending.ringPosition <= played {
            tracks[0].pendingEvents.removeFirst()
            tracks[0].apply(pending.event)
        }
        return nil
    }

    /// Whether the last track has played to its end.
    var isExhausted: Bool {
        guard isAllWritten, tracks.count == 1, let progress = writer?.progress else { return false }
        return progress.playedPosition >= progress.writePosition
    }

    /// Sets the played watermark to the next track boundary or pending event.
    func updateWatermark() {
        guard let writer else { return }
        let end = tracks.count > 1 ? tracks[1].ringStart : isAllWritten ? writer.progress.writePosition : nil
        let event = tracks.first?.pendingEvents.first?.ringPosition
        writer.setPlayedWatermark(at: min(end ?? .max, event ?? .max))
    }

    /// The track whose location the decoder is waiting for.
    var unresolvedTrack: Track? { unresolved?.request.track }

    /// Continues with the location of `track`, or ends it with the error. Does nothing unless it is `unresolvedTrack`.
    mutating func finishResolving(_ track: Track, with result: Result<PlaybackSource, TactusError>, chapters: [Chapter])
    {
        guard track == unresolvedTrack, var pending = unresolved.take() else { return }
        switch result {
        case .success(let location):
            pending.request.location = location
            pending.request.chapters = chapters
            command = pending.appends && command == nil ? .append(pending.request) : .play(pending.request)
        case .failure(let error): apply(.ended(error: error))
        }
    }

    // MARK: Decoder thread

    /// Writes `samples` to the ring buffer. Returns true if they are the first of their track.
    mutating func store(_ samples: UnsafeRawBufferPointer) -> Bool {
        guard command == nil, let writer, let last = tracks.indices.last else { return false }
        writer.write(samples)
        guard tracks[last].isOpened, !tracks[last].hasSamples else { return false }
        tracks[last].hasSamples = true
        fadesIn = false
        return true
    }

    /// Applies the decoder's `event` to the last track, unless it is stale.
    mutating func record(_ event: PlaybackEvent) { if command == nil { apply(event) } }

    /// Returns the pending command, or the next step of `plan` once the last track is decoded.
    mutating func takeCommand() -> DecoderCommand? {
        if let command = command.take() { return command }
        guard let last = tracks.last, last.isDecoded, !isLastTrackFinal else { return nil }
        guard tracks.count < Self.maxTrackCount else {
            // `finish` lets the renderer play all buffered samples. Otherwise no track would end and be removed.
            writer?.finish()
            return nil
        }
        guard let successors = plan.first else { return nil }
        let next = last.error == nil ? successors.ifPlayed : successors.ifFailed
        // The rest of the plan is valid only after `ifPlayed`.
        plan = next == successors.ifPlayed ? Array(plan.dropFirst()) : []
        isLastTrackFinal = next == nil
        guard let next else { return .finish }
        decode(appendTrack(next), appends: true)
        return command.take()
    }

    // MARK: Both threads

    private mutating func apply(_ event: PlaybackEvent) {
        guard let last = tracks.indices.last else { return }
        guard let writer else {
            // The track was opened only to read its chapters or duration.
            if case .started(let decoded) = event { tracks[last].decoded = decoded }
            if tracks[last].clampsStart, let duration = tracks[last].exactDuration {
                tracks[last].item.start = min(tracks[last].item.start, duration)
            }
            return stopDecoder()
        }
        let writePosition = writer.progress.writePosition
        var track = tracks[last]
        switch event {
        case .started(let decoded):
            let format = writer.beginSegment(
                decoded, fadesIn: fadesIn, prebufferSeconds: track.item.track.isOnDisk ? 0.25 : 1.5,
                mayCrossfade: crossfade > 0)
            guard let format, !track.isResumed else { return }
            track.decoded = decoded
            track.format = format
            track.ringStart = writePosition
            track.isOpened = true
        case .duration(let seconds):
            track.decoded?.duration = seconds
            track.decoded?.isDurationEstimated = false
        case .liveTitle, .encoding:
            if track.pendingEvents.count >= Self.maxPendingEvents {
                track.apply(track.pendingEvents.removeFirst().event)
            }
            track.pendingEvents.append(.init(event: event, ringPosition: writePosition))
        case .ended(let error?)
        where track.item.track.directoryKey != nil && !track.isOpened && track.errorBeforeRelocation == nil:
            tracks[last].errorBeforeRelocation = error
            return decode(makeRequest(forTrackAt: last), appends: true)
        case .ended(let error):
            track.isDecoded = true
            track.error = error
            track.ringStart = track.ringStart ?? writePosition
            track.end = track.time(at: writePosition)
        case .finished:
            isAllWritten = true
            writer.finish()
        case .progress: break
        }
        tracks[last] = track
    }

    /// Sets `request` as the pending command, or stores it in `unresolved` if a provider must supply its location.
    ///
    /// - Parameter appends: Whether it follows the track being decoded (`.append`) instead of replacing it (`.play`).
    private mutating func decode(_ request: PlaybackItem, appends: Bool = false) {
        if request.track.isOnDisk || request.track.provider == .radio && request.track.directoryKey == nil {
            unresolved = nil
            command = appends ? .append(request) : .play(request)
        } else {
            unresolved = (request, appends)
            command = appends ? nil : .stop
        }
    }

    private mutating func stopDecoder() {
        unresolved = nil
        command = keepsWorker ? .stop : .terminateWorker
    }

    private mutating func appendTrack(_ item: PlayerItem) -> PlaybackItem {
        tracks.append(LoadedTrack(item))
        return makeRequest(forTrackAt: tracks.count - 1)
    }

    /// Returns a request without format, gain or speed options. A provider's track still needs its location resolved.
    private func makeBasicRequest(for track: Track, start: Double) -> PlaybackItem {
        let location: PlaybackSource =
            track.isLocalFile ? .file(track.path) : .url(track.path, headers: [:], scope: .ofFirstHost)
        var request = PlaybackItem(track: track, location: location, start: start)
        request.textDecoder = options.textDecoder
        return request
    }

    private mutating func makeRequest(forTrackAt index: Int) -> PlaybackItem {
        let item = tracks[index].item
        var request = makeBasicRequest(for: item.track, start: item.start)
        request.formats = writer?.supportedFormats ?? []
        request.dsdFormats = writer?.dsdFormats ?? []
        request.speed = item.speed
        request.replayGain = options.replayGain
        if options.replayGain.mode == .auto { request.replayGain.mode = item.isShuffled ? .track : .album }
        if item.track.kind == .audiobook { request.replayGain.untagged = 0 }
        guard item.track.kind.crossfades, crossfade > 0 else { return request }
        request.tail = crossfade
        tracks[index].holdsTail = true
        if index > 0, case let previous = tracks[index - 1].item {
            request.overlaps = previous.id != item.id && !item.continues(previous)
        }
        return request
    }
}
