import Synchronization
import TactusCore
import TactusDecoding
import TactusMedia
import TactusText

/// A thread that reads tags ahead of the scan, in the same order, while the scan writes the catalogue. The scan itself
/// reads any file that the prefetcher has not reached.
final class TagPrefetcher {
    typealias TagResult = Result<FileTags, MediaError>

    /// The state that the scan shares with the thread. Files are identified by `orderKey`.
    private final class Shared: Sendable {
        struct State {
            /// The `orderKey` of the file that the scan last requested.
            var position: [UInt8] = []
            /// The file that the thread is reading.
            var inFlight: [UInt8]?
            var ready: [(orderKey: [UInt8], fingerprint: FileFingerprint, result: TagResult)] = []
            var isCancelled = false
        }

        let state = Mutex(State())
        let resultAvailable: Wakeup
        let spaceAvailable: Wakeup

        init() throws {
            resultAvailable = try Wakeup()
            spaceAvailable = try Wakeup()
        }
    }

    /// The number of unconsumed results at which the thread waits.
    private static let maxPrefetchCount = 64

    private let shared: Shared

    /// Starts reading `files`, which are in `directory`, and then the trees of `subdirectories`.
    init?(in directory: Path, files: [MusicFile] = [], subdirectories: [Path] = [], textDecoder: TextDecoder) {
        guard let shared = try? Shared() else { return nil }
        self.shared = shared
        Thread.start("read-ahead") {
            let reader = TagReader(textDecoder: textDecoder)
            func walk(_ directory: Path, _ files: [MusicFile], _ subdirectories: [Path], depth: Int) {
                ScanProgressReporter.lowerPriorityIfLongRunning()
                for file in files where file.kind == .audio {
                    Self.read(file, in: directory, with: reader, for: shared)
                }
                for name in subdirectories
                where depth < LibraryLimits.directoryDepth && !shared.state.withLock({ $0.isCancelled }) {
                    guard let listing = try? DirectoryListing(directory / name) else { continue }
                    walk(listing.path, listing.files, listing.realDirectoryNames, depth: depth + 1)
                }
            }
            walk(directory, files, subdirectories, depth: 0)
        }
    }

    deinit {
        shared.state.withLock { $0.isCancelled = true }
        shared.spaceAvailable.signal()
    }

    /// Returns the tags of `file`, and discards earlier results. Returns nil if the file has not been read, or has
    /// changed since.
    func take(_ file: MusicFile, in directory: Path) -> TagResult? {
        let orderKey = Self.orderKey(of: file, in: directory)
        while true {
            let (result, isInFlight, hasFreedSpace) = shared.state.withLock { state in
                let previousCount = state.ready.count
                let consumed = state.ready.prefix { !orderKey.lexicographicallyPrecedes($0.orderKey) }
                let result = consumed.last.flatMap {
                    $0.orderKey == orderKey && $0.fingerprint == file.fingerprint ? $0.result : nil
                }
                state.position = orderKey
                state.ready.removeFirst(consumed.count)
                let lowWatermark = Self.maxPrefetchCount / 2
                return (
                    result, state.inFlight == orderKey,
                    previousCount > lowWatermark && state.ready.count <= lowWatermark
                )
            }
            if hasFreedSpace { shared.spaceAvailable.signal() }
            guard isInFlight else { return result }
            _ = shared.resultAvailable.descriptor.waitUntilReadable(timeout: nil)
            shared.resultAvailable.clear()
        }
    }

    private static func read(_ file: MusicFile, in directory: Path, with reader: TagReader, for shared: Shared) {
        while shared.state.withLock({ $0.ready.count >= maxPrefetchCount && !$0.isCancelled }) {
            _ = shared.spaceAvailable.descriptor.waitUntilReadable(timeout: nil)
            shared.spaceAvailable.clear()
        }
        let orderKey = orderKey(of: file, in: directory)
        let isNeeded = shared.state.withLock { state in
            state.inFlight = !state.isCancelled && state.position.lexicographicallyPrecedes(orderKey) ? orderKey : nil
            return state.inFlight != nil
        }
        guard isNeeded else { return }
        let result = reader.result(for: directory / file.name)
        let isAwaited = shared.state.withLock { state in
            state.inFlight = nil
            state.ready.append((orderKey, file.fingerprint, result))
            return state.position == orderKey
        }
        if isAwaited { shared.resultAvailable.signal() }
    }

    /// Returns a key that sorts in scan order: a directory's files by name, and then its subdirectories.
    private static func orderKey(of file: MusicFile, in directory: Path) -> [UInt8] {
        directory.bytes.map { $0 == UInt8(ascii: "/") ? 1 : $0 } + [0] + file.name.bytes
    }
}

extension TagReader {
    func result(for path: Path) -> TagPrefetcher.TagResult {
        do { return .success(try read(path)) } catch { return .failure(error) }
    }
}
