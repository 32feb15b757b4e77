import CSystem
import Glibc

/// POSIX threads, without Foundation.
package enum Thread {
    private final class Job {
        let name: String
        let body: @Sendable () -> Void

        init(name: String, body: @escaping @Sendable () -> Void) {
            self.name = name
            self.body = body
        }
    }

    /// Starts a detached thread named `name`, with asynchronous signals blocked so that the event loop receives them.
    package static func start(_ name: String, _ body: @escaping @Sendable () -> Void) {
        var everything = sigset_t()
        var before = sigset_t()
        sigfillset(&everything)
        for fault in [SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGFPE, SIGABRT] { sigdelset(&everything, fault) }
        pthread_sigmask(SIG_SETMASK, &everything, &before)
        defer { pthread_sigmask(SIG_SETMASK, &before, nil) }

        var thread = pthread_t()
        let code = pthread_create(
            &thread, nil,
            { pointer in
                guard let job = pointer.map({ Unmanaged<Job>.fromOpaque($0).takeRetainedValue() }) else { return nil }
                tactus_name_thread(job.name)
                job.body()
                return nil
            }, Unmanaged.passRetained(Job(name: name, body: body)).toOpaque())
        precondition(code == 0, "\(SystemError(code, "start the \(name) thread"))")
        pthread_detach(thread)
    }

    package static func sleep(for duration: Duration) {
        let (seconds, attoseconds) = max(.zero, duration).components
        var time = timespec(tv_sec: Int(seconds), tv_nsec: Int(attoseconds / 1_000_000_000))
        nanosleep(&time, nil)
    }
}
