import TactusCore
import TactusDBus
import TactusPlayerAPI

/// The D-Bus client for shairport-sync's remote control, which forwards commands to a sender that accepts them.
@MainActor final class AirPlayRemote {
    /// The bus name's prefix. Tactus's shairport-sync is denied the plain name, so it appends `.i` and its process id.
    private static let namePrefix = "org.gnome.ShairportSync.i"
    private static let object = "/org/gnome/ShairportSync"
    private static let interface = "org.gnome.ShairportSync.RemoteControl"

    let availabilityChanges = Signal<Void>()
    private(set) var isAvailable = false { didSet { if isAvailable != oldValue { availabilityChanges.emit() } } }
    private let connection: DBusConnection
    private let refreshTask = TaskSlot()
    private var service: String?

    init(loop: EventLoop) {
        connection = DBusConnection(loop: loop)
        connection.subscribe(to: "path='\(Self.object)',member='PropertiesChanged',arg0='\(Self.interface)'")
        connection.signals.observe(self) { this, signal in if signal[1]["Available"] != .absent { this.refresh() } }
    }

    /// Looks up shairport-sync's bus name, and whether its current sender accepts commands.
    func refresh() {
        refreshTask.start { [self] in
            let names = try? await connection.callDaemon("ListNames", [])
            try Task.checkCancellation()
            service = names?.first?.items.map(\.text).first { $0.hasPrefix(Self.namePrefix) }
            var reply: [DBusValue]?
            if let service {
                let arguments: [DBusValue] = [.string(Self.interface), .string("Available")]
                reply = try? await connection.call(
                    service, Self.object, DBusConnection.propertiesInterface, "Get", arguments)
                try Task.checkCancellation()
            }
            isAvailable = reply?.first?.isTrue == true
        }
    }

    func send(_ command: TransportCommand) { if let method = command.methodName { send(method) } }

    /// Sets the sender's volume to `level`, from 0 to 1.
    func setVolume(_ level: Double) { send("SetAirplayVolume", [.double(30 * level - 30)]) }

    private func send(_ method: String, _ arguments: [DBusValue] = []) {
        if let service, isAvailable { connection.send(service, Self.object, Self.interface, method, arguments) }
    }
}

extension TransportCommand {
    /// The method name in MPRIS and the interfaces modelled on it, or `nil` for a seek.
    var methodName: String? {
        switch self {
        case .play: "Play"
        case .pause, .stop: "Pause"
        case .next: "Next"
        case .previous: "Previous"
        case .seek: nil
        }
    }
}
