import TactusControl
import TactusCore
import TactusPlayerAPI
import TactusServices

extension ControlRoutes {
    /// Adds the routes for transport, volume and play modes.
    package func addPlayerRoutes(session: ServiceSession) {
        let player = session.queue
        func add(_ name: String, _ parse: @escaping @MainActor (ControlRequest) throws -> Command) {
            register(name) { request -> Void in try await player.perform(parse(request)) }
        }
        add("pause") { _ in .pause }
        add("toggle") { _ in .togglePause }
        add("stop") { _ in .stop }
        add("next") { _ in .next }
        add("previous") { _ in .previous }
        add("resume") { _ in .resumeQueue }
        add("seek") { request in
            let expected = "a position such as 83, 1:23, +30, -10 or 50%"
            return .seek(try request.argument(0, expected: expected, ArgumentParsers.parseSeekTarget))
        }
        add("volume") { request in
            let expected = "a volume from 0 to 100, or a step such as +5"
            return try request.argument(0, expected: expected, ArgumentParsers.parseVolumeCommand)
        }
        add("speed") {
            .setSpeed(try $0.argument(0, expected: "a speed from 0.5 to 3, such as 1.25", ArgumentParsers.parseSpeed))
        }
        add("mute") { .setMuted(try $0.switchArgument(isOn: player.status.isMuted)) }
        add("shuffle") { .setShuffle(try $0.switchArgument(isOn: player.status.isShuffled)) }
        add("repeat") { .setRepeat(try $0.argument(0, expected: "off, one or all", RepeatMode.init)) }
        add("sleep") { request in
            if request.texts.first == "chapter" { return .sleepAfterChapter }
            let expected = "minutes, a time such as 90s or 1h, chapter, or off"
            return .setSleepTimer(try request.argument(0, expected: expected, ArgumentParsers.parseSleepTime))
        }
    }

    /// Adds `status` and `status watch`.
    ///
    /// - Parameter changes: Emits when the status changes outside `session.queue`, which is observed directly.
    package func addStatusRoutes(
        session: ServiceSession, changes: Signal<Void>, makeStatus: @escaping @MainActor () -> StatusReply
    ) {
        register("status") { _ in makeStatus() }
        register("status watch") { request -> Void in
            request.stream(makeStatus())
            try await request.waitUntilClosed(
                retaining: session.queue.statusChanges.observe { _ in request.stream(makeStatus()) },
                changes.observe { request.stream(makeStatus()) })
        }
    }
}
