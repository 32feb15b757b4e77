import TactusAudioEngine
import TactusConfig
import TactusCore
import TactusHost
import TactusNetwork
import TactusPrivilegedHelper

/// A cache of the host's name, address and sound cards. Probing a card can block, so it is refreshed in the background.
@MainActor
final class SystemInfoCache {
    struct Snapshot: Sendable {
        var cards: [ALSACard] = []
        var network: NetworkAddress?
        var name = ""
        var timeZone = ""
        var hasPrivilegedHelper = false
        /// The Debian packages that each receiver lacks.
        var missingPackages: [ReceiverService: String] = [:]
    }

    private(set) var snapshot = Snapshot()
    private let bluetooth: any BluetoothProviding
    private let refreshTask = TaskSlot()

    init(bluetooth: any BluetoothProviding) { self.bluetooth = bluetooth }

    /// The choices for `audio.device`: automatic, the sound cards, and the paired Bluetooth outputs.
    var outputChoices: [SettingRow.Choice] {
        var choices = [SettingRow.Choice("auto", label: translatable("Automatic"))]
        for card in snapshot.cards { choices.append(.init(card.id, label: Message(verbatim: card.name))) }
        for device in bluetooth.bluetooth?.devices ?? [] where device.isPaired && device.isOutput {
            choices.append(.init(device.outputName, label: Message(verbatim: device.name)))
        }
        return choices
    }

    /// Starts updating `snapshot`, unless an update is running.
    func refresh() {
        guard !refreshTask.isRunning else { return }
        refreshTask.start { [self] in
            snapshot = await runBlocking { () -> Snapshot in
                var snapshot = Snapshot(
                    cards: ALSACard.all(), network: .current, name: DeviceName.current.text,
                    timeZone: TimeZones.current(), hasPrivilegedHelper: PrivilegedHelperClient.isAvailable)
                for service in ReceiverService.allCases {
                    snapshot.missingPackages[service] = service.findMissingPackages()
                }
                return snapshot
            }
        }
    }
}
