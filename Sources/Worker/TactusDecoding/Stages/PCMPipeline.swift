import TactusConversion
import TactusWorkerProtocol

/// The stages that join consecutive tracks into one signal: format selection, resampling, gain, time stretching and
/// crossfading.
package struct PCMPipeline {
    /// Receives samples that are ready for output.
    package typealias Output = (_ samples: [Int32], _ channels: Int) -> Void

    private let output: Output
    /// The converter, which gapless tracks share so that its resampler sees one continuous signal.
    private var converter: Converter?
    private var stretcher: TimeStretcher?
    private var crossfader = Crossfader()
    private var track: DecodedTrack?
    private var limiter: GainLimiter?
    private var dsdAligner: DSDAligner?
    /// The end of the previous track's DSD-to-PCM filter response, which the first block of this track lacks.
    private var filterTail: SampleBlock?

    package init(output: @escaping Output) { self.output = output }

    /// Discards all buffered samples.
    package mutating func reset() { self = PCMPipeline(output: output) }

    /// Starts a track, and flushes the stages that it cannot share with the previous one. Returns `decoded` with its
    /// output format and overlap.
    ///
    /// - Parameter limiter: Applies the track's gain. Nil leaves the level unchanged.
    package mutating func begin(_ decoded: DecodedTrack, as item: PlaybackItem, limiter: GainLimiter?) -> DecodedTrack {
        var new = decoded
        let isDSD = new.dsdFormat != nil
        if isDSD || crossfader.heldFormat.map(item.accepts) != true { releaseTail() }
        if let held = crossfader.heldFormat, let duration = new.duration {
            // The fade is limited to half of the new track, so that a short track reaches its full level.
            output(crossfader.shortenHeld(toSeconds: (duration - item.start) / 2), held.channels)
        }
        if crossfader.heldFormat != nil || item.start > 0 { filterTail = nil }
        if dsdAligner?.format != new.dsdFormat {
            flushAligner()
            dsdAligner = new.dsdFormat.flatMap(DSDAligner.init)
        }
        if !isDSD { new.format = selectFormat(for: item, decoded: new) }
        if crossfader.heldFormat != nil {
            // The resampler's last samples fall at the very end of the fade, where they are inaudible.
            converter = nil
        } else if isDSD || track?.format != new.format || new.sourceFormat.rate == new.format.rate {
            flushConverter()
        }
        let length = isDSD ? 0 : new.duration ?? 0
        new.overlap = crossfader.begin(new.format, tail: min(item.tail, length / 2), remaining: length - item.start)
        converter = converter ?? Converter(rate: new.format.rate, channels: new.format.channels)
        stretcher = TimeStretcher(speed: new.speed, rate: new.format.rate, channels: new.format.channels)
        track = new
        self.limiter = limiter
        return new
    }

    package mutating func process(_ block: SampleBlock) {
        guard let converter else { return }
        var block = block
        if let tail = filterTail.take() { block.add(tail) }
        var samples = converter.convert(block, limiter: &limiter)
        samples = dsdAligner?.align(samples, paddingByteCount: block.paddingByteCount) ?? samples
        output(crossfader.process(stretcher?.stretch(samples) ?? samples), converter.channels)
    }

    /// Corrects the duration of a track whose length was an estimate.
    package mutating func extendDuration(by seconds: Double) { crossfader.extendDuration(by: seconds) }

    /// Flushes the track's last samples. `filterTail`, from the decoder's `readFilterTail()`, overlaps the next.
    package mutating func endTrack(filterTail: SampleBlock?) {
        self.filterTail = filterTail
        output(crossfader.process(stretcher?.flush() ?? []) + crossfader.endTrack(), track?.format.channels ?? 1)
    }

    /// Outputs the samples that were held for a crossfade, unfaded.
    package mutating func releaseTail() {
        if let held = crossfader.heldFormat { output(crossfader.release(), held.channels) }
    }

    /// Outputs all buffered samples, at the end of the last track.
    package mutating func finish() {
        releaseTail()
        flushConverter()
        flushAligner()
        filterTail = nil
    }

    /// Returns the output format. A sound card cannot change its rate without a gap, so a run of crossfaded tracks
    /// keeps the first one's format, raised to at least 44.1 kHz stereo. An album that is faded into keeps it too.
    private func selectFormat(for item: PlaybackItem, decoded: DecodedTrack) -> StreamFormat {
        let source = decoded.sourceFormat
        if let held = crossfader.heldFormat { return held }
        if decoded.seekability == .live, decoded.sourceBits == nil {
            // A station may start with an announcement at a lower rate or in mono, and the format stays fixed.
            let rate = max(source.rate, source.rate % 11025 == 0 ? 44100 : 48000)
            return StreamFormat(rate: rate, channels: max(source.channels, 2)).nearest(among: item.formats)
        }
        guard item.tail > 0 else { return source.nearest(among: item.formats) }
        if let track, track.sourceFormat == source, track.dsdFormat == nil, item.accepts(track.format) {
            return track.format
        }
        let raised = StreamFormat(rate: max(source.rate, 44100), channels: max(source.channels, 2))
        return (item.formats.isEmpty ? source : raised).nearest(among: item.formats)
    }

    private mutating func flushAligner() {
        if var aligner = dsdAligner.take() { output(aligner.flush(), aligner.format.channels) }
    }

    private mutating func flushConverter() {
        if let converter { output(converter.flush(), converter.channels) }
        converter = nil
    }
}
