import Glibc
import TactusCore
import TactusPlayerAPI

/// An `OutputSpec` resolved against the cards that are present.
struct OutputDevice: Equatable, Sendable {
    /// The resolved output, which is never `automatic`.
    let target: OutputSpec
    let card: ALSACard?

    /// Resolves `spec`.
    ///
    /// - Parameter remembered: The id of the card that `spec` resolved to before. No other card replaces it.
    init(_ spec: OutputSpec, remembered: String?, cards: () -> [ALSACard]) throws(OutputError) {
        switch spec {
        case .automatic:
            let cards = cards()
            if let remembered {
                card = try Self.card(named: remembered, among: cards)
            } else {
                card = ALSACard.preferred(among: cards)
            }
            guard let card else { throw .noCard }
            target = .alsa(card.pcmName)
        case .alsa(let name):
            let cards = cards()
            guard let id = Self.cardID(in: name) else {
                card = cards.first { $0.id == name }
                target = .alsa(card?.pcmName ?? name)
                return
            }
            // Card numbers change with hotplug, so a number is used only to find the card the first time.
            let found = try Self.card(named: remembered ?? id, among: cards)
            let parts = name.split(separator: ":", maxSplits: 1)
            let byID = parts[0] + ":" + parts[1].replacing(id, with: found.id, maxReplacements: 1)
            card = found
            target = .alsa(found.kind == .hdmi && parts[0] == "hw" ? found.pcmName : String(byID))
        case .wav, .snapcast, .bluetooth, .discard:
            target = spec
            card = nil
        }
    }

    /// The output's name in the syntax of `--audio`.
    var identifier: String {
        switch target {
        case .automatic: "auto"
        case .alsa(let name): name
        case .wav(let file): "wav:\(file)"
        case .snapcast(let pipe): "snapcast:\(pipe)"
        case .bluetooth(let address): "bluetooth:\(address)"
        case .discard: "none"
        }
    }

    var name: String { card?.name ?? (target.isBluetooth ? PlayerEvent.bluetoothOutputName : identifier) }

    /// Whether the output should be closed while idle, because it blocks other programs or drains a battery.
    var isExclusive: Bool { if case .alsa = target { true } else { target.isBluetooth } }

    /// Opens the sink. An output without a hardware clock is paced by `now`.
    func open(now: @escaping () -> Duration = { .uptime }) throws(OutputError) -> any Sink {
        switch target {
        case .alsa(let name):
            do { return try ALSASink(name: name, on: card) } catch { throw makeError(error) }
        case .wav(let file):
            do { return ClockedSink(recordingTo: try WAVFile(file), now: now) } catch { throw .other(error) }
        case .snapcast(let pipe): return try PipeSink(snapcast: pipe)
        case .bluetooth(let address): return try PipeSink(bluetooth: address)
        case .automatic, .discard: return ClockedSink(recordingTo: nil, now: now)
        }
    }

    /// Opens the hardware volume control, or returns `nil` if the volume is applied in software, as it always is for
    /// HDMI.
    func openMixer(_ mode: OutputOptions.VolumeMode) -> ALSAMixer? {
        guard let card, case .mixer(let name, let isExpected) = mode else { return nil }
        let mixer = card.kind == .hdmi ? nil : ALSAMixer(card: card, control: name)
        if mixer == nil, isExpected {
            Log.warning("sound: \(card.name) has no mixer control \(name ?? "for volume"); using software")
        }
        return mixer
    }

    /// Returns the `OutputError` for a sink's `error`.
    func makeError(_ error: SinkError) -> OutputError {
        if target.isBluetooth { return .headphonesAbsent }
        guard case .failed(let code) = error else { return .stalled(name: name) }
        if card != nil, [ENODEV, ENOTTY, EBADFD].contains(code) { return .unplugged(name: name) }
        return .other(SystemError(code, "play on \(name)"))
    }

    private func makeError(_ error: SystemError) -> OutputError {
        let noHDMISink: Int32 = 524
        return switch error.errorNumber {
        case EBUSY, EAGAIN: .busy(name: name)
        case noHDMISink: .noReceiver(name: name)
        case EACCES, EPERM: .denied(error)
        case ENOENT, ENODEV, ENXIO: .unknownDevice(identifier)
        default: .other(error)
        }
    }

    /// Returns the card id or number in a PCM name such as `hw:1,0` or `hdmi:CARD=vc4hdmi,DEV=0`.
    static func cardID(in name: String) -> String? {
        let parts = name.split(separator: ":", maxSplits: 1)
        guard parts.count == 2 else { return nil }
        let arguments = parts[1].split(separator: ",")
        if let named = arguments.first(where: { $0.hasPrefix("CARD=") }) { return String(named.dropFirst(5)) }
        let takesCard = ["hw", "plughw", "hdmi", "iec958", "front", "dmix", "default", "sysdefault"].contains(parts[0])
        return arguments.first.flatMap { takesCard && !$0.contains("=") ? String($0) : nil }
    }

    private static func card(named id: String, among cards: [ALSACard]) throws(OutputError) -> ALSACard {
        if let card = cards.first(where: { $0.id == id || String($0.number) == id }) { return card }
        throw .cardAbsent(id: id, others: cards.map(\.id))
    }
}
