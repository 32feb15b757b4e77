import TactusCore

/// The reason that the audio output cannot play. It is cleared when the output can be opened again.
package enum OutputError: UserFacingError, Equatable {
    case noCard
    case cardAbsent(id: String, others: [String])
    case unknownDevice(String)
    case busy(name: String)
    case denied(SystemError)
    /// An HDMI port has no sink, or its sink is switched off.
    case noReceiver(name: String)
    case unplugged(name: String)
    case stalled(name: String)
    case noSnapcastServer(pipe: Path)
    case notAPipe(Path)
    case bluetoothOff
    case headphonesAbsent
    case other(SystemError)

    package var code: ErrorCode { .unavailable }

    package var message: Message {
        switch self {
        case .noCard: translatable("No sound card was found")
        case .cardAbsent(let id, _): translatable("The sound card \(id) is not connected")
        case .unknownDevice(let device): translatable("ALSA has no device \(device)")
        case .busy(let name): translatable("\(name) is busy: another program is using it")
        case .noReceiver(let name):
            translatable("Nothing that takes sound is connected to \(name). Switch the television on")
        case .unplugged(let name): translatable("\(name) was unplugged")
        case .stalled(let name): translatable("\(name) stopped taking sound")
        case .noSnapcastServer(let pipe): translatable("No Snapcast server is reading \(pipe)")
        case .notAPipe(let path): translatable("\(path) is not a named pipe")
        case .bluetoothOff: translatable("The output is Bluetooth, which is switched off")
        case .headphonesAbsent: translatable("The Bluetooth headphones or speaker are not connected")
        case .denied(let error), .other(let error): error.message
        }
    }

    package var terminalAdvice: String? {
        switch self {
        case .noCard: "Connect one, or set audio.device to none"
        case .cardAbsent(_, []): "Plug it in"
        case .cardAbsent(_, let others): "Plug it in, or set audio.device to \(others.joined(separator: " or "))"
        case .unknownDevice: "Set audio.device to one that 'tactus devices' lists"
        case .denied: "Add this user to the audio group"
        case .noSnapcastServer: "Start snapserver with that pipe as its source"
        case .notAPipe: "Name the pipe that snapserver has as its source"
        case .bluetoothOff: "Set bluetooth.enabled to on, or audio.device to auto"
        case .headphonesAbsent: "Switch them on, or set audio.device to auto"
        case .busy, .noReceiver, .unplugged, .stalled, .other: nil
        }
    }

    package var screenAdvice: Message? {
        switch self {
        case .noCard: translatable("Connect one")
        case .cardAbsent(_, []): translatable("Plug it in")
        case .cardAbsent: translatable("Plug it in, or choose another output in Settings")
        case .headphonesAbsent: translatable("Switch them on, or choose another output in Settings")
        case .unknownDevice, .notAPipe, .bluetoothOff: translatable("Choose another output in Settings")
        case .busy, .denied, .noReceiver, .unplugged, .stalled, .noSnapcastServer, .other: nil
        }
    }
}
