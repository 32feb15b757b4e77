import CSystem
import Glibc

/// Makes every task of this process run on the main thread.
///
/// The runtime resumes each continuation on its global executor, even one of the main actor. That would start a thread
/// pool with a timer that fires every second, and make the order of resumption depend on those threads.
package func runAllTasksOnMainThread() { tactus_redirect_global_executor() }

extension EventLoop {
    /// Runs main-actor jobs on this loop until the subscription ends.
    ///
    /// The jobs are in libdispatch's main queue, which signals an eventfd as it does for Foundation's `RunLoop`.
    /// Returns nil off the main thread and inside a task, where the queue is already being drained.
    package func watchMainQueue() -> Subscription? {
        guard tactus_is_main_thread(), withUnsafeCurrentTask(body: { $0 == nil }) else { return nil }
        let descriptor = _dispatch_get_main_queue_handle_4CF()
        // Jobs that were enqueued before the descriptor existed have not signalled it.
        eventfd_write(descriptor, 1)
        return try? watch(descriptor) { _ in
            var count: eventfd_t = 0
            eventfd_read(descriptor, &count)
            _dispatch_main_queue_callback_4CF(nil)
        }
    }

    /// Runs the loop until `operation` finishes, and returns its result. It lets a synchronous `main` await.
    @MainActor
    package func runUntilComplete<Value: Sendable>(_ operation: @escaping @MainActor () async throws -> Value) throws
        -> Value
    {
        var result: Result<Value, any Error>?
        Task {
            do { result = .success(try await operation()) } catch { result = .failure(error) }
            stop()
        }
        while true {
            run()
            if let result { return try result.get() }
        }
    }
}
