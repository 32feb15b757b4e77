import Glibc
import TactusCore
import TactusDBus

/// A D-Bus client of the RAUC service. It holds a connection only during a call, and starts the service on demand.
@MainActor
package struct RAUCClient: SlotInstaller {
    /// A connection to one instance of the service, so that calls fail if the service restarts.
    @MainActor
    private struct Session {
        let connection: DBusConnection
        let uniqueName: String

        @discardableResult
        func call(_ method: String, _ arguments: DBusValue..., interface: String = RAUCClient.interface) async throws
            -> DBusValue
        {
            do {
                let reply = try await connection.call(
                    uniqueName, "/", interface, method, arguments, timeout: RAUCClient.callTimeout)
                return reply.first ?? .absent
            } catch let error as DBusError {
                throw UpdateError(raucMessage: error.message.description)
            }
        }
    }

    private nonisolated static let service = "de.pengutronix.rauc"
    private nonisolated static let interface = "de.pengutronix.rauc.Installer"
    private nonisolated static let callTimeout = Duration.seconds(60)
    private static let pollInterval = Duration.milliseconds(250)

    private let link: Path
    private let busAddress: String?
    private let loop: EventLoop

    /// - Parameters:
    ///   - runtimeDirectory: The directory for a symbolic link to the bundle, whose own path need not be UTF-8.
    ///   - busAddress: The address of the bus, or nil for the system bus.
    package init(runtimeDirectory: Path, busAddress: String? = nil, loop: EventLoop) {
        link = runtimeDirectory / "update.raucb"
        self.busAddress = busAddress
        self.loop = loop
    }

    package func inspect(_ file: Path) async throws -> BundleManifest {
        let fields = try await connect().call("InspectBundle", makeLink(to: file), .dictionary([:]))
        let update = fields["update"]
        var manifest = BundleManifest(
            release: SystemRelease(version: update["version"].text, build: update["build"].text),
            notes: fields["meta"]["tactus"]["notes"].text.lines.map(\.printable).joined(separator: "\n").trimmed)
        manifest.compatible = update["compatible"].text
        manifest.hash = fields.members["manifest-hash"]?.text
        return manifest
    }

    package func install(_ file: Path, manifest: BundleManifest, onProgress: @MainActor (Int) -> Void) async throws {
        if let hash = manifest.hash, try await inspect(file).hash != hash {
            throw UpdateError.damaged("the file has changed since it was inspected")
        }
        let session = try await connect()
        try await session.call("InstallBundle", makeLink(to: file), .dictionary([:]))
        while true {
            try await loop.sleep(for: Self.pollInterval)
            let properties = try await session.call(
                "GetAll", .string(Self.interface), interface: DBusConnection.propertiesInterface)
            guard properties["Operation"].text == "idle" else {
                onProgress((properties["Progress"].items.first?.number ?? 0).clamped(to: 0...100))
                continue
            }
            let lastError = properties["LastError"].text
            guard lastError.isEmpty else { throw UpdateError(raucMessage: lastError) }
            return
        }
    }

    package func mark(_ mark: SlotMark) async throws {
        let arguments: (state: String, slot: String) =
            switch mark {
            case .commitBooted: ("good", "booted")
            case .activateOther: ("active", "other")
            case .invalidateOther: ("bad", "other")
            }
        try await connect().call("Mark", .string(arguments.state), .string(arguments.slot))
    }

    private func connect() async throws -> Session {
        let connection = DBusConnection(address: busAddress, loop: loop)
        // The connection is opened by a timer with no delay.
        try await loop.sleep(for: .zero)
        do {
            // This fails for a service that was started without D-Bus activation, which `GetNameOwner` still finds.
            _ = try? await connection.callDaemon(
                "StartServiceByName", [.string(Self.service), .number(0)], timeout: Self.callTimeout)
            let owner = try await connection.callDaemon("GetNameOwner", [.string(Self.service)])
            return Session(connection: connection, uniqueName: owner.first?.text ?? Self.service)
        } catch let error as DBusError {
            throw UpdateError.serviceUnavailable(error.message.description)
        }
    }

    /// Points `link` at `file`, and returns its path as an argument.
    private func makeLink(to file: Path) throws -> DBusValue {
        try? Files.remove(link)
        try systemCall("create \(link)") { file.withCString { target in link.withCString { symlink(target, $0) } } }
        return .string(link.description)
    }
}
