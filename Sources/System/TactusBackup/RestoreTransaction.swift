import Glibc
import TactusCore
import TactusProvisioning
import TactusUserData

/// The atomic replacement of the user's files in a state directory. Every call blocks.
///
/// New files are staged in `restore.draft`. `commit` renames each old file to `restore.old.*` and the new ones into
/// place, which needs no free space. An empty marker file records the phase, and its last rename is the commit point.
/// Before that point, an error or a power cut rolls everything back, so a restore never takes effect later.
package struct RestoreTransaction: Sendable {
    /// The result of `recover()`.
    package struct Recovery: Sendable {
        /// Whether this is the first start since a restore or a factory reset.
        package var followsRestore = false
        package var error: TactusError?
    }

    /// The name of the marker file in each phase of a commit.
    private enum Marker: String {
        case movingOut = "restore.moving-out"
        case movingIn = "restore.moving-in"
        case committed = "restore.done"
        /// A rollback has failed, so the remaining `restore.old.*` files must be kept.
        case failed = "restore.failed"
    }

    private static let oldPrefix = "restore.old."
    private static let trashPrefix = "restore.trash."

    package let stateDirectory: Path
    /// Called after each step of a commit or a rollback. Tests use it to inject an error or a power cut.
    var stepHook: @Sendable () throws -> Void = {}

    package init(stateDirectory: Path) { self.stateDirectory = stateDirectory }

    package var stagingDirectory: Path { stateDirectory / "restore.draft" }

    /// Whether a failed commit could not be rolled back. The program must then start again, and call `recover()`.
    package var isInterrupted: Bool { exists(.movingOut) || exists(.movingIn) }

    /// Whether a restore replaces the entry `name` of the state directory. Copies of unreadable files are included,
    /// since they may hold a password.
    static func isReplaced(_ name: Path) -> Bool {
        name.bytes.starts(with: UserStore.revocationMarkerPrefix.utf8)
            || (Backup.fileNames + Backup.directoryNames + [GuideProgress.fileName]).contains {
                name == $0 || name.bytes.starts(with: $0.appending(suffix: ".unreadable").bytes)
            }
    }

    // MARK: Staging

    func begin() throws {
        do { try discard(stagingDirectory.name) } catch { throw abort(after: error) }
    }

    /// Writes `bytes` to `stagingDirectory`, under the relative path `name`.
    func stage(_ bytes: [UInt8], as name: Path, mode: mode_t = 0o644) throws {
        let file = stagingDirectory / name
        try Files.createDirectory(file.parent)
        try Files.replace(file, with: bytes, mode: mode)
    }

    /// Removes `stagingDirectory`, and returns `error` with "Nothing has changed" appended to its message.
    package func abort(after error: any Error) -> TactusError {
        try? discard(stagingDirectory.name)
        return TactusError(translatable("\(TactusError(error).message). Nothing has changed"))
    }

    // MARK: Committing

    /// Replaces the user's files with the staged ones. Nothing else may write to them meanwhile.
    package func commit() throws {
        do {
            try Files.createDirectory(stateDirectory)
            let names = try Files.list(stateDirectory)
            for name in names where name.bytes.starts(with: Self.oldPrefix.utf8) { try discard(name) }
            try Files.removeDurably(path(of: .failed))
            Files.syncDirectory(stagingDirectory)
            try Files.write([], to: path(of: .movingOut))
            try finishStep()
            for name in names where Self.isReplaced(name) {
                try move(stateDirectory / name, to: stateDirectory / Path(bytes: Self.oldPrefix.utf8 + name.bytes))
            }
            try move(path(of: .movingOut), to: path(of: .movingIn))
            for name in Files.exists(stagingDirectory) ? try Files.list(stagingDirectory) : [] {
                try move(stagingDirectory / name, to: stateDirectory / name)
            }
            try Files.move(path(of: .movingIn), to: path(of: .committed))
        } catch {
            guard (try? rollBack()) != nil else { throw TactusError(error) }
            throw abort(after: error)
        }
        try? finishStep()
        _ = removeLeftovers()
    }

    /// Rolls back an interrupted commit, and removes leftover files. Call it before anything reads the state.
    package func recover() -> Recovery {
        var recovery = Recovery()
        if isInterrupted {
            do {
                try rollBack()
                recovery.error = TactusError(translatable("a restore was interrupted, and nothing has changed"))
            } catch {
                Log.error("cannot undo an interrupted restore: \(error)")
                // The `failed` marker prevents a later rollback, which would erase everything saved from now on.
                for marker in [Marker.movingOut, .movingIn] { try? move(path(of: marker), to: path(of: .failed)) }
            }
        }
        guard !isInterrupted, !exists(.failed) else {
            recovery.error = TactusError(
                translatable("a restore was interrupted and could not be undone. Restore the backup again"),
                advice: "The earlier files are \(stateDirectory / Path(Self.oldPrefix))*")
            return recovery
        }
        recovery.followsRestore = exists(.committed)
        try? Files.removeDurably(path(of: .committed))
        if let leftover = removeLeftovers().first {
            recovery.error =
                recovery.error ?? TactusError(translatable("a restore or a reset could not erase \(leftover)"))
        }
        return recovery
    }

    private func rollBack() throws {
        if exists(.movingIn) {
            for name in try Files.list(stateDirectory) where Self.isReplaced(name) {
                try discard(name)
                try finishStep()
            }
            try move(path(of: .movingIn), to: path(of: .movingOut))
        }
        guard exists(.movingOut) else { return }
        for name in try Files.list(stateDirectory) where name.bytes.starts(with: Self.oldPrefix.utf8) {
            let oldName = Path(bytes: name.bytes.dropFirst(Self.oldPrefix.utf8.count))
            try move(stateDirectory / name, to: stateDirectory / oldName)
        }
        try Files.removeDurably(path(of: .movingOut))
    }

    /// Removes the staging directory and the replaced files. Returns the paths that could not be removed.
    private func removeLeftovers() -> [Path] {
        // `restore.ready` is a leftover of release 0.2.0, which retried it at every start.
        let prefixes = [Self.oldPrefix, Self.trashPrefix, stagingDirectory.name.description, "restore.ready"]
        let names = (try? Files.list(stateDirectory)) ?? []
        return names.filter { name in prefixes.contains { name.bytes.starts(with: $0.utf8) } }
            .map { stateDirectory / $0 }.filter { !Self.removeAllPossible($0) }
    }

    /// Removes the entry `name` of the state directory, or renames it if it cannot be removed.
    private func discard(_ name: Path) throws {
        guard !Self.removeAllPossible(stateDirectory / name) else { return }
        let suffix = String(UInt32.random(in: 0 ... .max), radix: 16)
        try Files.move(stateDirectory / name, to: stateDirectory / Path(Self.trashPrefix + suffix))
    }

    /// Removes `path` recursively, continuing after errors, and returns whether it is gone.
    private static func removeAllPossible(_ path: Path) -> Bool {
        if Files.target(ofLink: path) == nil {
            guard Files.exists(path) else { return true }
            for name in (try? Files.list(path)) ?? [] { _ = removeAllPossible(path / name) }
        }
        return (try? Files.remove(path)) != nil
    }

    private func move(_ path: Path, to target: Path) throws {
        try Files.move(path, to: target)
        try finishStep()
    }

    private func finishStep() throws {
        Files.syncDirectory(stateDirectory)
        try stepHook()
    }

    private func path(of marker: Marker) -> Path { stateDirectory / Path(marker.rawValue) }
    private func exists(_ marker: Marker) -> Bool { Files.exists(path(of: marker)) }
}
