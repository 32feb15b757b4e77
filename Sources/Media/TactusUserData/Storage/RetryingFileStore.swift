import Glibc
import Synchronization
import TactusCore

/// A file store with atomic writes that survive disk errors. Contents that cannot be written stay in memory, and reads
/// return them, until `retryPendingWrites()` succeeds. All methods are blocking and thread-safe. Reading `faults` does
/// not block.
package final class RetryingFileStore: Sendable {
    /// A cache key that changes whenever a file's contents do.
    package struct Revision: Equatable, Sendable {
        package let modifiedSeconds: Int64
        let size: Int64
        let writeCount: Int
    }

    /// A write that failed, and is kept for a retry.
    private struct PendingWrite {
        /// The new contents, or nil to remove the file.
        let bytes: [UInt8]?
        let markers: Set<Path>
        let modifiedSeconds: Int64
        let error: TactusError
    }

    private struct State {
        var pendingWrites: [Path: PendingWrite] = [:]
        var writeCounts: [Path: Int] = [:]
        var readFaults: [Path: StorageFault] = [:]
        /// Unreadable files that are renamed before they are replaced.
        var filesToRename: Set<Path> = []

        var faults: [StorageFault] {
            let writeFaults = pendingWrites.map { file, write in
                StorageFault(
                    .unsaved, file: file, message: translatable("changes are not being saved: \(write.error.message)"))
            }
            return writeFaults.sorted { $0.file < $1.file } + readFaults.values.sorted { $0.file < $1.file }
        }
    }

    private let state = Mutex(State())
    /// Whether writes are suspended. Its lock is held for the duration of each write.
    private let isSuspended = Mutex(false)
    private let onFaultChange: @Sendable () -> Void

    /// - Parameter onFaultChange: Called on any thread after `faults` has changed.
    init(onFaultChange: @escaping @Sendable () -> Void) { self.onFaultChange = onFaultChange }

    /// The faults of unsaved files, then those of unreadable files.
    package var faults: [StorageFault] { state.withLock { $0.faults } }

    /// The contents that have not been written to disk, by file. A nil value is a pending removal.
    package var pendingContents: [Path: [UInt8]?] { state.withLock { $0.pendingWrites.mapValues(\.bytes) } }

    // MARK: Reading

    /// Returns the current revision of `file`, or nil if it does not exist.
    package func revision(of file: Path) -> Revision? {
        let (pending, writeCount) = state.withLock { ($0.pendingWrites[file], $0.writeCounts[file] ?? 0) }
        if let pending {
            return pending.bytes.map {
                Revision(modifiedSeconds: pending.modifiedSeconds, size: Int64($0.count), writeCount: writeCount)
            }
        }
        return (try? Files.info(file)).map {
            Revision(modifiedSeconds: $0.modifiedSeconds, size: $0.size, writeCount: writeCount)
        }
    }

    package func exists(_ file: Path) -> Bool { revision(of: file) != nil }

    /// The unsaved contents of `file`, if it has any.
    func pendingBytes(of file: Path) -> [UInt8]? { state.withLock { $0.pendingWrites[file]?.bytes } }

    func hasPendingWrite(to file: Path) -> Bool { state.withLock { $0.pendingWrites[file] != nil } }

    /// Passes the contents of `file` to `decode`. If reading or decoding fails, it records a fault and returns nil, and
    /// the next write renames the file first. It throws only if the process is short of memory or descriptors.
    func read<Value>(_ file: Path, maxByteCount: Int, decode: ([UInt8]) throws -> Value) throws -> Value? {
        guard exists(file) else { return nil }
        do {
            let value = try decode(try pendingBytes(of: file) ?? Files.read(file, limit: maxByteCount))
            recordReadFault(nil, of: file)
            return value
        } catch {
            let code = (error as? SystemError)?.errorNumber ?? 0
            if [EMFILE, ENFILE, ENOMEM].contains(code) { throw error }
            if code != ENOENT {
                recordReadFault(StorageFault(unreadable: file, error: error), of: file, renamesBeforeWrite: true)
            }
            return nil
        }
    }

    /// Records the outcome of reading `file`. A nil `fault` clears an earlier one, unless that file has been replaced.
    package func recordReadFault(_ fault: StorageFault?, of file: Path, renamesBeforeWrite: Bool = false) {
        update { state in
            if fault == nil, state.readFaults[file]?.renamedFile != nil { return }
            if fault == nil, state.pendingWrites[file] != nil, state.filesToRename.contains(file) { return }
            state.readFaults[file] = fault
            if renamesBeforeWrite { state.filesToRename.insert(file) } else { state.filesToRename.remove(file) }
        }
    }

    /// The names in `directory`, sorted, as they will be once every pending write is stored.
    func list(_ directory: Path) -> [Path] {
        var names = Set((try? Files.list(directory)) ?? [])
        for (file, bytes) in pendingContents where file.parent == directory {
            if bytes == nil { names.remove(file.name) } else { names.insert(file.name) }
        }
        return names.sorted()
    }

    // MARK: Writing

    /// Replaces `file` with `bytes`, or removes it if `bytes` is nil. If the write fails, it throws, and the change
    /// stays in memory for a retry.
    ///
    /// - Parameter markers: Empty files that are created when the write fails, which works on a full disk, and removed
    ///   when it succeeds.
    /// - Parameter maxPendingByteCount: A failed write is discarded if it would take all pending contents past this
    ///   size.
    func write(_ bytes: [UInt8]?, to file: Path, markers: Set<Path> = [], maxPendingByteCount: Int = .max) throws {
        try isSuspended.withLock { isSuspended in
            let markers = markers.union(state.withLock { $0.pendingWrites[file]?.markers } ?? [])
            guard let error = attemptWrite(bytes, to: file, markers: markers, isSuspended: isSuspended) else {
                return
            }
            let otherByteCount = pendingContents.reduce(0) { $0 + ($1.key == file ? 0 : $1.value?.count ?? 0) }
            guard bytes == nil || otherByteCount + (bytes?.count ?? 0) <= maxPendingByteCount else {
                throw TactusError(translatable("\(error.message). Nothing has changed"))
            }
            update {
                $0.writeCounts[file, default: 0] += 1
                $0.pendingWrites[file] = PendingWrite(
                    bytes: bytes, markers: markers, modifiedSeconds: Int64(WallClock.now), error: error)
            }
            throw TactusError(translatable("\(error.message). The change holds, and saving it will be tried again"))
        }
    }

    /// Renames `file` to `target` on the disk. If that fails, it throws and nothing has changed.
    func move(_ file: Path, to target: Path) throws {
        try isSuspended.withLock { isSuspended in
            guard !isSuspended else { throw Self.suspensionError }
            for path in [file, target] { if let error = retryWrite(to: path) { throw error } }
            try Files.move(file, to: target)
            Files.syncDirectory(target.parent)
            update {
                $0.writeCounts[target, default: 0] += 1
                $0.readFaults[file] = nil
            }
        }
    }

    /// Tries every pending write once, and throws the first failure.
    package func retryPendingWrites() throws {
        try isSuspended.withLock { isSuspended in
            guard !isSuspended else { throw Self.suspensionError }
            if let error = pendingContents.keys.sorted().compactMap(retryWrite).first { throw error }
        }
    }

    /// Suspends or resumes writing, after any write in progress. While suspended, every write stays pending.
    package func setSuspended(_ isSuspended: Bool) { self.isSuspended.withLock { $0 = isSuspended } }

    private static var suspensionError: TactusError { TactusError(translatable("a restore is already under way")) }

    private func retryWrite(to file: Path) -> TactusError? {
        guard let pending = state.withLock({ $0.pendingWrites[file] }) else { return nil }
        return attemptWrite(pending.bytes, to: file, markers: pending.markers, isSuspended: false)
    }

    private func attemptWrite(_ bytes: [UInt8]?, to file: Path, markers: Set<Path>, isSuspended: Bool) -> TactusError? {
        guard !isSuspended else { return Self.suspensionError }
        do {
            if let bytes {
                try Files.createDirectory(file.parent)
                try renameIfUnreadable(file)
                try Files.replace(file, with: bytes)
            } else {
                try Files.removeDurably(file)
            }
            for marker in markers { try Files.removeDurably(marker) }
        } catch {
            for marker in markers where !Files.exists(marker) {
                try? Files.write([], to: marker)
                Files.syncDirectory(marker.parent)
            }
            return TactusError(TactusError(error).message.naming(file), code: TactusError(error).code)
        }
        update {
            $0.pendingWrites[file] = nil
            $0.writeCounts[file, default: 0] += 1
            $0.filesToRename.remove(file)
            if bytes == nil { $0.readFaults[file] = nil }
        }
        return nil
    }

    private func renameIfUnreadable(_ file: Path) throws {
        guard state.withLock({ $0.filesToRename.contains(file) }), Files.exists(file) else { return }
        let renamedFile = Files.unusedPath(for: file)
        try Files.move(file, to: renamedFile)
        update {
            $0.filesToRename.remove(file)
            $0.readFaults[file]?.renamedFile = renamedFile
        }
    }

    private func update(_ change: (inout State) -> Void) {
        let hasChanged = state.withLock { state in
            let oldFaults = state.faults
            change(&state)
            return state.faults != oldFaults
        }
        if hasChanged { onFaultChange() }
    }
}
