import TactusConfig
import TactusCore

/// The keeper of a state directory across releases, so that a rollback loses nothing. Every call blocks.
///
/// Before a newer release first opens the state, it is copied to `versions/snapshots/OLD`. When the old release runs
/// again, each file that it can read stays current. Each other file moves to `versions/displaced/NEW`, and its copy
/// takes its place. A later update puts a displaced file back, unless its replacement has changed meanwhile.
///
/// Every step is a rename that can be repeated after a power cut, so a rollback also works on a full disk.
package struct StateVersions: Sendable {
    /// Returns the names of the files in a state directory that this program cannot read. It must also checkpoint the
    /// catalogue, so that the database is one file.
    package typealias Inspector = @Sendable (_ directory: Path) -> [Path]

    let stateDirectory: Path
    private let inspector: Inspector

    package init(stateDirectory: Path, findUnreadableFiles: @escaping Inspector) {
        self.stateDirectory = stateDirectory
        inspector = findUnreadableFiles
    }

    /// Deletes every copy of the state in `stateDirectory`, for a factory reset.
    package static func removeCopies(in stateDirectory: Path) { try? Files.removeTree(stateDirectory / "versions") }

    /// Makes the state fit for the running release. Call it before anything opens the state.
    ///
    /// - Throws: If the release is on trial, and could not copy or cannot read the state. It must then not start.
    package func prepare(for slots: SystemSlots) throws {
        let record = UpdateRecord.read(in: stateDirectory)
        let running = slots.release
        let last = record.lastRelease ?? running
        do {
            if last < running {
                try upgrade(from: last, slots: slots, record: record)
            } else if last > running || getSnapshot(of: running).exists {
                try rollBack(from: last, to: running, migratedFiles: record.migratedFiles)
            }
            try UpdateRecord.update(in: stateDirectory) {
                $0.lastRelease = running
                $0[slot: slots.bootedSlot] = running
                if last != running { $0.migratedFiles = last < running ? nil : [] }
            }
        } catch {
            if slots.isOnTrial, last < running { throw error }
            Log.warning("cannot prepare the state for version \(running.title): \(error)")
        }
    }

    /// Records which files the running release removed while it loaded the state. A rollback restores those, and not
    /// the files that the user deletes later.
    func finishMigration() throws {
        let names = listSnapshots().flatMap { $0.listNames() }.filter { !state.contains($0) }
        try UpdateRecord.update(in: stateDirectory) { $0.migratedFiles = $0.migratedFiles ?? names }
    }

    func findUnreadableFiles() -> [Path] { inspector(stateDirectory) }

    /// Returns the number of bytes that a snapshot takes.
    func measureSnapshotSize() -> Int64 { state.measureSize() }

    // MARK: Upgrading

    private func upgrade(from old: SystemRelease, slots: SystemSlots, record: UpdateRecord) throws {
        let unreadableFiles = findUnreadableFiles()
        if slots.isOnTrial, let trial = record.trial, trial.release == slots.release,
            let name = unreadableFiles.first(where: { !trial.unreadableFiles.contains($0) })
        {
            throw TactusError("version \(slots.release.title) cannot read \(name), which \(old.title) could")
        }
        if !getSnapshot(of: old).exists { try takeSnapshot(of: old) }
        if let displacement = record.displacement, displacement.release <= slots.release {
            try putBack(displacement)
            try UpdateRecord.update(in: stateDirectory) { $0.displacement = nil }
        }
        // A rollback on a full disk could not create these.
        try getDisplacedFiles(of: slots.release).createDirectories()
    }

    private func takeSnapshot(of release: SystemRelease) throws {
        // The slot that the earlier snapshots were for has been overwritten.
        try? Files.removeTree(snapshotsDirectory)
        let draft = StateFiles(directory: snapshotsDirectory / "draft")
        do {
            try draft.createDirectories()
            for name in state.listNames() { try state.copy(name, to: draft) }
            try Files.move(draft.directory, to: getSnapshot(of: release).directory)
            Files.syncDirectory(snapshotsDirectory)
        } catch {
            try? Files.removeTree(snapshotsDirectory)
            throw error
        }
    }

    private func putBack(_ displacement: UpdateRecord.Displacement) throws {
        let displaced = getDisplacedFiles(of: displacement.release)
        let unreadableFiles = inspector(displaced.directory)
        for file in displacement.files where displaced.contains(file.name) && !unreadableFiles.contains(file.name) {
            guard state.getFingerprint(of: file.name) == file.replacementFingerprint else { continue }
            try displaced.move(file.name, to: state)
        }
        let values = overrides.readValues() ?? [:]
        let settings = displacement.settings.filter {
            values[$0.name] == $0.replacement && Overrides.isReadable(name: $0.name, value: $0.newerValue)
        }
        try overrides.replaceValues(settings.map { ($0.name, $0.newerValue) })
        // The next rollback needs an empty directory, whose content tells it what it displaced before a power cut.
        guard !displaced.listNames().isEmpty else { return }
        try Files.move(displaced.directory, to: Files.unusedPath(for: displaced.directory))
        Files.syncDirectory(displaced.directory.parent)
    }

    // MARK: Rolling back

    /// - Parameter migratedFiles: The missing files to restore, or nil for all, if `newer` never loaded the state.
    private func rollBack(from newer: SystemRelease, to running: SystemRelease, migratedFiles: [Path]?) throws {
        let snapshot = getSnapshot(of: running)
        let displaced = getDisplacedFiles(of: newer)
        for name in findUnreadableFiles() {
            if displaced.contains(name) {
                try Files.move(displaced.directory / name, to: Files.unusedPath(for: displaced.directory / name))
            }
            try state.move(name, to: displaced)
            Log.info("version \(running.title) cannot read \(name), which is now in \(displaced.directory)")
        }
        for name in snapshot.listNames() where !state.contains(name) {
            guard displaced.contains(name) || migratedFiles?.contains(name) != false else { continue }
            try snapshot.move(name, to: state)
        }

        // This makes room for the writes below. The settings are still needed if they are interrupted.
        let copiedOverrides = Overrides(stateDirectory: snapshot.directory)
        for file in snapshot.listNames().map({ snapshot.directory / $0 }) where file != copiedOverrides.file {
            try Files.remove(file)
        }

        let interrupted = UpdateRecord.read(in: stateDirectory).displacement.flatMap { $0.release == newer ? $0 : nil }
        var displacement = interrupted ?? UpdateRecord.Displacement(release: newer)
        if interrupted == nil {
            displacement.files = displaced.listNames().map {
                .init(name: $0, replacementFingerprint: state.getFingerprint(of: $0))
            }
            displacement.settings = findUnreadableSettings(replacements: copiedOverrides.readValues() ?? [:])
        }
        if !displacement.files.isEmpty || !displacement.settings.isEmpty {
            try UpdateRecord.update(in: stateDirectory) { $0.displacement = displacement }
        }
        try overrides.replaceValues(displacement.settings.map { ($0.name, $0.replacement) })
        if snapshot.exists { try Files.removeTree(snapshot.directory) }
    }

    /// Returns the settings whose name or value is unknown to this program, each with its value in `replacements`.
    private func findUnreadableSettings(replacements: [String: String]) -> [UpdateRecord.DisplacedSetting] {
        (overrides.readValues() ?? [:]).filter { !Overrides.isReadable(name: $0.key, value: $0.value) }
            .map { .init(name: $0.key, newerValue: $0.value, replacement: replacements[$0.key]) }
    }

    // MARK: Locations

    private var state: StateFiles { StateFiles(directory: stateDirectory) }
    private var overrides: Overrides { Overrides(stateDirectory: stateDirectory) }
    private var snapshotsDirectory: Path { stateDirectory / "versions/snapshots" }

    private func getSnapshot(of release: SystemRelease) -> StateFiles {
        StateFiles(directory: snapshotsDirectory / release.directoryName)
    }

    private func listSnapshots() -> [StateFiles] {
        ((try? Files.list(snapshotsDirectory)) ?? []).map { StateFiles(directory: snapshotsDirectory / $0) }
    }

    private func getDisplacedFiles(of release: SystemRelease) -> StateFiles {
        StateFiles(directory: stateDirectory / "versions/displaced" / release.directoryName)
    }
}
