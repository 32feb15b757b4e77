import TactusCore

/// The parsed value of the `audio.eq` setting, which selects the source of the equaliser's bands.
package enum EqualiserSpec: Equatable, Sendable, LosslessStringConvertible {
    case off
    case preset(EqualiserPreset)
    /// A file in Equalizer APO's format.
    case file(Path)
    case bands(Equalisation)

    package init?(_ text: String) {
        let word = text.lowercased()
        if ["off", "no", "none", "flat", "false", ""].contains(word) {
            self = .off
        } else if let preset = EqualiserPreset(rawValue: word) {
            self = .preset(preset)
        } else if text.hasPrefix("/") {
            self = .file(Path(text))
        } else {
            guard let bands = Equalisation(text) else { return nil }
            self = .bands(bands)
        }
    }

    package var description: String {
        switch self {
        case .off: "off"
        case .preset(let preset): preset.rawValue
        case .file(let file): file.description
        case .bands(let bands): bands.description
        }
    }
}

/// A built-in set of bands. The raw value is its name in `audio.eq`.
package enum EqualiserPreset: String, CaseIterable, Sendable {
    case warm, bright, loudness, speech, small

    package var label: Message {
        switch self {
        case .warm: translatable("Warm")
        case .bright: translatable("Bright")
        case .loudness: translatable("Quiet listening")
        case .speech: translatable("Speech")
        case .small: translatable("Small speaker")
        }
    }

    package var bands: [EqualiserBand] {
        switch self {
        case .warm:
            [EqualiserBand(.lowShelf, frequency: 250, gain: 3), EqualiserBand(.highShelf, frequency: 4000, gain: -2.5)]
        case .bright:
            [
                EqualiserBand(.lowShelf, frequency: 200, gain: -1.5),
                EqualiserBand(.highShelf, frequency: 3500, gain: 3.5),
            ]
        case .loudness:
            [EqualiserBand(.lowShelf, frequency: 110, gain: 6), EqualiserBand(.highShelf, frequency: 9000, gain: 3)]
        case .speech:
            [
                EqualiserBand(.highPass, frequency: 90), EqualiserBand(.peak, frequency: 300, gain: -2, q: 1),
                EqualiserBand(.peak, frequency: 2800, gain: 4, q: 0.9),
            ]
        case .small: [EqualiserBand(.highPass, frequency: 80), EqualiserBand(.peak, frequency: 170, gain: 4, q: 1)]
        }
    }
}
