import Glibc
import TactusCore
import TactusDBus
import TestSupport
import Testing

/// A private `dbus-daemon` in place of the system bus, with two connections to it.
@MainActor
private struct BusFixture {
    static let service = "org.example.Service"

    let loop: EventLoop
    private let directory: TemporaryDirectory
    private let daemon: ChildProcess
    let server: DBusConnection
    let client: DBusConnection
    private let tasks = TaskScope()

    init() async throws {
        loop = try EventLoop()
        directory = try TemporaryDirectory()
        let socket = directory.path / "bus"
        daemon = try ChildProcess("dbus-daemon", arguments: ["--session", "--nofork", "--address=unix:path=\(socket)"])
        try await loop.waitUntil { (try? UnixSocket.connect(to: socket, timeout: .seconds(1))) != nil }
        setenv("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=\(socket)", 1)
        defer { unsetenv("DBUS_SYSTEM_BUS_ADDRESS") }
        server = DBusConnection(loop: loop)
        client = DBusConnection(loop: loop)
        try await run { [client] in try await client.connections.next() }
    }

    /// Runs the loop until `operation` finishes, and rethrows its error.
    func run(_ operation: @escaping @MainActor () async throws -> Void) async throws {
        var result: Result<Void, any Error>?
        tasks.start {
            do { result = .success(try await operation()) } catch { result = .failure(error) }
        }
        await runPendingTasks()
        try await loop.waitUntil { result != nil }
        try result?.get()
    }

    func acquireName() async throws {
        try await run { try await server.callDaemon("RequestName", [.string(Self.service), .number(0)]) }
    }
}

@MainActor
@Suite(.serialized, .enabled(if: Files.exists("/usr/bin/dbus-daemon")))
struct DBusConnectionTests {
    @Test(arguments: [("Unknown", "UnknownMethod"), ("Ignored", "NoReply")])
    func aFailedCallThrowsItsErrorName(method: String, expected: String) async throws {
        let bus = try await BusFixture()
        bus.server.methodCallHandler = { $0.member == "Ignored" }
        try await bus.acquireName()
        let timeout: Duration = method == "Ignored" ? .milliseconds(50) : .seconds(20)
        do {
            try await bus.run {
                try await bus.client.call(BusFixture.service, "/", BusFixture.service, method, timeout: timeout)
            }
            Issue.record("the call succeeded")
        } catch let error as DBusError {
            #expect(error.name == "org.freedesktop.DBus.Error." + expected)
        }
    }

    @Test func aSignalDoesNotOvertakeTheReplyBeforeIt() async throws {
        let bus = try await BusFixture()
        bus.server.methodCallHandler = { [unowned server = bus.server] call in
            server.reply(to: call, with: [.sections([:])])
            server.emit(
                "/", DBusObjectManager.interfaceName, "InterfacesAdded",
                [.object("/new"), .sections([BusFixture.service: ["Name": .string("added")]])])
            // Lets the daemon deliver both messages before the client reads either.
            Thread.sleep(for: .milliseconds(50))
            return true
        }
        let manager = DBusObjectManager(of: BusFixture.service, at: "/", on: bus.client)
        // The round trip ensures that the daemon has the client's match rules before the service appears.
        try await bus.run { try await bus.client.callDaemon("GetId", []) }
        try await bus.acquireName()
        try await bus.loop.waitUntil { manager["/new", BusFixture.service]["Name"].text == "added" }
        #expect(manager.objects(implementing: BusFixture.service).map(\.path) == ["/new"])
        withExtendedLifetime(bus) {}
    }
}
