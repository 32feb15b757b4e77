import TactusAudioEngine
import TactusConfig
import TactusControl
import TactusCore
import TactusHost
import TactusNetwork
import TactusPlayer
import TactusPlayerAPI
import TactusReceivers

/// The feature that runs Bluetooth audio input and output while `bluetooth.enabled` is on.
final class BluetoothFeature: ReceiverFeature, BluetoothProviding {
    let changes = Signal<Void>()
    private let player: Player
    /// The player that the buttons of headphones control.
    private let buttonPlayer: any PlayerControlling
    private var controller: BluetoothController? { didSet { changes.emit() } }

    init(_ context: ReceiverContext, player: Player, buttonPlayer: any PlayerControlling) {
        self.player = player
        self.buttonPlayer = buttonPlayer
        super.init(title: ReceiverService.bluetooth.title, context: context)
    }

    var bluetooth: (any BluetoothControlling)? { controller }

    override func registerRoutes(in routes: ControlRoutes) {
        routes.register("bluetooth list") { [self] _ -> [String: [BluetoothDeviceReply]] in
            ["devices": try requireController().devices.filter(\.isPaired).map(BluetoothDeviceReply.init)]
        }
        routes.register("bluetooth forget") { [self] request in
            let controller = try requireController()
            let query = try request.argument(0, expected: "a device's address or name") { $0 }
            let matches = controller.devices.filter {
                $0.isPaired && ($0.address == query.uppercased() || $0.name == query)
            }
            guard matches.count == 1 else {
                throw TactusError(
                    "\(matches.isEmpty ? "no paired device is" : "several devices are") called '\(query.printable)'",
                    advice: "'tactus bluetooth list' gives their addresses")
            }
            try await controller.forget(matches[0])
        }
    }

    override func apply(_ settings: Settings) {
        if settings.bluetoothEnabled != isEnabled {
            isEnabled = settings.bluetoothEnabled
            controller = isEnabled ? makeController(name: settings.deviceName ?? DeviceName.current.text) : nil
            reconfigure { [context, isEnabled] in try await context.send { .setBluetooth(isEnabled) } }
        }
        guard let controller else { return }
        if let name = settings.deviceName { controller.name = name }
        controller.outputAddress =
            if case .bluetooth(let address) = OutputSpec(Path(settings.audioDevice)) { address } else { nil }
    }

    private func makeController(name: String) -> BluetoothController {
        let controller = BluetoothController(name: name, host: context.host, buttonPlayer: buttonPlayer)
        controller.changes.observe(changes) { $0.emit() }
        controller.outputReady.observe(player) { $0.retryOutput() }
        controller.pairingChanges.observe(self) { this in
            this.tasks.start(reportingTo: this.context.hud) { try await this.context.send { .keepPairings } }
        }
        player.outputOpenFailures.observe(controller) { $0.connectOutput() }
        return controller
    }

    private func requireController() throws -> BluetoothController {
        guard let controller else {
            throw TactusError(
                "Bluetooth is off", code: .unavailable, advice: "Run: tactus config set bluetooth.enabled on")
        }
        return controller
    }
}

extension BluetoothDeviceReply {
    fileprivate init(_ device: BluetoothDevice) {
        self.init()
        address = device.address
        name = device.name
        connected = device.isConnected
        sender = device.isSender
        output = device.isOutput ? device.outputName : nil
    }
}
