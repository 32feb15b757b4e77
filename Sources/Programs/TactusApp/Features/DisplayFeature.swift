import Glibc
import TactusControl
import TactusControlRoutes
import TactusCore
import TactusDiagnostics
import TactusKiosk
import TactusLocalProvider
import TactusPlayerAPI
import TactusReplyMapping

/// The feature that reports display and calibration status, and adds the screenshot, touch and statistics routes.
final class DisplayFeature: Feature {
    /// The number of consecutive loop iterations without a pending library query that `waitUntilSettled` requires.
    private static let settledIterationCount = 3

    private let kiosk: Kiosk
    private let manualClock: ManualClock?
    private let local: LocalProvider
    private let player: any PlayerControlling

    init(kiosk: Kiosk, manualClock: ManualClock?, local: LocalProvider, player: any PlayerControlling) {
        self.kiosk = kiosk
        self.manualClock = manualClock
        self.local = local
        self.player = player
        super.init()
        kiosk.deviceChanges.observe(statusChanges) { $0.emit() }
        kiosk.screen.changes.observe(statusChanges) { $0.emit() }
        kiosk.calibrationSaver.changes.observe(statusChanges) { $0.emit() }
    }

    override var warnings: [Warning] {
        Warning.list([kiosk.calibrationSaver.error.map(DeviceError.calibrationNotSaved)])
    }

    override var errors: [TactusError] { kiosk.displayError.map { [TactusError(Message(verbatim: $0))] } ?? [] }

    override func registerRoutes(in routes: ControlRoutes) {
        routes.addDeviceRoutes(for: kiosk)
        routes.addScreenRoutes(kiosk: kiosk, clock: manualClock)
        routes.addTouchRoutes(kiosk: kiosk, waitUntilSettled: waitUntilSettled)
        routes.register("statistics") { [kiosk, player] _ -> StatisticsReply in
            var reply = StatisticsReply()
            reply.pid = Int(getpid())
            reply.wakeUps = kiosk.loop.wakeUpCount
            reply.display = FramesReply(kiosk.frames.statistics)
            reply.audio = StatusReply(player.status).audio
            return reply
        }
    }

    override func update(_ status: inout StatusReply) { status.display = DisplayReply(kiosk) }

    override func flush(timeout: Duration) { kiosk.calibrationSaver.flush(timeout: timeout) }

    /// Waits until the screen has no pending query to the local library.
    private func waitUntilSettled() async {
        var idleCount = 0
        while idleCount < Self.settledIterationCount, !Task.isCancelled {
            // This forces layout, which is when a list requests its rows.
            _ = kiosk.window.describeViews()
            try? await kiosk.loop.sleep(for: .zero)
            idleCount = local.pendingQueryCount == 0 ? idleCount + 1 : 0
            // Queries run in order, so an empty one completes after those that are pending.
            if idleCount == 0 { try? await local.query { _ in } }
        }
    }
}
