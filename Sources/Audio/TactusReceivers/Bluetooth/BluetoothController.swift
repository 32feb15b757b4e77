import TactusAudioEngine
import TactusCore
import TactusDBus
import TactusNetwork
import TactusPlayerAPI

/// The controller of the Bluetooth adapter, its devices, and one `A2DPReceiver` for each connected A2DP source. It
/// exists while Bluetooth is enabled.
@MainActor package final class BluetoothController: BluetoothControlling {
    /// The volume that `unmuteOutput` sets: the middle of AVRCP's range of 0 to 127.
    private static let unmutedVolume = 64

    package let changes = Signal<Void>()
    package private(set) var devices: [BluetoothDevice] = []
    package private(set) var isReady = false
    package var pairingRequest: PairingRequest? { agent?.request }

    /// The name that other devices see.
    package var name: String { didSet { if name != oldValue { bluez.setAdapter("Alias", to: .string(name)) } } }
    /// The address of the device that is the audio output.
    package var outputAddress: String? {
        didSet {
            guard outputAddress != oldValue else { return }
            update()
            connectOutput()
        }
    }
    /// Emits when the output device's stream appears, so that it can be opened.
    package let outputReady = Signal<Void>()
    /// Emits when BlueZ has saved or removed a pairing.
    package let pairingChanges = Signal<Void>()

    private let host: ReceiverHost
    private let buttonPlayer: any PlayerControlling
    private let bluez: BlueZ
    private let streams: DBusObjectManager
    private var adapter: String?
    private var streamsOwner: String?
    private var receivers: [A2DPReceiver] = []
    private var agent: PairingAgent?
    private var buttons: AVRCPTarget?
    private var isOutputReady = false
    /// The output's transport, once it has reported its initial volume.
    private var checkedTransport: String?
    private let outputConnection = TaskSlot()
    private let tasks = TaskScope()

    /// Creates a controller. The buttons on headphones control `buttonPlayer`.
    package init(name: String, host: ReceiverHost, buttonPlayer: any PlayerControlling) {
        self.name = name
        self.host = host
        self.buttonPlayer = buttonPlayer
        bluez = BlueZ(link: DBusConnection(loop: host.loop))
        streams = DBusObjectManager(of: BlueALSA.service, at: BlueALSA.root, on: bluez.link)
        bluez.link.methodCallHandler = { [weak self] in self?.handle($0) ?? false }
        bluez.objects.changes.observe(self) { $0.update() }
        streams.changes.observe(self) { $0.update() }
    }

    /// Connects the output device if it is not connected, as when playback is requested.
    package func connectOutput() {
        guard isReady, !isOutputReady, !outputConnection.isRunning, let path = outputAddress.flatMap(bluez.path) else {
            return
        }
        outputConnection.start { [bluez] in
            try? await bluez.call(device: path, "ConnectProfile", .string(BlueZ.sinkProfile))
        }
    }

    package func openPairing(for purpose: PairingPurpose) -> Subscription {
        agent = nil
        let opened = PairingAgent(bluez: bluez, purpose: purpose)
        opened.requestChanges.observe(self) { $0.changes.emit() }
        agent = opened
        return Subscription { [weak self, weak opened] in if self?.agent === opened { self?.agent = nil } }
    }

    package func answerPairingRequest(_ accepts: Bool) { agent?.answer(accepts) }

    package func connect(_ device: BluetoothDevice, asOutput: Bool) async throws {
        guard let path = bluez.path(of: device.address) else { throw Self.makeUnreachableError(of: device) }
        if !device.isPaired {
            agent?.selectedDevice = path
            do { try await bluez.call(device: path, "Pair") } catch is DBusError {
                throw TactusError(translatable("\(device.name) would not pair. Put it in its pairing mode"))
            }
            trust(path)
        }
        do {
            try await bluez.call(
                device: path, "ConnectProfile", .string(asOutput ? BlueZ.sinkProfile : BlueZ.sourceProfile))
        } catch let error as DBusError {
            if ["AlreadyConnected", "InProgress"].contains(where: error.name.hasSuffix) { return }
            Log.info("Bluetooth: \(error)")
            throw Self.makeUnreachableError(of: device)
        }
    }

    package func disconnect(_ device: BluetoothDevice) {
        if let path = bluez.path(of: device.address) { bluez.send(path, BlueZ.deviceInterface, "Disconnect") }
    }

    package func forget(_ device: BluetoothDevice) async throws {
        guard let path = bluez.path(of: device.address), let adapter = bluez.adapter else { return }
        defer { pairingChanges.emit() }
        try await bluez.link.call(BlueZ.service, adapter, BlueZ.adapterInterface, "RemoveDevice", [.object(path)])
    }

    private static func makeUnreachableError(of device: BluetoothDevice) -> TactusError {
        TactusError(translatable("\(device.name) does not answer. Switch it on, and bring it near"), code: .unavailable)
    }

    private func handle(_ call: DBusConnection.IncomingMessage) -> Bool {
        guard call.sender == bluez.objects.owner else { return false }
        if call.object == PairingAgent.object, let agent {
            agent.handle(call)
        } else if call.object == AVRCPTarget.object, let buttons {
            buttons.handle(call)
        } else {
            return false
        }
        return true
    }

    /// Marks `device` as trusted, so that it can connect without confirmation.
    private func trust(_ device: String) {
        tasks.start { [bluez, pairingChanges] in
            defer { pairingChanges.emit() }
            try await bluez.link.setProperty(BlueZ.service, device, BlueZ.deviceInterface, "Trusted", to: .bool(true))
        }
    }

    private func update() {
        if adapter != bluez.adapter { configureAdapter(bluez.adapter) }
        // The radio is unblocked just before bluez-alsa starts, so `Powered` is set again when its bus owner changes.
        if streamsOwner != streams.owner { bluez.setAdapter("Powered", to: .bool(true)) }
        streamsOwner = streams.owner
        let before = (devices: devices, isReady: isReady)
        let isPowered = adapter.map { bluez.objects[$0, BlueZ.adapterInterface]["Powered"].isTrue } ?? false
        devices = bluez.devices
        isReady = isPowered && streams.owner != nil
        for device in devices
        where device.isPaired && !before.devices.contains(where: { $0.address == device.address && $0.isPaired }) {
            if let path = bluez.path(of: device.address), agent?.acceptedDevices.contains(path) == true { trust(path) }
        }
        updateStreams()
        if isReady, !before.isReady { reconnect() }
        if (devices, isReady) != before { changes.emit() }
    }

    private func configureAdapter(_ new: String?) {
        adapter = new
        agent = nil
        buttons = nil
        bluez.setAdapter("Alias", to: .string(name))
        bluez.setAdapter("Pairable", to: .bool(false))
        bluez.setAdapter("Discoverable", to: .bool(false))
        bluez.setAdapter("Powered", to: .bool(true))
    }

    private func updateStreams() {
        let all = streams.objects(implementing: BlueALSA.interface).compactMap(BlueALSA.Stream.init).filter {
            bluez.device(at: $0.device) != nil
        }
        receivers.removeAll { !all.contains($0.stream) }
        for stream in all where stream.isIncoming && !receivers.contains(where: { $0.stream == stream }) {
            do { receivers.append(try A2DPReceiver(stream, bluez: bluez, host: host)) } catch {
                Log.error("Bluetooth: \(error)")
            }
        }
        buttons = adapter.flatMap {
            outputAddress == nil ? nil : buttons ?? AVRCPTarget(bluez: bluez, adapter: $0, player: buttonPlayer)
        }
        let wasReady = isOutputReady
        isOutputReady = all.contains { stream in !stream.isIncoming && outputAddress.map(stream.isOfDevice) == true }
        if isOutputReady, !wasReady { outputReady.emit() }
        unmuteOutput()
    }

    /// Sets `unmutedVolume` if the output connects at absolute volume 0. Some headphones wait for the source to set it,
    /// which bluez-alsa never does with software volume. Other initial levels and later changes are left unchanged.
    private func unmuteOutput() {
        let device = outputAddress.flatMap { bluez.path(of: $0) }
        let transport = device.flatMap { bluez.findTransport(of: $0, profile: BlueZ.sourceProfile) }
        defer { checkedTransport = transport?.path }
        guard let transport, transport.path != checkedTransport, transport.volume == 0 else { return }
        bluez.setVolume(Self.unmutedVolume, ofTransport: transport.path)
    }

    /// Connects to the paired devices, which do not reconnect by themselves, after bluez-alsa has had time to register
    /// its profiles.
    private func reconnect() {
        tasks.start { [weak self, clock = host.clock] in
            try await clock.sleep(for: .seconds(2))
            guard let self else { return }
            connectOutput()
            for device in devices where device.isPaired && device.isSender && device.address != outputAddress {
                guard let path = bluez.path(of: device.address) else { continue }
                bluez.send(path, BlueZ.deviceInterface, "ConnectProfile", .string(BlueZ.sourceProfile))
            }
        }
    }
}
