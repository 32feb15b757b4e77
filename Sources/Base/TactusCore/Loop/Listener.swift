import CSystem
import Glibc

/// An acceptor of connections on a non-blocking listening socket, until it is deallocated.
package final class Listener {
    private let socket: FileDescriptor
    private let loop: EventLoop
    private let onClient: (FileDescriptor) -> Void
    private var watch: Subscription?

    package init(_ socket: FileDescriptor, loop: EventLoop, onClient: @escaping (FileDescriptor) -> Void)
        throws(SystemError)
    {
        self.socket = socket
        self.loop = loop
        self.onClient = onClient
        try listen()
    }

    private func listen() throws(SystemError) {
        watch = try loop.watch(socket) { [weak self] _ in self?.accept() }
    }

    private func accept() {
        let client = tactus_accept(socket.raw)
        if client >= 0 { return onClient(FileDescriptor(owning: client)) }
        guard errno == EMFILE || errno == ENFILE else { return }
        // At the descriptor limit the socket stays readable, so the watch pauses for 200 ms to avoid a busy loop.
        watch = nil
        loop.schedule(after: .milliseconds(200)) { [weak self] in try? self?.listen() }
    }
}
