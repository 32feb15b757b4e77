import TactusCore
import TactusUpdates

/// A fake updater, whose operations change `status` at once. An installation stays at 42%.
@MainActor package final class PreviewUpdates: UpdateControlling {
    package static let file: Path = "/run/media/tactus/1A2B/Holiday/tactus-1.2.0.raucb"
    private static let manifest = BundleManifest(
        release: SystemRelease(version: "1.2.0", build: "20270517093000"),
        notes: "Podcasts download overnight.\nThe equaliser has two more presets.")

    package var status = UpdateStatus() { didSet { changes.emit() } }
    package let changes = Signal<Void>()
    /// The error with which `inspect` refuses a file, or nil to accept it.
    package var refusal: UpdateError?
    /// The name of each operation that would restart the device, in call order.
    package private(set) var log: [String] = []

    init() {
        status.running = SystemRelease(version: "1.1.0", build: "20270301120000")
        status.previous = SystemRelease(version: "1.0.0", build: "20270110090000")
    }

    package func prepareUpload(size: Int64) -> Path { Self.file }
    package func checkURL() { status.isUpToDate = true }
    package func restart() { log.append("restart") }
    package func rollBack() { log.append("roll back") }
    package func cancel() { status.phase = .idle }
    package func dismissFailure() { status.failed = nil }

    package func inspect(_ file: Path) throws {
        status.error = refusal.map { TactusError($0) }
        if let refusal { throw refusal }
        status.candidate = Self.manifest
        status.phase = .available
    }

    package func install() {
        status.phase = .installing
        status.percent = 42
    }
}
