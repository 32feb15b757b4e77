import TactusAudioEngine
import TactusInput
import TactusUdev

/// The properties that can be read only by opening sound and input devices. A running kiosk reads them for clients that
/// lack permission. Reading may block, but does not disturb other programs that use the devices.
struct DeviceReadings: Codable, Sendable {
    struct Mixer: Codable {
        /// The names of the volume controls, starting with the one that the player would use.
        let controls: [String]
        let isSilent: Bool
    }

    let cards: [ALSACard]
    /// The mixers, by card id.
    private(set) var mixers: [String: Mixer] = [:]
    /// libevdev's description of each input node, or the error from opening it.
    private(set) var kernelViews: [String: String] = [:]

    init() {
        cards = ALSACard.all()
        for card in cards { mixers[card.id] = Mixer(controls: card.mixerControls(), isSilent: card.isMixerSilent) }
        for node in Udev().inputDevices.compactMap(\.node) {
            do { kernelViews[node] = try EvdevDevice(node: node).description.summary } catch {
                kernelViews[node] = "\(error)"
            }
        }
    }
}
