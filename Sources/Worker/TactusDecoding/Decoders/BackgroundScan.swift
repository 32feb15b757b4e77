import Synchronization
import TactusCore

/// A scan of a whole file on its own thread, which builds a seek index during playback. Releasing it cancels the scan.
final class BackgroundScan<Value: Sendable> {
    /// The handle through which the scanning thread publishes results and detects cancellation.
    final class Reporter: Sendable {
        fileprivate let state: Mutex<(value: Value, updateCount: Int, isFinished: Bool)>

        fileprivate init(_ value: Value) { state = Mutex((value, 0, false)) }

        /// Records progress, and applies `change` to the value. Returns false if the scan is cancelled.
        @discardableResult
        func update(_ change: (inout Value) -> Void = { _ in }) -> Bool {
            state.withLock {
                change(&$0.value)
                $0.updateCount += 1
                return !$0.isFinished
            }
        }
    }

    private let reporter: Reporter

    init(_ initialValue: Value, scan: @escaping @Sendable (Reporter) throws -> Void) {
        reporter = Reporter(initialValue)
        Thread.start("index") { [reporter] in
            try? scan(reporter)
            reporter.state.withLock { $0.isFinished = true }
        }
    }

    deinit { reporter.state.withLock { $0.isFinished = true } }

    /// The partial result, or the final one once the scan has finished.
    var value: Value { reporter.state.withLock { $0.value } }

    /// Blocks until the scan ends or its value satisfies `isSufficient`.
    func wait(progress: Progress, until isSufficient: (Value) -> Bool = { _ in false }) throws(MediaError) {
        var reportedCount = -1
        while let count = reporter.state.withLock({ $0.isFinished || isSufficient($0.value) ? nil : $0.updateCount }) {
            // `progress` is called only after an update, so that a stalled drive is not reported as progress.
            guard count == reportedCount || progress() else { throw .interrupted }
            reportedCount = count
            Thread.sleep(for: .milliseconds(2))
        }
    }
}
