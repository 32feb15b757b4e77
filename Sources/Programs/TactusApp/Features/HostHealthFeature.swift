import TactusControl
import TactusCore
import TactusDiagnostics
import TactusHost

/// The feature that warns about undervoltage, and about root protection that is enabled but not active.
final class HostHealthFeature: Feature {
    private let power: PowerMonitor
    private let protectionError: DeviceError? = RootProtection().hasFailed ? .rootNotProtected : nil

    init(loop: EventLoop) {
        power = PowerMonitor(loop: loop)
        super.init()
        power.changes.observe(statusChanges) { $0.emit() }
    }

    override var warnings: [Warning] {
        Warning.list([power.hadUndervoltage ? DeviceError.lowVoltage : nil], for: .everyone)
            + Warning.list([protectionError])
    }

    override func update(_ status: inout StatusReply) { status.undervoltage = power.hadUndervoltage }
}
