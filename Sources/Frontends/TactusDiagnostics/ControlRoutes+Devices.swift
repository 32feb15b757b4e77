import TactusControl
import TactusCore
import TactusInput
import TactusKiosk

extension ControlRoutes {
    /// Registers the routes of the diagnostic commands. An activity is cancelled when its client disconnects.
    package func addDeviceRoutes(for kiosk: Kiosk) {
        register("devices") { _ in KioskReport(of: kiosk) }
        register("devices readings") { _ in
            try await BackgroundQueue.runOnNewThread(named: "devices") { DeviceReadings() }
        }
        register("calibrate reset") { _ in try await kiosk.adopt(Calibration()) }
        for activity in DiagnosticActivity.allCases {
            register(activity.rawValue) { request in
                let seconds =
                    request.arguments.isEmpty ? nil : try request.argument(0, expected: "seconds") { Double($0) }
                let limit = seconds.map(Duration.init(clampingSeconds:))
                return try await activity.run(on: kiosk, limit: limit) { request.stream($0) }
            }
        }
    }
}
