import TactusCore
import TactusHost
import TactusWorkerProtocol

/// The state machine of updates: it verifies, downloads and installs bundles, commits a slot, and rolls back.
@MainActor
package final class Updater: UpdateControlling {
    /// The parts of the system that tests replace.
    package struct Environment {
        package typealias ProgressHandler = @MainActor (_ byteCount: Int64, _ size: Int64?) -> Void

        package var machine = Machine.local
        package var getFreeSpace: @Sendable (Path) -> Int64? = Files.freeSpace(at:)
        package var hasDisplay: @MainActor () -> Bool = { true }
        let installer: any SlotInstaller
        let download: @MainActor (FileDownload, @escaping ProgressHandler) async throws -> FileDownload.Event
        let reboot: @MainActor () async throws -> Void

        package init(
            installer: any SlotInstaller,
            download: @escaping @MainActor (FileDownload, @escaping ProgressHandler) async throws -> FileDownload.Event,
            reboot: @escaping @MainActor () async throws -> Void
        ) {
            self.installer = installer
            self.download = download
            self.reboot = reboot
        }
    }

    private static let commitRetryDelay = Duration.seconds(1)

    package let changes = Signal<Void>()
    /// The value of `update.url`.
    package var url: String? { didSet { if url != oldValue { changes.emit() } } }

    private(set) var record = UpdateRecord()
    private var slots: SystemSlots?
    private let environment: Environment
    private let store: BundleStore
    private var candidate: (file: Path, manifest: BundleManifest)?
    /// The file of an upload that has been prepared and not yet inspected.
    private var pendingUpload: Path?
    private var activity: (phase: UpdateStatus.Phase, percent: Int?)? { didSet { changes.emit() } }
    private var operation: Task<Void, any Error>?
    private var lastError: TactusError?
    private var isUpToDate = false

    /// - Parameters:
    ///   - slots: The state of the slots at launch, or nil on a system that has none.
    ///   - bundleDirectory: The directory for downloads and uploads.
    package init(slots: SystemSlots?, versions: StateVersions, bundleDirectory: Path, environment: Environment) {
        self.slots = slots
        self.environment = environment
        store = BundleStore(directory: bundleDirectory, versions: versions, getFreeSpace: environment.getFreeSpace)
    }

    package var status: UpdateStatus {
        var status = UpdateStatus()
        guard let slots else { return status }
        let isPending = slots.otherState == .pending
        status.running = slots.release
        status.slot = slots.bootedSlot
        status.isCommitted = !slots.isOnTrial
        status.phase = activity?.phase ?? (candidate != nil ? .available : isPending ? .restartRequired : .idle)
        status.percent = activity?.percent
        status.candidate = candidate?.manifest ?? (isPending ? record.trial?.manifest : nil)
        status.previous = slots.otherState == .good ? record[slot: slots.otherSlot] ?? .unknown : nil
        status.failed = slots.otherState == .failed ? record.trial?.release ?? .unknown : nil
        status.isUpToDate = isUpToDate
        status.error = lastError
        return status
    }

    /// Whether the running release must draw a frame before it is committed.
    package var requiresFrame: Bool { slots?.isOnTrial == true && record.trial?.hadDisplay != false }

    /// Reads the record and the state of the slots again, which root's `rauc` command may have changed.
    package func reload() async {
        guard slots != nil else { return }
        (slots, record) = await runBlocking { [machine = environment.machine, store] in
            (SystemSlots(of: machine), UpdateRecord.read(in: store.versions.stateDirectory))
        }
        changes.emit()
    }

    /// Ends the start of a release that has proved to work. It commits the slot if it is on trial, and retries until
    /// that succeeds, since the player starts before D-Bus.
    package func confirmStart(clock: any Scheduler) async throws {
        if record.migratedFiles == nil {
            try? await runBlocking { [store] in try store.versions.finishMigration() }
        }
        var loggedError: String?
        while slots?.isOnTrial == true {
            do {
                try await environment.installer.mark(.commitBooted)
                break
            } catch {
                if loggedError != "\(error)" { Log.info("cannot commit the slot yet: \(error)") }
                loggedError = "\(error)"
                try await clock.sleep(for: Self.commitRetryDelay)
            }
        }
        await reload()
    }

    /// Deletes a bundle that an earlier run left behind.
    package func removeStaleBundles() async {
        if slots != nil { await runBlocking { [store] in store.removeBundles() } }
    }

    // MARK: Choosing a bundle

    package func prepareUpload(size: Int64) async throws -> Path {
        _ = try requireIdle()
        if candidate != nil {
            candidate = nil
            changes.emit()
        }
        pendingUpload = store.uploadFile
        return try await runBlocking { [store] in
            store.removeBundles()
            guard size <= (try store.prepare()) else { throw store.makeSizeError(size: size) }
            return store.uploadFile
        }
    }

    package func inspect(_ file: Path) async throws {
        try await perform(.checking) { [self] slots in
            candidate = nil
            pendingUpload = nil
            try accept(try await environment.installer.inspect(file), in: file, slots: slots)
        }
    }

    package func checkURL() async throws { try await checkURL(skipsRefusedBundle: false) }

    /// - Parameter skipsRefusedBundle: Whether an unchanged bundle is left on the server even if it was refused, or is
    ///   newer. Otherwise that is so only for one that is known to be no newer than the running release.
    func checkURL(skipsRefusedBundle: Bool) async throws {
        try await perform(.checking) { [self] slots in
            guard let url else { throw UpdateError.noURL }
            candidate = nil
            let isOutdated = record.download?.release.map { $0 <= slots.release } ?? false
            let knownValidator = isOutdated || skipsRefusedBundle ? record.download?.validator : nil
            guard case .finished(let validator) = try await download(url, knownValidator: knownValidator) else {
                isUpToDate = isOutdated
                return
            }
            activity = (.checking, nil)
            let manifest: BundleManifest
            do { manifest = try await environment.installer.inspect(store.downloadFile) } catch {
                if TactusError(error).code == .invalidData { try await recordDownload(validator, release: nil) }
                throw error
            }
            let isCompatible = manifest.compatible == slots.compatible
            try await recordDownload(validator, release: isCompatible ? manifest.release : nil)
            isUpToDate = isCompatible && manifest.release <= slots.release
            if !isUpToDate { try accept(manifest, in: store.downloadFile, slots: slots) }
        }
    }

    package func cancel() {
        guard activity == nil else {
            if activity?.phase != .installing { operation?.cancel() }
            return
        }
        Task { try? await perform(.idle) { [self] _ in candidate = nil } }
    }

    /// Returns the download's last event, which is `finished` or `unchanged`.
    private func download(_ url: String, knownValidator: String?) async throws -> FileDownload.Event {
        let maxSize = try await runBlocking { [store] in
            store.removeBundles()
            return try store.prepare()
        }
        let request = FileDownload(url: url, file: store.downloadFile, maxSize: maxSize, knownValidator: knownValidator)
        let event = try await environment.download(request) { [self] byteCount, size in
            let fraction = size.map { Double(byteCount) / Double(max(1, $0)) }
            activity = (.downloading, fraction.map { Int($0.clamped(to: 0...1) * 100) })
        }
        switch event {
        case .failed(let error): throw error
        case .tooLarge(let size): throw await runBlocking { [store] in store.makeSizeError(size: size) }
        default: return event
        }
    }

    private func recordDownload(_ validator: String?, release: SystemRelease?) async throws {
        try await updateRecord {
            if $0.download?.release != release { $0.automaticAttemptCount = 0 }
            $0.download = .init(validator: validator, release: release)
        }
    }

    /// Makes the bundle `file` the candidate, or throws the reason why it does not suit the running system.
    private func accept(_ manifest: BundleManifest, in file: Path, slots: SystemSlots) throws {
        guard manifest.compatible == slots.compatible else {
            throw UpdateError.wrongDevice(bundle: manifest.compatible, device: slots.compatible)
        }
        guard manifest.release != slots.release else { throw UpdateError.alreadyInstalled(slots.release) }
        guard manifest.release > slots.release else {
            throw UpdateError.older(manifest.release, running: slots.release)
        }
        candidate = (file, manifest)
    }

    // MARK: Changing slots

    package func install() async throws {
        try await perform(.installing) { [self] slots in
            guard let (file, manifest) = candidate else { throw UpdateError.noBundle }
            guard !slots.isOnTrial else { throw UpdateError.onTrial }
            try await runBlocking { [store] in try store.requireSpaceForSnapshot() }
            let previousTrial = record.trial
            try await recordTrial(of: manifest)
            defer { candidate = nil }
            do {
                try await environment.installer.install(file, manifest: manifest) { percent in
                    if percent != activity?.percent { activity = (.installing, percent) }
                }
            } catch {
                try? await updateRecord { $0.trial = previousTrial }
                throw error
            }
            Log.info("installed version \(manifest.release.title) in slot \(slots.otherSlot)")
        }
    }

    package func restart() async throws {
        try await perform(.restartRequired) { [self] slots in
            guard slots.otherState == .pending else { throw UpdateError.nothingPending }
            try await environment.reboot()
        }
    }

    package func rollBack() async throws {
        try await perform(.checking) { [self] slots in
            if slots.otherState == .pending { return try await environment.installer.mark(.invalidateOther) }
            guard let previous = status.previous else { throw UpdateError.noPreviousRelease }
            // A full disk must not prevent a rollback.
            try? await updateRecord { $0.rejectedRelease = previous < slots.release ? slots.release : nil }
            if !slots.isOnTrial {
                try? await recordTrial(of: BundleManifest(release: previous, notes: ""))
                try await environment.installer.mark(.activateOther)
            }
            try await environment.reboot()
        }
    }

    package func dismissFailure() async throws {
        try await perform(.idle) { [self] slots in
            if slots.otherState == .failed { try await environment.installer.mark(.invalidateOther) }
        }
    }

    private func recordTrial(of manifest: BundleManifest) async throws {
        let hadDisplay = environment.hasDisplay()
        let unreadableFiles = await runBlocking { [store] in store.versions.findUnreadableFiles() }
        try await updateRecord {
            $0.trial = .init(
                release: manifest.release, notes: manifest.notes, hadDisplay: hadDisplay,
                unreadableFiles: unreadableFiles)
        }
    }

    // MARK: Operations

    func updateRecord(_ edit: @escaping @Sendable (inout UpdateRecord) -> Void) async throws {
        edit(&record)
        try await runBlocking { [store] in try UpdateRecord.update(in: store.versions.stateDirectory, edit) }
    }

    private func requireIdle() throws -> SystemSlots {
        guard let slots else { throw UpdateError.noSlots }
        guard activity == nil else { throw UpdateError.busy }
        return slots
    }

    /// Runs `work` as the only operation, in a task of its own. It then deletes any stored bundle that is not in use.
    private func perform(
        _ phase: UpdateStatus.Phase, _ work: @escaping @MainActor (SystemSlots) async throws -> Void
    ) async throws {
        let knownSlots = try requireIdle()
        lastError = nil
        isUpToDate = false
        activity = (phase, nil)
        let task = Task {
            await reload()
            try await work(slots ?? knownSlots)
        }
        operation = task
        let result = await task.result
        await runBlocking { [store, file = candidate?.file ?? pendingUpload] in store.removeBundles(keeping: file) }
        await reload()
        lastError = result.error.flatMap { $0 is CancellationError ? nil : TactusError($0) }
        operation = nil
        activity = nil
        try result.get()
    }

    private func runBlocking<Value: Sendable, Failure: Error>(
        _ work: @escaping @Sendable () throws(Failure) -> Value
    ) async throws(Failure) -> Value {
        try await BackgroundQueue(name: "update").runToCompletion(work)
    }
}
