import Glibc

/// A buffered stream socket on the loop. Neither reading nor sending ever blocks.
package final class Connection {
    /// The receive buffer. The owner removes the bytes that it has handled, and must limit the size of the rest.
    package var received: [UInt8] = []
    package var onReceive: () -> Void = {}
    /// Called when the send buffer becomes empty.
    package var onDrain: () -> Void = {}
    /// Called when the peer shuts down its sending side. If it is nil, the connection closes after sending its buffer.
    package var onEndOfInput: (() -> Void)?
    /// Called once, however the connection ends.
    package var onClose: () -> Void = {}
    /// Whether reading is suspended, to apply backpressure to the peer.
    package var isPaused = false { didSet { updateWatch() } }

    private let loop: EventLoop
    private var socket: FileDescriptor?
    private var watch: (interest: EventLoop.Readiness, subscription: Subscription)?
    private var unsent: ArraySlice<UInt8> = []
    private var hasInputEnded = false
    private var isFinishing = false

    package init(_ socket: FileDescriptor, loop: EventLoop) {
        self.socket = socket
        self.loop = loop
        socket.makeNonBlocking()
        updateWatch()
    }

    package var isOpen: Bool { socket != nil }
    /// The number of bytes in the send buffer. The owner must limit it.
    package var backlog: Int { unsent.count }

    package func send(_ bytes: [UInt8]) {
        guard isOpen else { return }
        unsent += bytes
        flush()
    }

    /// Closes the connection once the send buffer is empty.
    package func finish() {
        isFinishing = true
        flush()
    }

    package func close() {
        guard isOpen else { return }
        watch = nil
        socket = nil
        unsent = []
        onClose()
    }

    private func updateWatch() {
        var interest: EventLoop.Readiness = unsent.isEmpty ? [] : .writable
        if !isPaused, !hasInputEnded, !isFinishing { interest.insert(.readable) }
        guard let socket, interest != watch?.interest else { return }
        watch = nil
        do {
            watch = (interest, try loop.watch(socket, for: interest) { [weak self] in self?.handle($0) })
        } catch {
            close()
        }
    }

    private func handle(_ readiness: EventLoop.Readiness) {
        if readiness.contains(.writable) {
            flush()
            if isOpen, unsent.isEmpty { onDrain() }
        }
        if readiness.contains(.readable) {
            receive()
        } else if !readiness.isDisjoint(with: .closed) {
            close()
        }
    }

    private func receive() {
        guard let socket else { return }
        do throws(SystemError) {
            let bytes = try socket.read(upTo: 1 << 16)
            if bytes.isEmpty {
                hasInputEnded = true
                updateWatch()
                if let onEndOfInput { onEndOfInput() } else { finish() }
            } else {
                received += bytes
                onReceive()
            }
        } catch {
            if !error.wouldBlock { close() }
        }
    }

    private func flush() {
        guard let socket else { return }
        do throws(SystemError) {
            while !unsent.isEmpty { unsent = unsent.dropFirst(try socket.writeSome(unsent)) }
            unsent = []
        } catch {
            guard error.wouldBlock else { return close() }
        }
        if isFinishing, unsent.isEmpty { close() } else { updateWatch() }
    }
}
