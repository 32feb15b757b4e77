import TactusControl
import TactusCore
import TactusKiosk
import TactusUI

extension ControlRoutes {
    /// Adds `screenshot`, `ui`, `hit-areas`, `screen` and `clock advance`.
    ///
    /// - Parameter clock: The screen's clock, or nil if the screen runs in real time.
    package func addScreenRoutes(kiosk: Kiosk, clock: ManualClock?) {
        let encoder = BackgroundQueue(name: "screenshots")
        // `screenshot [hit-areas] [after FRAMES]` waits for another frame while the frame count equals `FRAMES`.
        register("screenshot", scope: .screen) { request -> AttachedReply<ScreenshotReply> in
            request.isCancellable = true
            let knownFrameCount = request.texts.drop { $0 != "after" }.dropFirst().first.flatMap { Int($0) }
            if knownFrameCount == kiosk.frames.statistics.frames { try await kiosk.waitForFrame(timeout: .seconds(5)) }
            var result = ScreenshotReply()
            result.frames = kiosk.frames.statistics.frames
            result.width = kiosk.window.panel.pixels.width
            result.height = kiosk.window.panel.pixels.height
            let snapshot = kiosk.snapshot(hitAreas: request.texts.contains("hit-areas"))
            return AttachedReply(result, attachment: try await encoder.run { snapshot.png() })
        }
        register("ui") { _ -> ViewsReply in
            var reply = ViewsReply()
            reply.views = kiosk.window.describeViews().map(ViewReply.init)
            return reply
        }
        register("hit-areas") { request -> Void in
            kiosk.window.showsHitAreas = try request.switchArgument(isOn: kiosk.window.showsHitAreas)
        }
        register("screen") { request -> Void in
            try request.switchArgument(isOn: !kiosk.screen.isAsleep) ? kiosk.screen.wake() : kiosk.screen.turnOff()
        }
        register("clock advance") { request -> Void in
            let step = try request.argument(0, expected: "seconds, up to a day") {
                ArgumentParsers.parseSeconds($0).flatMap { $0 <= 86400 ? Duration(clampingSeconds: $0) : nil }
            }
            guard let clock else {
                throw TactusError("the clock is real. Start the kiosk with --clock manual to move it.")
            }
            await clock.run(for: step)
        }
    }
}

extension Kiosk {
    /// Returns when the next frame has been presented, or after `timeout`.
    fileprivate func waitForFrame(timeout: Duration) async throws {
        let promise = Promise<Void>()
        let timer = loop.schedule(after: timeout) { promise.resolve() }
        let subscription = frames.presented.observe { promise.resolve() }
        defer {
            timer.cancel()
            subscription.cancel()
        }
        try await promise.value
    }
}

extension ViewReply {
    fileprivate init(_ view: ViewDescription) {
        func flatten(_ rect: PixelRect) -> [Int] { [rect.x, rect.y, rect.width, rect.height] }
        self.init()
        id = view.id
        frame = flatten(view.frame)
        hit = view.hit.map(flatten)
        visible = view.isVisible
        alpha = view.alpha
        role = view.role.rawValue
        label = view.label
        value = view.value
        text = view.text
    }
}

extension DisplayReply {
    @MainActor
    package init(_ kiosk: Kiosk) {
        self.init()
        device = kiosk.display?.output.description
        width = kiosk.window.panel.pixels.width
        height = kiosk.window.panel.pixels.height
        rotation = kiosk.geometry.rotation.rawValue
        frames = kiosk.frames.statistics.frames
        screen = kiosk.screen.state.rawValue
        problem = kiosk.displayError?.description
    }
}

extension FramesReply {
    package init(_ statistics: FrameStatistics) {
        func summarize(_ series: FrameStatistics.Series) -> SeriesReply {
            var reply = SeriesReply()
            reply.latest = series.latest
            reply.median = series.quantile(0.5)
            reply.p95 = series.quantile(0.95)
            reply.max = series.quantile(1)
            return reply
        }
        self.init()
        frames = statistics.frames
        frameMs = summarize(statistics.frameTime)
        touchToFlipMs = summarize(statistics.touchToFlip)
        damagePercent = summarize(statistics.damage)
    }
}
