import CSystem
import Glibc

extension EventLoop {
    /// Blocks `signals` and passes them to `handler`. Call it before any thread starts, or that thread receives them.
    package func watch(signals: [Int32], _ handler: @escaping (Int32) -> Void) throws(SystemError) -> Subscription {
        var set = sigset_t()
        sigemptyset(&set)
        for signal in signals { sigaddset(&set, signal) }
        pthread_sigmask(SIG_BLOCK, &set, nil)
        let source = FileDescriptor(
            owning: try systemCall("watch signals") { signalfd(-1, &set, Int32(SFD_CLOEXEC | SFD_NONBLOCK)) })
        return try watch(source) { _ in
            var info = signalfd_siginfo()
            guard read(source.raw, &info, MemoryLayout<signalfd_siginfo>.size) > 0 else { return }
            handler(Int32(truncatingIfNeeded: info.ssi_signo))
        }
    }
}
