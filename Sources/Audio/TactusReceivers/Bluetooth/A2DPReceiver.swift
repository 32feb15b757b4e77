import TactusAudioEngine
import TactusCore
import TactusPlayerAPI

/// The receiver for one A2DP source: PCM from bluez-alsa, and metadata, remote control and volume from BlueZ.
@MainActor final class A2DPReceiver {
    /// The jitter buffer in seconds, which covers bursts and retransmissions.
    private static let latency = 0.2
    private static let maxVolume = 127.0

    static let descriptor = SourceDescriptor(receiverID: "bluetooth", title: "Bluetooth", iconName: "bluetooth")

    let stream: BlueALSA.Stream
    private let source: ReceiverSource
    private let bluez: BlueZ
    private var reader: PipeReader?
    private var control: FileDescriptor?
    private let openTask = TaskSlot()
    private var player: String?
    private var volume: Int?

    init(_ stream: BlueALSA.Stream, bluez: BlueZ, host: ReceiverHost) throws {
        self.stream = stream
        self.bluez = bluez
        let streamWriter = ReceiverStreamWriter(format: stream.format, latency: Self.latency)
        source = try host.addSource {
            ReceiverSource(
                Self.descriptor, codec: stream.codec, isLossless: false, streamWriter: streamWriter, input: $0,
                host: host)
        }
        source.volume.sendVolume = { [weak self] in self?.sendVolume($0) }
        bluez.objects.changes.observe(self) { this, change in
            guard change?.object.hasPrefix(stream.device) != false else { return }
            this.updateMetadata(positionChanged: change?.names.contains("Position") == true)
        }
        updateMetadata(positionChanged: true)
        openStream(clock: host.clock)
    }

    deinit { MainActor.assumeIsolated { source.senderLeft() } }

    /// Opens the stream's pipe, and retries every 2 s until that succeeds.
    private func openStream(clock: any Scheduler) {
        openTask.start { [weak self, connection = bluez.link, path = stream.path] in
            while true {
                // The player applies the sender's volume, so bluez-alsa must not.
                connection.sendProperty(BlueALSA.service, path, BlueALSA.interface, "SoftVolume", to: .bool(false))
                let reply = try? await connection.call(BlueALSA.service, path, BlueALSA.interface, "Open")
                if let descriptors = reply?.compactMap(\.descriptor), descriptors.count == 2, let self {
                    control = descriptors[1]
                    reader = try PipeReader(descriptors[0], named: "bluetooth", handler: source.sampleHandler)
                    return
                }
                try await clock.sleep(for: .seconds(2))
            }
        }
    }

    private func updateMetadata(positionChanged: Bool) {
        source.senderName = bluez.device(at: stream.device)?.name
        let players = bluez.childObjects(BlueZ.playerInterface, of: stream.device)
        let current =
            players.first { $0.properties["Status"].text == "playing" } ?? players.first { $0.path == player }
            ?? players.first
        let playerChanged = current?.path != player
        player = current?.path
        if playerChanged {
            source.remoteControl = player.map { path in
                { [bluez] in $0.methodName.map { bluez.send(path, BlueZ.playerInterface, $0) } }
            }
        }
        let properties = current?.properties ?? .absent
        let track = properties["Track"]
        source.metadata = .init(
            title: track["Title"].text, artist: track["Artist"].text, album: track["Album"].text,
            duration: Double(track["Duration"].number) / 1000)
        // `UInt32.max` means that the position is unknown.
        if positionChanged || playerChanged, case let position = properties["Position"].number, position < UInt32.max {
            source.setPosition(to: Double(position) / 1000)
        }
        source.isSenderPaused = ["paused", "stopped"].contains(properties["Status"].text)
        let level = transport?.volume
        guard level != volume else { return }
        if volume == nil { source.volume.resynchronize() }
        volume = level
        if let level { source.volume.senderVolumeChanged(to: Double(level) / Self.maxVolume) }
    }

    private var transport: (path: String, volume: Int)? {
        bluez.findTransport(of: stream.device, profile: BlueZ.sinkProfile)
    }

    private func sendVolume(_ level: Double) {
        if let transport { bluez.setVolume(Int(rounding: level * Self.maxVolume), ofTransport: transport.path) }
    }
}
