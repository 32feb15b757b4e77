import CSystemd
import Glibc
import TactusCore

/// A synchronous connection to one service on the system bus, for background threads and command-line tools.
package final class BlockingDBusConnection {

    private let service: String
    private var handle: OpaquePointer?
    /// The subscribed interface by signal name. A unicast signal arrives without a match rule, and may have the same
    /// name.
    private var interfaces: [String: String] = [:]

    package init(service: String) throws {
        self.service = service
        try checkBusResult(sd_bus_open_system(&handle))
    }

    deinit { sd_bus_flush_close_unref(handle) }

    /// Calls a method and returns the reply's arguments. It does not auto-start the service.
    @discardableResult
    package func call(_ object: String, _ interface: String, _ method: String, _ arguments: DBusValue...) throws
        -> [DBusValue]
    {
        let request = try DBusMessage(on: handle, calling: service, object, interface, method, arguments)

        var error = sd_bus_error()
        var reply = OpaquePointer?.none
        defer { sd_bus_error_free(&error) }
        guard withExtendedLifetime(request, { sd_bus_call(handle, request.handle, 0, &error, &reply) }) >= 0 else {
            throw DBusError(error)
        }
        return try DBusMessage(owning: reply).readValues()
    }

    /// Adds a match rule for `signal`, so that `waitFor(signal:…)` receives it. The service need not be running yet.
    package func subscribe(to signal: String, of object: String, _ interface: String) throws {
        try checkBusResult(sd_bus_match_signal(handle, nil, service, object, interface, signal, nil, nil))
        interfaces[signal] = interface
    }

    /// Returns the arguments of the next `signal`, or `nil` once `stop` is readable.
    package func waitFor(signal: String, until stop: FileDescriptor) throws -> [DBusValue]? {
        while true {
            var received: OpaquePointer?
            if try checkBusResult(sd_bus_process(handle, &received)) == 0 {
                var entries = [sd_bus_get_fd(handle), stop.raw].map {
                    pollfd(fd: $0, events: Int16(POLLIN), revents: 0)
                }
                try systemCall("wait for D-Bus") { poll(&entries, 2, -1) }
                if entries[1].revents != 0 { return nil }
            } else if let values = try arguments(of: received, ifItIs: signal) {
                return values
            }
        }
    }

    /// Returns the arguments of the next `signal`, or `nil` at the uptime `deadline`.
    package func waitFor(signal: String, before deadline: Duration) throws -> [DBusValue]? {
        while .uptime < deadline {
            var received: OpaquePointer?
            if try checkBusResult(sd_bus_process(handle, &received)) == 0 {
                sd_bus_wait(handle, UInt64(clamping: Int(rounding: (deadline - .uptime).seconds * 1e6)))
            } else if let values = try arguments(of: received, ifItIs: signal) {
                return values
            }
        }
        return nil
    }

    private func arguments(of received: OpaquePointer?, ifItIs signal: String) throws -> [DBusValue]? {
        let message = DBusMessage(owning: received)
        return received != nil && sd_bus_message_is_signal(message.handle, interfaces[signal], signal) > 0
            ? try message.readValues() : nil
    }
}
