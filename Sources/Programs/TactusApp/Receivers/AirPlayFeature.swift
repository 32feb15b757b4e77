import TactusConfig
import TactusHost
import TactusNetwork
import TactusReceivers

/// The feature that runs the AirPlay receiver and its shairport-sync service while `airplay.enabled` is on.
final class AirPlayFeature: ReceiverFeature {
    private var receiver: AirPlayReceiver?
    private var requested: (name: String?, password: String) = (nil, "")

    init(_ context: ReceiverContext) { super.init(title: ReceiverService.airplay.title, context: context) }

    override func apply(_ settings: Settings) {
        let enables = settings.airplayEnabled && !settings.mayHaveLostAirPlayPassword
        let name = settings.deviceName
        let password = settings.airplayPassword
        guard enables != isEnabled || enables && requested != (name, password) else { return }
        isEnabled = enables
        requested = (name, password)
        if !enables { receiver = nil }
        reconfigure { [self] in
            try await context.send {
                .setAirPlay(
                    enables ? AirPlayConfiguration(name: name ?? DeviceName.current.text, password: password) : nil)
            }
            if isEnabled, receiver == nil { receiver = try AirPlayReceiver(host: context.host) }
        }
    }
}
