import TactusCore

/// A client of `org.freedesktop.DBus.ObjectManager`: a cache of one service's objects and properties, which is kept
/// current as the service starts, changes and exits.
@MainActor
package final class DBusObjectManager {
    package nonisolated static let interfaceName = "org.freedesktop.DBus.ObjectManager"
    private static let maxLoadAttemptCount = 10

    package let service: String
    /// The service's unique bus name, or `nil` until its objects are loaded.
    package private(set) var owner: String?
    /// Emits the properties that changed, or `nil` if objects or interfaces were added or removed.
    package let changes = Signal<(object: String, interface: String, names: Set<String>)?>()

    private let connection: DBusConnection
    private let root: String
    /// The properties, by object path and interface name.
    private var objects: [String: [String: DBusValue]] = [:]
    private let loading = TaskSlot()

    package init(of service: String, at root: String, on connection: DBusConnection) {
        self.service = service
        self.root = root
        self.connection = connection
        connection.subscribe(to: "sender='\(service)'")
        connection.subscribe(to: "sender='\(DBusConnection.daemonName)',member='NameOwnerChanged',arg0='\(service)'")
        connection.connections.observe(self) { $0.reload() }
        connection.signals.observe(self) { this, signal in this.handle(signal) }
    }

    /// Returns the objects that implement `interface`, with its properties, sorted by path.
    package func objects(implementing interface: String) -> [(path: String, properties: DBusValue)] {
        objects.compactMap { path, interfaces in interfaces[interface].map { (path, $0) } }.sorted { $0.0 < $1.0 }
    }

    /// The properties of `interface` on `object`, or `.absent`.
    package subscript(object: String, interface: String) -> DBusValue { objects[object]?[interface] ?? .absent }

    private func reload() {
        owner = nil
        objects = [:]
        changes.emit(nil)
        loading.start { [weak self, connection, service, root] in
            guard let name = try? await connection.callDaemon("GetNameOwner", [.string(service)]).first?.text else {
                return
            }
            // A service may acquire its name before it exports its object manager.
            for _ in 0..<Self.maxLoadAttemptCount {
                let reply = try? await connection.call(name, root, Self.interfaceName, "GetManagedObjects")
                try Task.checkCancellation()
                if let self, let managedObjects = reply?.first {
                    owner = name
                    objects = managedObjects.members.mapValues(\.members)
                    return changes.emit(nil)
                }
                try await connection.loop.sleep(for: .seconds(1))
            }
        }
    }

    private func handle(_ signal: DBusConnection.IncomingMessage) {
        if signal.sender == DBusConnection.daemonName, signal.member == "NameOwnerChanged", signal[0].text == service {
            return reload()
        }
        // Any client can send a unicast signal, so the sender must be checked.
        guard signal.sender == owner else { return }
        switch (signal.interface, signal.member) {
        case (Self.interfaceName, "InterfacesAdded"):
            objects[signal[0].text, default: [:]].merge(signal[1].members) { $1 }
        case (Self.interfaceName, "InterfacesRemoved"):
            for interface in signal[1].items { objects[signal[0].text]?[interface.text] = nil }
            if objects[signal[0].text]?.isEmpty == true { objects[signal[0].text] = nil }
        case (DBusConnection.propertiesInterface, "PropertiesChanged"):
            guard var properties = objects[signal.object]?[signal[0].text]?.members else { return }
            properties.merge(signal[1].members) { $1 }
            for name in signal[2].items { properties[name.text] = nil }
            objects[signal.object]?[signal[0].text] = .dictionary(properties)
            return changes.emit((signal.object, signal[0].text, Set(signal[1].members.keys)))
        default: return
        }
        changes.emit(nil)
    }
}
