import TactusCore

/// The parsed value of `audio.device` or `--audio`.
package enum OutputSpec: Equatable, Sendable {
    /// The preferred card among those present. Once opened, it is kept as `AudioOutput.rememberedCard`.
    case automatic
    /// A card id, or an ALSA PCM name such as `hw:1,0`.
    case alsa(String)
    case wav(Path)
    /// The named pipe that a Snapcast server reads.
    case snapcast(Path)
    /// The Bluetooth address of headphones or a speaker.
    case bluetooth(String)
    case discard

    package var isBluetooth: Bool { if case .bluetooth = self { true } else { false } }

    /// Returns the card that the player would use, or `nil` for an output that is not a card. Throws `OutputError`.
    package func card(among cards: [ALSACard]) throws -> ALSACard? {
        try OutputDevice(self, remembered: nil) { cards }.card
    }

    /// Parses `text`. Anything without a known prefix is an ALSA name.
    package init(_ text: Path) {
        func suffix(after prefix: String) -> Path? {
            text.bytes.starts(with: prefix.utf8) ? Path(bytes: text.bytes.dropFirst(prefix.utf8.count)) : nil
        }
        if let file = suffix(after: "wav:") {
            self = .wav(file)
        } else if let pipe = suffix(after: "snapcast:") {
            self = .snapcast(pipe)
        } else if let address = suffix(after: "bluetooth:") {
            self = .bluetooth(address.description.uppercased())
        } else {
            self = text == "auto" ? .automatic : text == "none" ? .discard : .alsa(text.description)
        }
    }
}
