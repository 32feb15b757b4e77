import Synchronization
import TactusCore
import TactusNetwork
import TactusPlayerAPI
import TactusWorkerProtocol

/// The AirPlay receiver, which reads PCM and metadata from shairport-sync's pipes and sends it remote control commands.
@MainActor package final class AirPlayReceiver {
    /// The metadata parser, which only the thread of the metadata pipe uses.
    private final class SharedParser: Sendable {
        let parser = Mutex(AirPlayMetadataParser())
    }

    static let descriptor = SourceDescriptor(receiverID: "airplay", title: "AirPlay", iconName: "airplay")

    private let source: ReceiverSource
    private let remote: AirPlayRemote
    private var hasSession = false
    private var readers: [PipeReader] = []

    package init(host: ReceiverHost, directory: Path = AirPlayConfiguration.directory) throws {
        let writer = ReceiverStreamWriter(
            format: StreamFormat(rate: 44100, channels: 2), latency: AirPlayConfiguration.bufferSeconds)
        source = try host.addSource {
            ReceiverSource(
                Self.descriptor, codec: "alac", isLossless: true, streamWriter: writer, input: $0, host: host)
        }
        remote = AirPlayRemote(loop: host.loop)
        remote.availabilityChanges.observe(self) { $0.updateRemoteControl() }
        source.volume.sendVolume = { [weak remote] in remote?.setVolume($0) }
        readers = [
            try PipeReader(
                fifo: directory / AirPlayConfiguration.audioPipe, named: "airplay", handler: source.sampleHandler),
            try PipeReader(
                fifo: directory / AirPlayConfiguration.metadataPipe, named: "airplay-titles",
                handler: makeMetadataHandler()),
        ]
    }

    deinit { MainActor.assumeIsolated { source.senderLeft() } }

    private func makeMetadataHandler() -> @Sendable (PipeReader.ReadResult) -> Duration? {
        // The reader's thread must never retain `self`, whose `deinit` has to run on the main actor.
        let report: @MainActor (AirPlayMetadataParser.Event) -> Void = { [weak self] in self?.handle($0) }
        return { [shared = SharedParser()] result in
            let events = shared.parser.withLock { parser in
                if case .bytes(let bytes) = result { return parser.parse(bytes) }
                parser = AirPlayMetadataParser()
                return [.pipeClosed]
            }
            if !events.isEmpty { Task { @MainActor in for event in events { report(event) } } }
            // Limit the rate at which a faulty shairport-sync can cause UI updates.
            Thread.sleep(for: .milliseconds(5))
            return nil
        }
    }

    private func updateRemoteControl() {
        source.remoteControl = remote.isAvailable ? { [weak remote] in remote?.send($0) } : nil
        source.volume.resynchronize()
        if !hasSession, !remote.isAvailable { source.senderLeft() }
    }

    private func handle(_ event: AirPlayMetadataParser.Event) {
        switch event {
        case .began:
            hasSession = true
            source.volume.resynchronize()
            source.senderStarted()
            remote.refresh()
        case .ended, .pipeClosed:
            hasSession = false
            // Apple's senders end the session during a pause, and still accept the command to resume.
            if event == .pipeClosed || !remote.isAvailable { source.senderLeft() }
            remote.refresh()
        case .sender(let name): source.senderName = name
        case .song(let title, let artist, let album, let duration):
            // The duration and the picture may arrive separately from the titles, in any order.
            source.metadata = ReceiverSource.Metadata(
                title: title, artist: artist, album: album, duration: duration ?? source.metadata.duration,
                picture: source.metadata.picture)
        case .picture(let picture): source.metadata.picture = picture.isEmpty ? nil : picture
        case .progress(let position, let duration):
            source.metadata.duration = duration
            source.setPosition(to: position)
        case .volume(let level): source.volume.senderVolumeChanged(to: level)
        }
    }
}
