import CSystem
import Glibc

/// An eventfd that wakes another thread. Signalling neither allocates nor locks, so the audio thread may do it.
package final class Wakeup: Sendable {
    /// Readable from `signal()` until `clear()`.
    package let descriptor: FileDescriptor

    package init() throws(SystemError) {
        descriptor = FileDescriptor(
            owning: try systemCall("make an eventfd") { eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK)) })
    }

    package func signal() { eventfd_write(descriptor.raw, 1) }

    package func clear() {
        var count: eventfd_t = 0
        eventfd_read(descriptor.raw, &count)
    }
}
