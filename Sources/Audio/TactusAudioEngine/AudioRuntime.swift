import Glibc
import TactusCore
import TactusWorkerProtocol

/// The threads and the clock that the engine runs on. Tests substitute one thread and a manual clock.
@MainActor package protocol AudioRuntime {
    /// The UI thread's event loop.
    var loop: EventLoop { get }
    var clock: any Scheduler { get }

    /// Creates an `AudioThread` on `link`, and calls its `process` until it quits.
    func start(_ link: AudioThread.Link) throws(SystemError)
    /// Creates a `DecoderThread` on `link`, and runs its event loop until it quits.
    func start(_ link: DecoderThread.Link) throws(SystemError)
    /// Blocks the UI thread until `isDone` returns true or `timeout` elapses. The other two threads keep running.
    func wait(timeout: Duration, until isDone: () -> Bool)
}

/// The production runtime, with a real-time audio thread and a decoder thread.
package struct ThreadedRuntime: AudioRuntime {
    package let loop: EventLoop
    package var clock: any Scheduler { loop }
    private let worker: Path

    package init(loop: EventLoop, worker: Path = Worker.defaultProgram) {
        self.loop = loop
        self.worker = worker
    }

    package func start(_ link: AudioThread.Link) {
        Thread.start("audio") {
            Self.requestRealTimePriority()
            // This thread calls `poll` itself, because an `EventLoop` would allocate.
            let thread = AudioThread(link) { .uptime }
            while !thread.hasQuit {
                var entry = pollfd(fd: thread.wakeup.descriptor.raw, events: Int16(POLLIN), revents: 0)
                if poll(&entry, 1, thread.process()?.pollTimeout ?? -1) > 0 { thread.wakeup.clear() }
            }
        }
    }

    package func start(_ link: DecoderThread.Link) {
        Thread.start("decoder") { [worker] in
            do {
                let loop = try EventLoop()
                let decoder = PlaybackClient(program: worker, loop: loop)
                let thread = try DecoderThread(link, decoder: decoder, loop: loop, onQuit: loop.stop)
                withExtendedLifetime(thread) { loop.run() }
            } catch {
                Log.error("cannot start the decoder thread: \(error)")
            }
        }
    }

    package func wait(timeout: Duration, until isDone: () -> Bool) {
        let deadline = Duration.uptime + timeout
        while !isDone(), .uptime < deadline { Thread.sleep(for: .milliseconds(2)) }
    }

    /// Requests `SCHED_FIFO` priority 40, below the kernel's interrupt threads at 50, which the card depends on.
    private nonisolated static func requestRealTimePriority() {
        var parameters = sched_param(sched_priority: 40)
        if pthread_setschedparam(pthread_self(), SCHED_FIFO, &parameters) != 0 {
            Log.debug("SCHED_FIFO was denied; the audio thread runs at normal priority")
        }
    }
}
