import HostTestSupport
import TactusCore
import TestSupport
import Testing

@testable import TactusMounts

@MainActor
struct DriveWatcherTests {
    @Test func usbDriveChangesAreEmitted() throws {
        let host = try FakeMachine()
        try host.mount("/", "/run/media/tactus/AAAA-0001/OLD", "/run/media/pi/OTHER")
        let watcher = DriveWatcher(machine: host.machine, clock: ManualClock())
        let old = try #require(watcher.drives.first)
        #expect(watcher.drives.map(\.name) == ["OLD"])

        var changes: [DriveWatcher.Change] = []
        let subscription = watcher.changes.observe { changes.append($0) }
        try host.mount("/", #"/run/media/tactus/AAAA-0002/Küche\040Mix"#)
        watcher.readMounts()
        let new = try #require(watcher.drives.first)
        #expect(new.name == "Küche Mix" && new.kind == .usb && new.volume == "AAAA-0002")
        #expect(changes == [.removed(old), .added(new)])
        subscription.cancel()
    }

    @Test(arguments: [true, false]) func aWaitForAShareEndsOnceItsServerAnswers(isOffline: Bool) async throws {
        let machine = try FakeMachine()
        let loop = try EventLoop()
        let clock = ManualClock()
        try machine.mount("/srv/shares/music", "/srv/shares/music2")
        machine.failingCommands.withLock { $0 = isOffline ? ["timeout"] : [] }
        let watcher = DriveWatcher(machine: machine.machine, clock: clock)
        #expect(watcher.isOnShare("/srv/shares/music/a.flac") && !watcher.isOnShare("/srv/music/a.flac"))

        var results: [Bool] = []
        let tasks = TaskScope()
        defer { tasks.cancelAll() }
        tasks.start { results.append(try await watcher.waitUntilOnline(shareOf: "/srv/shares/music/a.flac")) }
        if isOffline {
            try await loop.waitUntil { watcher.drives.isEmpty }
            #expect(results.isEmpty)
            machine.failingCommands.withLock { $0 = [] }
            clock.advance(by: DriveWatcher.probeInterval)
        }
        try await loop.waitUntil { !results.isEmpty }
        #expect(results == [isOffline])
    }

    @Test func aMountedShareIsRemovedWhileOffline() async throws {
        let host = try FakeMachine()
        let loop = try EventLoop()
        let clock = ManualClock()
        try host.mount("/srv/shares/music")
        let watcher = DriveWatcher(machine: host.machine, clock: clock)
        #expect(watcher.drives.map(\.kind) == [.share])

        for isOffline in [true, false] {
            await runPendingTasks()
            host.failingCommands.withLock { $0 = isOffline ? ["timeout"] : [] }
            clock.advance(by: DriveWatcher.probeInterval)
            try await loop.waitUntil { watcher.drives.isEmpty == isOffline }
        }
    }
}
