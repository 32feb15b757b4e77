import FoundationEssentials
import TactusAudioEngine
import TactusCore
import TactusMedia
import TactusPlayerAPI

/// The audio source for one sender, such as a phone, whatever the protocol. It becomes active when samples arrive.
///
/// A receiver passes the PCM to `sampleHandler`, and sets the metadata, the position and the remote control.
@MainActor package final class ReceiverSource: AudioSource {
    /// Untrusted metadata from the sender, which `nowPlaying` truncates and sanitises.
    struct Metadata: Equatable {
        var title: String?
        var artist: String?
        var album: String?
        var duration: Double?
        var picture: Data?
    }

    /// The sender's response to a pause that the player requested.
    private enum PauseState: Equatable {
        case requested(Duration)
        case confirmed
        /// The sender kept playing, so a later gap in its samples does not mean that its user pressed play.
        case ignored
    }

    /// The time without samples after which the sender counts as paused.
    private nonisolated static let idleTimeout = Duration.milliseconds(700)
    /// The time within which the samples must stop for a pause to count as confirmed. A sender may send silence first.
    private static let pauseTimeout = Duration.seconds(15)

    package let changes = Signal<Void>()

    var senderName: String? { didSet { changes.emit() } }
    var metadata = Metadata() { didSet { if metadata != oldValue { changes.emit() } } }
    /// The function that forwards a command to the sender, or `nil` if the sender accepts none.
    var remoteControl: ((TransportCommand) -> Void)? { didSet { changes.emit() } }
    /// The commands that `remoteControl` supports.
    var remoteCapabilities: NowPlaying.Capabilities = [.pause, .skip]
    /// Whether the sender reports that it is paused. Its samples may then be only a notification sound.
    var isSenderPaused = false {
        didSet {
            streamWriter.setSilenceTimeout(isSenderPaused ? 0.5 : 10)
            if oldValue, !isSenderPaused { senderStarted() }
        }
    }
    let streamWriter: ReceiverStreamWriter
    let volume: VolumeSynchronizer

    private let descriptor: SourceDescriptor
    private let codec: String
    private let isLossless: Bool
    private let input: AudioInput
    private let host: ReceiverHost
    private var isFlowing = false
    private var isAudible = false
    private var pause: PauseState?
    private var format: AudioFormat?
    private var lastPosition = (seconds: 0.0, time: Duration.zero)

    init(
        _ descriptor: SourceDescriptor, codec: String, isLossless: Bool, streamWriter: ReceiverStreamWriter,
        input: AudioInput, host: ReceiverHost
    ) {
        self.descriptor = descriptor
        self.codec = codec
        self.isLossless = isLossless
        self.streamWriter = streamWriter
        self.input = input
        self.host = host
        volume = VolumeSynchronizer(player: host.player, clock: host.clock)
        input.writerChanges.observe(self) { $0.connect() }
        host.policyChanges.observe(self) { if $0.input.isSelected, !$0.host.mayPlay() { try? $0.perform(.stop) } }
    }

    /// The handler for the `PipeReader` that reads the sender's PCM.
    var sampleHandler: @Sendable (PipeReader.ReadResult) -> Duration? {
        // A pending task must not retain the source, which could then claim the output after its sender has left.
        let report: @MainActor (Bool) -> Void = { [weak self] in self?.setFlowing($0) }
        return { [streamWriter] result in
            let wasFlowing = streamWriter.isFlowing
            switch result {
            case .bytes(let bytes): streamWriter.write(bytes)
            case .timeout: streamWriter.markStopped()
            case .end: streamWriter.markStopped(isEndOfFile: true)
            }
            let isFlowing = streamWriter.isFlowing
            if isFlowing != wasFlowing { Task { @MainActor in report(isFlowing) } }
            return isFlowing ? Self.idleTimeout : nil
        }
    }

    package var nowPlaying: NowPlaying {
        func sanitize(_ text: String?) -> String? {
            text.map { String($0.unicodeScalars.prefix(300)).printable.trimmed }.flatMap { $0.isEmpty ? nil : $0 }
        }
        var now = NowPlaying(source: descriptor)
        now.state = isAudible ? .playing : .paused
        now.capabilities = remoteControl != nil ? remoteCapabilities : isFlowing && !isAudible ? [.pause] : []
        now.senderName = sanitize(senderName)
        now.duration = metadata.duration.flatMap { (1...1e6).contains($0) ? $0 : nil }
        now.track = Track(
            path: "", title: sanitize(metadata.title) ?? now.senderName ?? descriptor.title,
            artist: sanitize(metadata.artist), album: sanitize(metadata.album), duration: now.duration)
        now.picture = metadata.picture
        now.position = min(lastPosition.seconds, now.duration ?? .infinity)
        now.positionTime = lastPosition.time
        let sourceFormat = streamWriter.format
        now.encoding = .init(
            codec: codec, rate: sourceFormat.rate, channels: sourceFormat.channels, bits: isLossless ? 16 : nil)
        now.format = format
        now.processingSteps = [.driftCorrection]
        if let rate = format?.rate, rate != sourceFormat.rate {
            now.processingSteps.append(.resampling(from: sourceFormat.rate, to: rate))
        }
        now.latency = streamWriter.latency
        return now
    }

    /// Runs `command`. A pause always stops the output, whether or not the sender obeys it.
    package func perform(_ command: TransportCommand) throws(PlayerError) {
        switch command {
        case .pause, .stop:
            if isAudible {
                remoteControl?(.pause)
                pause = .requested(host.clock.now)
            }
            stopOutput()
            if command == .stop { releaseOutput() }
        case .play where isAudible: break
        case .play where isFlowing || remoteControl != nil:
            remoteControl?(.play)
            pause = nil
            if isFlowing { startOutput(isRequested: true) }
        case .next, .previous, .seek:
            let capability: NowPlaying.Capabilities = command == .next || command == .previous ? .skip : .seek
            guard let remoteControl, remoteCapabilities.contains(capability) else { fallthrough }
            remoteControl(command)
        case .play: throw .unsupportedBySource(descriptor)
        }
    }

    func setPosition(to seconds: Double) {
        lastPosition = (seconds.isFinite ? seconds.clamped(to: 0...1e6) : 0, host.clock.now)
        changes.emit()
    }

    /// Records that the user pressed play on the sender.
    func senderStarted() {
        pause = nil
        if isFlowing { startOutput() }
    }

    /// Clears the sender's metadata, and makes the queue the active source again without resuming it.
    func senderLeft() {
        stopOutput()
        releaseOutput()
        metadata = Metadata()
        senderName = nil
        lastPosition.seconds = 0
    }

    private func setFlowing(_ isFlowing: Bool) {
        self.isFlowing = isFlowing
        if !isFlowing, case .requested(let time) = pause {
            pause = host.clock.now - time < Self.pauseTimeout ? .confirmed : .ignored
        }
        if isFlowing { startOutput() } else { stopOutput() }
    }

    /// Makes this the active source, if the policy allows it.
    ///
    /// - Parameter isRequested: Whether a `play` command is the cause, which overrides an earlier pause.
    private func startOutput(isRequested: Bool = false) {
        guard !isAudible else { return }
        guard host.mayPlay() else {
            Log.info("\(descriptor.title): the schedule or the access policy does not let a sender play")
            return remoteControl?(.pause) ?? ()
        }
        let wouldDisturb = pause != nil || !input.isSelected && host.player.status.state == .playing
        guard isRequested || pause != .ignored && !(isSenderPaused && wouldDisturb) else { return }
        pause = nil
        input.isPlaying = true
        input.flush()
        isAudible = true
        lastPosition.time = host.clock.now
        connect()
    }

    private func stopOutput() {
        if isAudible { lastPosition.seconds += (host.clock.now - lastPosition.time).seconds }
        isAudible = false
        connect()
        input.isPlaying = false
        input.flush()
    }

    private func releaseOutput() {
        input.release()
        volume.isActive = false
    }

    private func connect() {
        format = streamWriter.connect(to: isAudible ? input.writer : nil)
        volume.isActive = input.isSelected
        changes.emit()
    }
}
