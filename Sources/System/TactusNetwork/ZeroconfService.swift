import TactusCore
import TactusDBus

/// A DNS-SD service that Avahi advertises until this object is released. It is registered again if Avahi restarts.
package final class ZeroconfService {
    private static let serverInterface = "org.freedesktop.Avahi.Server"
    private static let entryGroupInterface = "org.freedesktop.Avahi.EntryGroup"
    private static let runningState = 2
    private static let reconnectDelay = Duration.seconds(10)

    package let port: Int
    private let stop: Wakeup

    package init(of type: String, port: Int) throws {
        self.port = port
        stop = try Wakeup()
        Thread.start("announcement") { [stop] in
            // At boot, D-Bus starts after the player.
            while (try? Self.publish(type, port: port, until: stop.descriptor)) == nil,
                !stop.descriptor.waitUntilReadable(timeout: Self.reconnectDelay)
            {}
        }
    }

    deinit { stop.signal() }

    /// Registers the service, and blocks until `stop` is readable. Avahi withdraws it when the connection closes.
    private static func publish(_ type: String, port: Int, until stop: FileDescriptor) throws {
        let bus = try BlockingDBusConnection(service: "org.freedesktop.Avahi")
        try bus.subscribe(to: "StateChanged", of: "/", serverInterface)
        var entryGroup: String?
        repeat {
            if let oldGroup = entryGroup.take() { _ = try? bus.call(oldGroup, entryGroupInterface, "Free") }
            guard (try? bus.call("/", serverInterface, "GetState"))?.first?.number == runningState else { continue }
            // Avahi has already made the host's name unique on the network.
            let name = "Tactus on " + (try bus.call("/", serverInterface, "GetHostName").first?.text ?? "")
            let newGroup = try bus.call("/", serverInterface, "EntryGroupNew").first?.text ?? ""
            entryGroup = newGroup
            // This fails if a static service file has the same name, in which case that file advertises the service.
            _ = try? bus.call(
                newGroup, entryGroupInterface, "AddService", .int32(-1), .int32(-1), .number(0),
                .string(String(name.prefix(63))),
                .string(type),
                .string(""), .string(""), .uint16(UInt16(clamping: port)), .emptyByteArrays)
            _ = try? bus.call(newGroup, entryGroupInterface, "Commit")
        } while try bus.waitFor(signal: "StateChanged", until: stop) != nil
    }
}
