import TactusMedia

/// A sink without hardware. It consumes samples at the clock's rate, underruns as a card would, and can record to a
/// file.
final class ClockedSink: Sink {
    private let recording: WAVFile?
    private let now: () -> Duration
    private var rate = 1
    private var bufferFrames = 0
    private var written = 0
    private var startTime: Duration?

    init(recordingTo recording: WAVFile?, now: @escaping () -> Duration) {
        self.recording = recording
        self.now = now
    }

    var support: FormatSupport { recording == nil ? .anything : .firstChosen }

    /// The DoP formats, since a WAV file cannot hold native DSD.
    var dsdFormats: [AudioFormat] {
        [176_400, 352_800, 705_600].flatMap { rate in
            (1...6).map { AudioFormat(rate: rate, channels: $0, sample: .s24Packed, dsd: .dop) }
        }
    }

    func configure(_ format: AudioFormat, bufferFrames: Int) throws(SinkError) -> Int {
        try recording?.begin(format)
        rate = format.rate
        self.bufferFrames = bufferFrames
        stop()
        return bufferFrames
    }

    func level() throws(SinkError) -> SinkLevel {
        let played = startTime.map { Int(((now() - $0) * rate).components.seconds) } ?? 0
        guard played <= written else { throw .underrun }
        return SinkLevel(availableFrames: bufferFrames - (written - played), delay: written - played)
    }

    func write(_ samples: UnsafePointer<Int32>, frames: Int) throws(SinkError) {
        try recording?.append(samples, frames: frames)
        written += frames
    }

    func pad(_ silence: UnsafePointer<Int32>, frames: Int) { written += frames }

    func start() { startTime = now() }

    func stop() {
        startTime = nil
        written = 0
    }
}
