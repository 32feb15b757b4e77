import TactusCore
import TestSupport
import Testing

@testable import TactusUpdates

@MainActor
struct UpdaterTests {
    @Test func anUpdateIsInstalledCommittedAndRolledBack() async throws {
        let fixture = try UpdaterFixture()
        try await fixture.installBundle()
        #expect(fixture.updater.status.phase == .restartRequired)
        #expect(fixture.updater.status.candidate?.notes == "Faster")
        #expect(fixture.rebootCount == 0)
        try await fixture.updater.restart()
        #expect(fixture.rebootCount == 1)

        try fixture.boot(.new, in: "B", isOnTrial: true)
        await fixture.updater.reload()
        #expect(fixture.updater.requiresFrame)
        try await fixture.updater.confirmStart(clock: fixture.clock)
        #expect(fixture.updater.status.isCommitted)
        #expect(fixture.updater.status.previous == .old)

        try await fixture.updater.rollBack()
        #expect(fixture.updater.status.phase == .restartRequired)
        #expect(fixture.updater.status.candidate?.release == .old)
        #expect(fixture.rebootCount == 2)
    }

    @Test(arguments: [
        (
            BundleManifest(.new, compatible: "toaster"),
            UpdateError.wrongDevice(bundle: "toaster", device: "tactus-test")
        ),
        (BundleManifest(.old), .alreadyInstalled(.old)),
        (
            BundleManifest(.init(version: "0.8.9", build: "3")),
            .older(.init(version: "0.8.9", build: "3"), running: .old)
        ),
        (
            BundleManifest(.init(version: "0.9.0", build: "1")),
            .older(.init(version: "0.9.0", build: "1"), running: .old)
        ),
    ])
    func anUnsuitableUploadIsRefusedAndDeleted(manifest: BundleManifest, expected: UpdateError) async throws {
        let fixture = try UpdaterFixture()
        fixture.manifest = manifest
        let file = try await fixture.updater.prepareUpload(size: 1)
        try Files.write([1], to: file)
        await #expect(throws: expected) { try await fixture.updater.inspect(file) }
        #expect(fixture.updater.status.error == TactusError(expected))
        #expect(!Files.exists(file))
        await #expect(throws: UpdateError.noBundle) { try await fixture.updater.install() }
    }

    @Test func anotherOperationKeepsAnUploadInProgress() async throws {
        let fixture = try UpdaterFixture()
        let file = try await fixture.updater.prepareUpload(size: 2)
        try Files.write([1], to: file)
        try await fixture.updater.dismissFailure()
        #expect(Files.exists(file))
    }

    @Test func aFullDiskRefusesAnUploadAndAnInstallation() async throws {
        let fixture = try UpdaterFixture(freeSpace: 1 << 20)
        let overhead: Int64 = 16 << 20 + 6
        await #expect(throws: UpdateError.diskFull(requiredBytes: overhead + 9, freeBytes: 1 << 20)) {
            try await fixture.updater.prepareUpload(size: 9)
        }
        await #expect(throws: UpdateError.tooLarge) { try await fixture.updater.prepareUpload(size: .max) }
        await #expect(throws: UpdateError.diskFull(requiredBytes: overhead, freeBytes: 1 << 20)) {
            try await fixture.installBundle()
        }
        #expect(fixture.installCount == 0)
    }

    @Test func anInstallationReportsProgressAndExcludesOtherOperations() async throws {
        let fixture = try UpdaterFixture()
        fixture.gate = Promise()
        let task = Task { try await fixture.installBundle() }
        try await fixture.loop.waitUntil { fixture.updater.status.percent == 40 }
        await #expect(throws: UpdateError.busy) { try await fixture.updater.rollBack() }
        task.cancel()
        fixture.updater.cancel()
        fixture.gate?.resolve()
        try await task.value
        #expect(fixture.updater.status.phase == .restartRequired)
    }

    @Test func aRollbackCancelsAnUpdateThatWaitsForARestart() async throws {
        let fixture = try UpdaterFixture()
        await #expect(throws: UpdateError.noPreviousRelease) { try await fixture.updater.rollBack() }
        try await fixture.installBundle()
        try await fixture.updater.rollBack()
        await #expect(throws: UpdateError.nothingPending) { try await fixture.updater.restart() }
        #expect(fixture.rebootCount == 0)
    }

    @Test func aFailedTrialIsReportedUntilItIsDismissed() async throws {
        let fixture = try UpdaterFixture()
        try await fixture.installBundle()
        try fixture.boot(.old, in: "A")
        await fixture.updater.reload()
        #expect(fixture.updater.status.failed == .new)
        #expect(fixture.updater.status.previous == nil)
        try await fixture.updater.dismissFailure()
        #expect(fixture.updater.status.failed == nil)
    }

    @Test func aHeadlessDeviceCommitsWithoutAFrameOnceTheServiceRuns() async throws {
        let fixture = try UpdaterFixture()
        fixture.hasDisplay = false
        try await fixture.installBundle()
        try fixture.boot(.new, in: "B", isOnTrial: true)
        await fixture.updater.reload()
        #expect(!fixture.updater.requiresFrame)
        fixture.manifest = BundleManifest(.init(version: "1.0.0", build: "1"))
        await #expect(throws: UpdateError.onTrial) { try await fixture.installBundle() }

        fixture.markError = .serviceUnavailable("D-Bus is not running")
        let task = Task { try await fixture.updater.confirmStart(clock: fixture.clock) }
        try await fixture.loop.waitUntil { fixture.clock.nextDeadline != nil }
        #expect(!fixture.updater.status.isCommitted)
        fixture.markError = nil
        fixture.clock.advance(by: .seconds(1))
        try await task.value
        #expect(fixture.updater.status.isCommitted)
    }

    @Test func theInstalledBundleIsNotDownloadedTwice() async throws {
        let fixture = try UpdaterFixture()
        fixture.manifest = BundleManifest(.old)
        for _ in 0..<2 {
            try await fixture.updater.checkURL()
            #expect(fixture.updater.status.isUpToDate)
        }
        #expect(fixture.downloadCount == 1)
        fixture.serverValidator = "2"
        fixture.manifest = BundleManifest(.new)
        try await fixture.updater.checkURL()
        #expect(fixture.updater.status.phase == .available)
    }

    @Test func aCancelledDownloadLeavesNoFile() async throws {
        let fixture = try UpdaterFixture()
        fixture.gate = Promise()
        let task = Task { try await fixture.updater.checkURL() }
        try await fixture.loop.waitUntil { fixture.updater.status.percent == 40 }
        fixture.updater.cancel()
        await #expect(throws: CancellationError.self) { try await task.value }
        #expect(fixture.updater.status.error == nil)
        #expect(try Files.list(fixture.card.directory.path / "cache/download").isEmpty)
    }
}
