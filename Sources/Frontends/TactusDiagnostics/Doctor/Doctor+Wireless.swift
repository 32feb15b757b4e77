import TactusCore
import TactusNetwork

extension Doctor {
    /// The checks of the receivers that are enabled.
    var receiverChecks: [Check] {
        [settings.airplayEnabled ? check(.airplay) : nil, settings.bluetoothEnabled ? check(.bluetooth) : nil]
            .compactMap { $0 }
    }

    private func check(_ service: ReceiverService) -> Check {
        let name = service.rawValue
        if let missing = service.findMissingPackages() {
            return .fail(
                name, "its programs are not installed",
                fix: "Run 'sudo apt install \(missing)', then switch \(service.title) off and on again.")
        }
        if service == .airplay, settings.mayHaveLostAirPlayPassword {
            return .fail(
                name, "it stays off, since a line of the settings that cannot be read may be its password",
                fix: "Correct the lines that 'tactus config check' lists.")
        }
        if service == .bluetooth, ((try? Files.list("/sys/class/bluetooth")) ?? []).isEmpty {
            return .fail(
                name, "there is no adapter", fix: "Plug one in, or take dtoverlay=disable-bt out of config.txt.")
        }
        guard service.isRunning() else {
            return .fail(
                name, "\(service.unit) is not running",
                fix: "The installed Tactus service starts it. 'journalctl -u \(service.unit)' shows its log.")
        }
        return .ok(name, "\(service.unit) is running")
    }
}
