import Glibc
import TactusConfig
import TactusControl
import TactusControlRoutes
import TactusCore
import TactusHost

/// The process of `tactus run`: starts the features in order, runs the event loop, and stops them in reverse order.
@MainActor
package final class Application {
    private let server: ControlServer
    private let loop: EventLoop
    /// A loop without descriptors or timers, which runs only main-actor tasks while `loop` is stopped.
    private let taskLoop: EventLoop
    private let heap: HeapTrimmer
    private let notifier: SystemdNotifier
    private let components: Components
    private let features: [Feature]
    private let unixSignals = Signal<Int32>()
    private let signalWatch: Subscription
    private let startedOnTerminal = FileDescriptor.standardError.isTerminal
    private let startup = TaskSlot()
    private var isTerminating = false

    /// Runs until SIGINT or SIGTERM. After a restore, it executes the program again instead of returning.
    package static func run(_ options: LaunchOptions) throws { try Application(options).run() }

    private init(_ options: LaunchOptions) throws {
        signal(SIGPIPE, SIG_IGN)
        // The socket is bound first, so that a second instance fails before it opens a device or the state.
        server = try ControlServer(path: options.socket)
        loop = try EventLoop()
        taskLoop = try EventLoop()
        heap = HeapTrimmer(loop: loop)
        notifier = SystemdNotifier(loop: loop)
        // Signals are blocked before any thread starts, since threads inherit the mask.
        signalWatch = try loop.watch(signals: [SIGINT, SIGTERM, SIGHUP], unixSignals.emit)
        components = try Components(options, loop: loop)
        features = components.makeFeatures()
    }

    private func run() throws {
        unixSignals.observe(self) { this, signal in this.handle(signal: signal) }
        components.store.changes.observe(self) { this, settings in this.apply(settings) }
        components.restorer.commitPreparations.observe(self) { $0.flush() }
        components.status.observe(features)
        components.kiosk.frames.drawNow()
        trimHeapAfterActivity()
        startup.start { [self] in try await start() }
        repeat {
            loop.run()
            finishTasks()
        } while !isTerminating && !components.restorer.needsRestart
        try shutDown()
    }

    /// After `loop` stops, runs the pending tasks, and waits up to 5 s for a staged restore to commit or abort.
    private func finishTasks() {
        if isTerminating { startup.cancel() }
        drainMainQueue()
        components.restorer.resumeAfterLoopStop(aborts: isTerminating)
        taskLoop.run(timeout: .seconds(5)) { !components.restorer.isRestoring }
        drainMainQueue()
    }

    /// Runs main-actor tasks until none is ready, for at most 100 iterations.
    private func drainMainQueue() {
        let watch = taskLoop.watchMainQueue()
        defer { watch?.cancel() }
        for _ in 0..<100 {
            guard taskLoop.runOnce() else { return }
        }
    }

    private func start() async throws {
        let routes = ControlRoutes()
        routes.resolveURLs = components.urlResolver.resolve
        routes.addLogRoutes()
        routes.addStatusRoutes(
            session: components.services.session(for: .owner), changes: components.status.changes,
            makeStatus: components.status.makeStatus)
        for feature in features {
            feature.registerRoutes(in: routes)
            await feature.start(with: components.store.settings)
            try Task.checkCancellation()
        }
        // Connections are accepted only now, so a client's first status already includes the initial play queue.
        server.serve(routes, on: loop)
        notifier.notifyReady()
        Log.info("Tactus \(CurrentProcess.version) is listening on \(components.options.socket)")
    }

    private func apply(_ settings: Settings) {
        for feature in features { feature.apply(settings) }
        components.status.update()
    }

    private func flush() {
        for feature in features { feature.flush(timeout: .seconds(5)) }
    }

    private func shutDown() throws {
        // After a restore, saving would overwrite the restored files.
        let restarts = components.restorer.needsRestart
        if !restarts { notifier.notifyStopping() }
        for feature in features.reversed() { feature.stop() }
        if !restarts { flush() }
        components.kiosk.close()
        ChildProcess.killAll()
        components.local.shutDown()
        server.close()
        if restarts { try CurrentProcess.restart() }
    }

    private func handle(signal: Int32) {
        // On a terminal, SIGHUP means that the terminal has closed. Otherwise it requests a reload of the settings.
        if signal == SIGHUP, !startedOnTerminal { return components.store.setNeedsReload() }
        isTerminating = true
        loop.stop()
    }

    private func trimHeapAfterActivity() {
        components.status.changes.observe(heap) { $0.scheduleTrim() }
        components.kiosk.touches.observe(heap) { $0.scheduleTrim() }
        var previous = components.player.status
        components.player.statusChanges.observe(heap) { heap, status in
            if status.track != previous.track || status.queueVersion != previous.queueVersion { heap.scheduleTrim() }
            previous = status
        }
    }
}
