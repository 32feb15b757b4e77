import TactusCore
import TestSupport
import Testing

@testable import TactusUpdates

@MainActor
struct AutomaticUpdaterTests {
    /// Runs a new automatic updater for one poll, and waits until it has finished.
    private func poll(_ fixture: UpdaterFixture, isMaintenanceTime: Bool = true) async throws {
        await fixture.updater.reload()
        let clock = ManualClock()
        let automatic = AutomaticUpdater(updater: fixture.updater, clock: clock) { isMaintenanceTime }
        defer { withExtendedLifetime(automatic) {} }
        try await fixture.loop.waitUntil { clock.nextDeadline != nil }
        clock.advance(by: .seconds(600))
        try await fixture.loop.waitUntil { clock.nextDeadline != nil && fixture.updater.status.phase != .available }
    }

    @Test func itInstallsAndRestartsOnlyAtMaintenanceTime() async throws {
        let fixture = try UpdaterFixture()
        try await poll(fixture, isMaintenanceTime: false)
        #expect(fixture.requestCount == 0)
        try await poll(fixture)
        #expect(fixture.installCount == 1)
        #expect(fixture.rebootCount == 1)
    }

    @Test func aBundleThatWasOnlyCheckedIsInstalledToo() async throws {
        let fixture = try UpdaterFixture()
        try await fixture.updater.checkURL()
        try await poll(fixture)
        #expect(fixture.installCount == 1)
    }

    @Test func aReleaseThatFailsIsTriedTwice() async throws {
        let fixture = try UpdaterFixture()
        for _ in 0..<4 {
            try await poll(fixture)
            try fixture.boot(.old, in: "A")
        }
        #expect(fixture.downloadCount == 2)
        #expect(fixture.rebootCount == 2)

        fixture.serverValidator = "2"
        fixture.manifest = BundleManifest(.init(version: "0.10.1", build: "1"))
        try await poll(fixture)
        #expect(fixture.rebootCount == 3)
    }

    @Test func aReleaseThatWasRolledBackIsNotInstalledAgain() async throws {
        let fixture = try UpdaterFixture()
        try await fixture.completeUpdate()
        try await fixture.updater.rollBack()
        try fixture.boot(.old, in: "A")
        for _ in 0..<2 { try await poll(fixture) }
        #expect(fixture.installCount == 1)
        #expect(fixture.downloadCount == 1)
    }

    @Test func aRefusedBundleIsNotDownloadedAgain() async throws {
        let fixture = try UpdaterFixture()
        fixture.inspectionError = .foreignSignature("self-signed certificate")
        for _ in 0..<2 { try await poll(fixture) }
        #expect(fixture.requestCount == 2)
        #expect(fixture.downloadCount == 1)
    }

    @Test(
        arguments: [
            ("9:00-17:00", "16:59", false), ("9:00-17:00", "17:00", true), ("9:00-17:00", "8:44", true),
            ("9:00-17:00", "8:45", false), ("9:00-17:00", "4:20", false), (nil, "2:59", false), (nil, "3:00", true),
            (nil, "4:20", false), (nil, "5:00", false),
        ] as [(String?, String, Bool)])
    func theWindowAvoidsOpeningHoursAndAlarms(hours: String?, time: String, expected: Bool) throws {
        let window = MaintenanceWindow(
            openingHours: hours.flatMap(WeeklySchedule.init(parsing:)), alarmTimes: [TimeOfDay(minutes: 4 * 60 + 30)])
        #expect(window.contains(LocalTime(day: 20_000, at: try #require(TimeOfDay(parsing: time)))) == expected)
    }
}
