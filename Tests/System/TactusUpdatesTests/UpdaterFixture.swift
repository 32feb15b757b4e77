import HostTestSupport
import TactusCore
import TactusWorkerProtocol
import TestSupport

@testable import TactusUpdates

extension SystemRelease {
    static let old = SystemRelease(version: "0.9.0", build: "20270101000000")
    static let new = SystemRelease(version: "0.10.0", build: "20270201000000")
}

extension BundleManifest {
    init(_ release: SystemRelease, compatible: String = "tactus-test") {
        self.init(release: release, notes: "Faster")
        self.compatible = compatible
    }
}

/// An `Updater` on a fake card, with mocks of RAUC, the update server and the restart.
@MainActor
final class UpdaterFixture: SlotInstaller {
    let card: FakeMachine
    let clock = ManualClock()
    let loop: EventLoop
    private(set) var updater: Updater!
    private(set) var rebootCount = 0
    private(set) var installCount = 0
    private(set) var downloadCount = 0
    private(set) var requestCount = 0
    var manifest = BundleManifest(.new)
    var inspectionError: UpdateError?
    var markError: UpdateError?
    var serverValidator = "1"
    var hasDisplay = true
    /// While this is set, an installation or a download stops at 40% until it is resolved.
    var gate: Promise<Void>?
    private var bootedSlot = "A"

    init(freeSpace: Int64 = 1 << 40) throws {
        card = try FakeMachine(files: ["state/queue": "tracks"])
        loop = try EventLoop()
        try boot(.old, in: "A", freeSpace: freeSpace)
    }

    /// Starts `release` as the image's boot script and the player do.
    func boot(_ release: SystemRelease, in slot: String, isOnTrial: Bool = false, freeSpace: Int64 = 1 << 40) throws {
        bootedSlot = slot
        try card.writeSlotFiles(release, slot: slot, isOnTrial: isOnTrial)
        if card.readText(otherStateFile) == "pending" { try card.write("failed", to: otherStateFile) }
        if !isOnTrial { try card.write("good", to: bootedStateFile) }
        let versions = StateVersions(stateDirectory: card.directory.path / "state") { _ in [] }
        let slots = SystemSlots(of: card.machine)
        try slots.map(versions.prepare)
        var environment = Updater.Environment(
            installer: self, download: { [unowned self] in try await download($0, onProgress: $1) },
            reboot: { [unowned self] in rebootCount += 1 })
        environment.machine = card.machine
        environment.getFreeSpace = { _ in freeSpace }
        environment.hasDisplay = { [unowned self] in hasDisplay }
        updater = Updater(
            slots: slots, versions: versions, bundleDirectory: card.directory.path / "cache", environment: environment)
        updater.url = "http://127.0.0.1/tactus.raucb"
    }

    func installBundle() async throws {
        try await updater.inspect("/bundle.raucb")
        try await updater.install()
    }

    /// Installs the new release, boots it and commits it.
    func completeUpdate() async throws {
        try await installBundle()
        try boot(.new, in: "B", isOnTrial: true)
        await updater.reload()
        try await updater.confirmStart(clock: clock)
    }

    func inspect(_ file: Path) throws -> BundleManifest {
        if let inspectionError { throw inspectionError }
        return manifest
    }

    func install(_ file: Path, manifest: BundleManifest, onProgress: @MainActor (Int) -> Void) async throws {
        onProgress(40)
        try await gate?.value
        installCount += 1
        try card.write("pending", to: otherStateFile)
    }

    func mark(_ mark: SlotMark) throws {
        if let markError { throw markError }
        switch mark {
        case .commitBooted:
            try Files.remove(card.directory.path / "run/tactus-image/trial")
            try card.write("good", to: bootedStateFile)
        case .activateOther: try card.write("pending", to: otherStateFile)
        case .invalidateOther: try card.write("bad", to: otherStateFile)
        }
    }

    private var bootedStateFile: Path { "var/lib/tactus-image/slot-\(bootedSlot)" }
    private var otherStateFile: Path { "var/lib/tactus-image/slot-\(bootedSlot == "A" ? "B" : "A")" }

    private func download(_ request: FileDownload, onProgress: Updater.Environment.ProgressHandler) async throws
        -> FileDownload.Event
    {
        requestCount += 1
        guard request.knownValidator != serverValidator else { return .unchanged }
        downloadCount += 1
        try Files.write([1], to: request.file)
        onProgress(2, 5)
        try await gate?.value
        return .finished(validator: serverValidator)
    }
}

extension FakeMachine {
    /// Writes the files by which the image names its release and its running slot.
    func writeSlotFiles(_ release: SystemRelease, slot: String, isOnTrial: Bool) throws {
        let fields = "COMPATIBLE=tactus-test\nVERSION=\(release.version)\nBUILD=\(release.build)\n"
        try write(fields, to: "usr/lib/tactus-image/release")
        try write(slot + "\n", to: "run/tactus-image/slot")
        try Files.removeDurably(directory.path / "run/tactus-image/trial")
        if isOnTrial { try write("", to: "run/tactus-image/trial") }
    }
}
