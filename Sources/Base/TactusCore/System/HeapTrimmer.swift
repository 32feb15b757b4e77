import CSystem

/// A timer that calls `malloc_trim` after a burst of activity, because glibc would keep tens of megabytes of freed
/// memory.
package final class HeapTrimmer {
    /// The idle time before a trim, which exceeds the duration of a fade and of saving the queue.
    private static let delay = Duration.seconds(4)

    private let loop: EventLoop
    private var timer: Timer?
    private var lastActivity = Duration.zero

    /// Create it before any thread starts, since it configures `malloc`.
    package init(loop: EventLoop) {
        self.loop = loop
        // Without this limit, each thread that encodes a screenshot or serves a client leaves a malloc arena behind.
        mallopt(M_ARENA_MAX, 1)
    }

    package func scheduleTrim() {
        lastActivity = loop.now
        if timer?.isPending != true { startTimer() }
    }

    private func startTimer() {
        timer = loop.schedule(at: lastActivity + Self.delay) { [weak self] in
            guard let self else { return }
            if loop.now < lastActivity + Self.delay { startTimer() } else { Thread.start("trim") { malloc_trim(0) } }
        }
    }
}
