import CSystemd
import Glibc
import TactusCore

/// A non-blocking connection to the system bus, driven by the event loop. It reconnects while the bus is unavailable.
@MainActor
package final class DBusConnection {
    /// A received signal or method call.
    package struct IncomingMessage {
        /// The unique bus name of the sender.
        package let sender: String
        package let object: String
        package let interface: String
        package let member: String
        package let arguments: [DBusValue]
        fileprivate let message: DBusMessage

        /// The argument at `index`, or `.absent` if there is none.
        package subscript(index: Int) -> DBusValue { arguments.indices.contains(index) ? arguments[index] : .absent }
    }

    package nonisolated static let propertiesInterface = "org.freedesktop.DBus.Properties"
    package nonisolated static let daemonName = "org.freedesktop.DBus"
    private static let daemonObject = "/org/freedesktop/DBus"
    private static let reconnectDelay = Duration.seconds(3)

    /// Emits each time that a connection is established.
    package let connections = Signal<Void>()
    package let signals = Signal<IncomingMessage>()
    /// Handles a method call. It must eventually call `reply` or `reject`, or return `false` for an unknown method.
    package var methodCallHandler: (IncomingMessage) -> Bool = { _ in false }

    let loop: EventLoop
    private let address: String?
    private var handle: OpaquePointer?
    private var watch: (events: Int32, subscription: Subscription)?
    private var reconnectTimer: Timer?
    private var matchRules: [String] = []
    /// The awaited replies, by the cookie of the call.
    private var pendingCalls: [UInt64: Promise<[DBusValue]>] = [:]
    /// The cookie of a call whose reply has arrived but whose caller has not resumed. Later messages are held back
    /// meanwhile, so that a signal cannot overtake the reply that it updates.
    private var resumingCookie: UInt64?

    /// - Parameter address: The address of a bus to use instead of the system bus.
    package init(address: String? = nil, loop: EventLoop) {
        self.address = address
        self.loop = loop
        reconnectTimer = loop.schedule(after: .zero) { [weak self] in self?.connect() }
    }

    deinit {
        MainActor.assumeIsolated {
            reconnectTimer?.cancel()
            watch = nil
            _ = sd_bus_close_unref(handle)
        }
    }

    /// Subscribes to the signals that satisfy the match `rule`, on this and every later connection.
    package func subscribe(to rule: String) {
        matchRules.append(rule)
        addMatch(rule)
    }

    /// Calls a method, and returns the arguments of the reply.
    ///
    /// - Throws: `DBusError` for an error reply, a lost connection or an expired `timeout`.
    @discardableResult
    package func call(
        _ service: String, _ object: String, _ interface: String, _ method: String, _ arguments: [DBusValue] = [],
        timeout: Duration = .seconds(10)
    ) async throws -> [DBusValue] {
        guard let request = try? DBusMessage(on: handle, calling: service, object, interface, method, arguments),
            let cookie = send(request)
        else { throw DBusError.disconnected }
        let reply = Promise<[DBusValue]>()
        pendingCalls[cookie] = reply
        let timer = loop.schedule(after: timeout) { reply.reject(DBusError.timedOut) }
        defer {
            timer.cancel()
            if pendingCalls[cookie] === reply { pendingCalls[cookie] = nil }
            if resumingCookie == cookie {
                resumingCookie = nil
                loop.schedule(after: .zero) { [weak self] in self?.process() }
            }
        }
        return try await reply.value
    }

    /// Calls a method of the bus daemon.
    @discardableResult
    package func callDaemon(_ method: String, _ arguments: [DBusValue], timeout: Duration = .seconds(10)) async throws
        -> [DBusValue]
    {
        try await call(Self.daemonName, Self.daemonObject, Self.daemonName, method, arguments, timeout: timeout)
    }

    /// Calls a method immediately, and ignores the reply.
    package func send(
        _ service: String, _ object: String, _ interface: String, _ method: String, _ arguments: [DBusValue] = []
    ) {
        if let request = try? DBusMessage(on: handle, calling: service, object, interface, method, arguments) {
            send(request)
        }
    }

    package func setProperty(
        _ service: String, _ object: String, _ interface: String, _ name: String, to value: DBusValue
    ) async throws {
        try await call(
            service, object, Self.propertiesInterface, "Set", [.string(interface), .string(name), .variant(value)])
    }

    /// Sets a property immediately, and ignores the reply.
    package func sendProperty(
        _ service: String, _ object: String, _ interface: String, _ name: String, to value: DBusValue
    ) {
        send(service, object, Self.propertiesInterface, "Set", [.string(interface), .string(name), .variant(value)])
    }

    package func reply(to call: IncomingMessage, with values: [DBusValue] = []) {
        var message: OpaquePointer?
        sd_bus_message_new_method_return(call.message.handle, &message)
        send(DBusMessage(owning: message), appending: values)
    }

    package func reject(_ call: IncomingMessage, as errorName: String) {
        var error = sd_bus_error()
        defer { sd_bus_error_free(&error) }
        sd_bus_error_set(&error, errorName, "refused")
        var message: OpaquePointer?
        sd_bus_message_new_method_error(call.message.handle, &message, &error)
        send(DBusMessage(owning: message))
    }

    package func emit(_ object: String, _ interface: String, _ signal: String, _ arguments: [DBusValue]) {
        var message: OpaquePointer?
        sd_bus_message_new_signal(handle, &message, object, interface, signal)
        send(DBusMessage(owning: message), appending: arguments)
    }

    /// Queues `message`, and returns its cookie, or `nil` if it cannot be sent.
    @discardableResult
    private func send(_ message: DBusMessage, appending values: [DBusValue] = []) -> UInt64? {
        var cookie: UInt64 = 0
        guard message.handle != nil, (try? values.forEach(message.append)) != nil,
            withExtendedLifetime(message, { sd_bus_send(handle, message.handle, &cookie) }) >= 0
        else { return nil }
        updateWatch()
        return cookie
    }

    private func addMatch(_ rule: String) {
        send(Self.daemonName, Self.daemonObject, Self.daemonName, "AddMatch", [.string("type='signal'," + rule)])
    }

    private func openBus() -> Bool {
        guard let address else { return sd_bus_open_system(&handle) >= 0 }
        return sd_bus_new(&handle) >= 0 && sd_bus_set_address(handle, address) >= 0
            && sd_bus_set_bus_client(handle, 1) >= 0 && sd_bus_start(handle) >= 0
    }

    private func connect() {
        guard openBus() else { return disconnect() }
        for rule in matchRules { addMatch(rule) }
        connections.emit()
        process()
    }

    private func disconnect() {
        watch = nil
        handle = sd_bus_close_unref(handle)
        for reply in pendingCalls.values { reply.reject(DBusError.disconnected) }
        pendingCalls = [:]
        reconnectTimer = loop.schedule(after: Self.reconnectDelay) { [weak self] in self?.connect() }
    }

    private func process() {
        while handle != nil, resumingCookie == nil {
            var received: OpaquePointer?
            let result = sd_bus_process(handle, &received)
            guard result >= 0 else { return disconnect() }
            guard result > 0 else { return updateWatch() }
            if received != nil { dispatch(DBusMessage(owning: received)) }
        }
    }

    private func updateWatch() {
        let events = sd_bus_get_events(handle)
        guard events >= 0, events != watch?.events else { return }
        watch = nil
        // The descriptor is duplicated, since sd-bus closes its own on hang-up, before the watch can be cancelled.
        let socket = FileDescriptor(owning: fcntl(sd_bus_get_fd(handle), F_DUPFD_CLOEXEC, 3))
        // `events` is 0 while received messages are queued. Watching for writability then fires immediately.
        let interest: EventLoop.Readiness = events == POLLIN ? .readable : [.readable, .writable]
        watch = (try? loop.watch(socket, for: interest) { [weak self] _ in self?.process() }).map { (events, $0) }
    }

    private func dispatch(_ message: DBusMessage) {
        let arguments = (try? message.readValues()) ?? []
        var cookie: UInt64 = 0
        if sd_bus_message_get_reply_cookie(message.handle, &cookie) >= 0 {
            guard let reply = pendingCalls.removeValue(forKey: cookie) else { return }
            resumingCookie = cookie
            guard let error = sd_bus_message_get_error(message.handle) else { return reply.resolve(arguments) }
            return reply.reject(DBusError(error.pointee))
        }
        func readHeader(_ getField: (OpaquePointer?) -> UnsafePointer<CChar>?) -> String {
            String(library: getField(message.handle)) ?? ""
        }
        let incoming = IncomingMessage(
            sender: readHeader(sd_bus_message_get_sender), object: readHeader(sd_bus_message_get_path),
            interface: readHeader(sd_bus_message_get_interface), member: readHeader(sd_bus_message_get_member),
            arguments: arguments, message: message)
        if sd_bus_message_is_signal(message.handle, nil, nil) > 0 {
            signals.emit(incoming)
        } else if !methodCallHandler(incoming) {
            reject(incoming, as: "org.freedesktop.DBus.Error.UnknownMethod")
        }
    }
}
