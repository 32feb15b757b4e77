import CSystem
import Glibc
import TactusCore
import TactusMedia

/// The inotify instance of one root, with debouncing. The scan worker adds the watches, because adding one accesses the
/// drive and may block.
final class DirectoryWatcher {
    /// The longest time for which continuous changes postpone a notification.
    private static let maxDelay = Duration.seconds(20)

    let descriptor: FileDescriptor
    /// Emits the inotify watch descriptors of the changed directories, or nil if the whole root must be scanned.
    let changes = Signal<Set<Int32>?>()

    private let loop: EventLoop
    private let debounceInterval: Duration
    private var subscription: Subscription?
    private var timer: Timer?
    /// The changes that have not been emitted, and the time of the first.
    private var pending: (startTime: Duration, watches: Set<Int32>?)?

    init(loop: EventLoop, debounceInterval: Duration) throws(SystemError) {
        descriptor = FileDescriptor(
            owning: try systemCall("watch for new music") { inotify_init1(Int32(IN_NONBLOCK | IN_CLOEXEC)) })
        self.loop = loop
        self.debounceInterval = debounceInterval
        subscription = try loop.watch(descriptor) { [weak self] _ in self?.readEvents() }
    }

    deinit {
        timer?.cancel()
        subscription = nil
        // `close` blocks until the kernel has removed every watch, so another thread releases the last reference.
        Thread.start("unwatch") { [descriptor] in
            withExtendedLifetime(descriptor) { Thread.sleep(for: .milliseconds(10)) }
        }
    }

    private func readEvents() {
        var bytes = ((try? descriptor.read(upTo: 1 << 16)) ?? [])[...]
        let headerSize = MemoryLayout<inotify_event>.size
        while bytes.count >= headerSize {
            let event = bytes.withUnsafeBytes { $0.loadUnaligned(as: inotify_event.self) }
            let name = Path(bytes: bytes.dropFirst(headerSize).prefix(Int(event.len)).prefix { $0 != 0 })
            bytes = bytes.dropFirst(headerSize + Int(event.len))
            if event.mask & UInt32(IN_ISDIR) != 0 || Self.isRelevant(name) { record(event) }
        }
    }

    /// Returns false for the temporary files of tools such as rsync, and for the files of a nested state directory.
    private static func isRelevant(_ fileName: Path) -> Bool {
        !fileName.withCString(MediaFileNames.isHidden) && !fileName.bytes.starts(with: "catalogue.sqlite".utf8)
            && !["new", "json", "log", "part", "tmp"].contains(fileName.fileExtension)
    }

    private func record(_ event: inotify_event) {
        func hasAny(_ flags: Int32) -> Bool { event.mask & UInt32(flags) != 0 }
        var batch = pending ?? (loop.now, [])
        let hasMovedDirectory = hasAny(IN_ISDIR) && hasAny(IN_MOVED_FROM | IN_MOVED_TO | IN_DELETE)
        if hasMovedDirectory || hasAny(IN_Q_OVERFLOW | IN_UNMOUNT | IN_IGNORED | IN_MOVE_SELF) { batch.watches = nil }
        batch.watches?.insert(event.wd)
        pending = batch
        timer?.cancel()
        timer = loop.schedule(at: min(loop.now + debounceInterval, batch.startTime + Self.maxDelay)) { [weak self] in
            guard let self, let batch = pending.take() else { return }
            changes.emit(batch.watches)
        }
    }
}
