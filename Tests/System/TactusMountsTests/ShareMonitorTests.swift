import Glibc
import HostTestSupport
import Synchronization
import TactusCore
import TactusHost
import Testing

@testable import TactusMounts

struct ShareMonitorTests {
    /// The kernel and a server, as `mount`, `umount` and the probes see them.
    final class FakeServer: Sendable {
        struct State {
            /// Returns the error message for a `mount` command line, or nil for success.
            var getMountError: @Sendable (String) -> String? = { _ in nil }
            var mountCommands: [String] = []
            var uptime = Duration.zero
        }

        let host: FakeMachine
        let state = Mutex(State())

        init() throws {
            host = try FakeMachine(files: [
                "sbin/mount.cifs": "", "sbin/mount.nfs": "", "etc/systemd/system/other.mount": "", "dev/kmsg": "",
                "run/placeholder": "",
            ])
        }

        var mountCount: Int { state.withLock { $0.mountCommands.count } }

        var machine: Machine {
            Machine(root: host.directory.path) { [self] name, arguments in
                let command = arguments.map(\.description).joined(separator: " ")
                if name == "umount" { try host.mount() }
                if arguments.contains("find"), host.failingCommands.withLock({ $0.contains("find") }) {
                    throw CommandError(name, standardError: "find: Permission denied")
                }
                guard arguments.contains("mount") else {
                    if arguments.contains("stat") { try host.machine.run("stat") }
                    return try host.machine.run(name, Path(command))
                }
                let error = state.withLock { state in
                    state.mountCommands.append(command)
                    return state.getMountError(command)
                }
                guard let error else {
                    try host.mount(arguments[arguments.count - 1].description)
                    return ""
                }
                if error == ShareMonitorTests.rejection { try logKernelMessage("Send error in SessSetup = -13") }
                throw CommandError(name, standardError: error)
            }
        }

        func setMountError(_ getError: @escaping @Sendable (String) -> String?) {
            state.withLock { $0.getMountError = getError }
        }

        func logKernelMessage(_ message: String, hostName: String = "nas") throws {
            try FileDescriptor(opening: host.machine.resolve("/dev/kmsg"), flags: O_WRONLY | O_APPEND)
                .write(Array("3,9,9,-;CIFS: VFS: \\x5c\\x5c\(hostName) \(message)\n".utf8))
        }
    }

    static let rejection = "mount error(13): Permission denied"
    let server: FakeServer
    let shares: Shares

    init() throws {
        server = try FakeServer()
        shares = Shares(server.machine)
    }

    func addShare(_ address: String = "//nas/music", password: String? = "old") throws -> Share {
        let share = try Share(ShareAddress(parsing: address))
        _ = try shares.add(share, login: password.map { try Shares.Login(user: "pi", password: Array($0.utf8)) })
        return share
    }

    func makeMonitor(_ share: Share, bootID: String = "first") throws -> ShareMonitor {
        try ShareMonitor(
            share, machine: server.machine, bootID: bootID,
            getUptime: { [server] in server.state.withLock { $0.uptime } },
            hasNetwork: { true })
    }

    func update(_ monitor: ShareMonitor, count: Int = 1) {
        for _ in 0..<count {
            monitor.update()
            server.state.withLock { $0.uptime += ShareMonitor.updateInterval }
        }
    }

    @Test func aRejectedLoginIsRetriedHourlyAnd15MinutesAfterAReboot() throws {
        let share = try addShare()
        server.setMountError { _ in Self.rejection }
        let monitor = try makeMonitor(share)
        update(monitor, count: 120)
        #expect(server.mountCount == 1 && shares.readError(of: share)?.kind == .loginRejected)
        update(monitor)
        #expect(server.mountCount == 2)

        server.state.withLock { $0.uptime = .zero }
        try Files.remove(server.machine.resolve(share.errorFile))
        let rebootedMonitor = try makeMonitor(share, bootID: "second")
        update(rebootedMonitor, count: 30)
        #expect(server.mountCount == 2 && shares.readError(of: share)?.kind == .loginRejected)
        server.setMountError { _ in nil }
        update(rebootedMonitor)
        #expect(shares.isOnline(share) && shares.readError(of: share) == nil)
        #expect(LoginRejection(of: share, on: server.machine) == nil)
    }

    @Test func oneRejectionStopsEveryShareWithThatLogin() throws {
        let all = try [
            addShare("//nas/a"), addShare("//NAS/b"), addShare("//nas/c", password: "other"), addShare("//attic/d"),
        ]
        server.setMountError { _ in Self.rejection }
        for share in all { update(try makeMonitor(share)) }
        #expect(server.state.withLock { $0.mountCommands.compactMap(\.last) } == ["a", "c", "d"])
    }

    @Test func anUnreachableServerIsRetriedAtEveryUpdate() throws {
        server.setMountError { _ in "mount error(113): No route to host" }
        update(try makeMonitor(addShare()), count: 5)
        #expect(server.mountCount == 5)
    }

    @Test(arguments: [
        ("nas", "Send error in SessSetup = -13", true, ShareError.Kind?.some(.loginRejected)),
        ("NAS.local", "failed to create a new SMB session with Unknown: -127", true, .passwordExpired),
        ("nas", "Send error in SessSetup = -11", true, nil), ("nas2", "Send error in SessSetup = -13", true, nil),
        ("nas", "Send error in SessSetup = -13", false, nil),
    ])
    func aLoginThatTheKernelRetriesIsUnmounted(
        host: String, message: String, isDisconnected: Bool, expected: ShareError.Kind?
    ) throws {
        let share = try addShare("//nas/music/rock")
        let monitor = try makeMonitor(share)
        update(monitor)
        try server.host.write(
            "1) \\\\nas\\music" + (isDisconnected ? "\tDISCONNECTED \n" : "\n"), to: "proc/fs/cifs/Stats")
        try server.logKernelMessage(message, hostName: host)
        monitor.checkKernelLog()
        update(monitor, count: 10)
        #expect(shares.readError(of: share)?.kind == expected)
        #expect(shares.isOnline(share) == (expected == nil) && server.mountCount == 1)
    }

    @Test func anUnresponsiveShareIsRemountedAfterSeveralProbes() throws {
        let monitor = try makeMonitor(addShare("nas:/music", password: nil))
        update(monitor)
        server.host.failingCommands.withLock { $0 = ["stat"] }
        update(monitor, count: ShareMonitor.maxFailedProbeCount - 1)
        #expect(server.mountCount == 1)
        update(monitor)
        #expect(server.mountCount == 2)
    }

    @Test func anUnresolvedNameFallsBackToMDNSAndAnAnonymousLoginToGuest() throws {
        let share = try addShare(password: nil)
        server.setMountError { command in
            guard command.contains("//nas.local/") else { return "mount error: could not resolve address for nas" }
            return command.contains(",username=guest,password=,") ? nil : Self.rejection
        }
        update(try makeMonitor(share))
        #expect(shares.isOnline(share) && server.mountCount == 3)
        #expect(server.host.commands.withLock { $0 }.contains("systemctl start avahi-daemon.service"))
    }

    @Test func anUnreadableShareIsReportedUntilItsPermissionsChange() throws {
        let share = try addShare("nas:/music", password: nil)
        let monitor = try makeMonitor(share)
        server.host.failingCommands.withLock { $0 = ["find"] }
        update(monitor, count: 2)
        #expect(shares.readError(of: share)?.kind == .unreadable)
        server.host.failingCommands.withLock { $0 = [] }
        update(monitor)
        #expect(shares.readError(of: share) == nil && server.mountCount == 1)
    }
}
