import TactusCore

/// The formats of espeak-ng's arguments, input text and WAV output.
enum ESpeakFormat {
    /// The most Unicode scalars that one process is given, which bounds the delay before the first sample.
    static let maxPhraseLength = 200

    private static let defaultWordsPerMinute = 175.0
    private static let wavHeaderLength = 44
    private static let wavSampleRateOffset = 24

    /// - Parameter isSingleCharacter: Whether to name punctuation and capitals, as for a key.
    static func makeArguments(language: String, rate: Double, isSingleCharacter: Bool, writesWAV: Bool) -> [Path] {
        let voice = String(language.prefix { $0.isASCII && ($0.isLetter || $0 == "-") })
        let wordsPerMinute = Int(rounding: defaultWordsPerMinute * (rate.isNaN ? 1 : rate.clamped(to: 0.5...2.5)))
        // `-b 1` selects UTF-8, and `-z` omits the final pause.
        let arguments: [Path] = ["--stdin", "-b", "1", "-z", "-v", Path(voice), "-s", Path(String(wordsPerMinute))]
        return arguments + (isSingleCharacter ? ["--punct", "-k", "2"] : []) + (writesWAV ? ["--stdout"] : [])
    }

    /// Splits `text` into escaped phrases of at most `maxPhraseLength`, after punctuation or else between words.
    static func splitIntoPhrases(_ text: String) -> [String] {
        var remainder = escape(text)[...]
        var phrases: [String] = []
        while !remainder.isEmpty {
            var phrase = remainder.prefix(maxPhraseLength)
            if phrase.endIndex < remainder.endIndex,
                let end = phrase.lastIndex(where: { ".!?;。؟".unicodeScalars.contains($0) })
                    ?? phrase.lastIndex(of: " ")
            {
                phrase = phrase[...end]
            }
            phrases.append(String(String.UnicodeScalarView(phrase)).trimmed)
            remainder = remainder[phrase.endIndex...]
        }
        return phrases.filter { !$0.isEmpty }
    }

    /// Parses espeak-ng's 16-bit mono output. Returns nil if it has no samples. Its length fields are placeholders.
    static func parseWAV(_ bytes: [UInt8]) -> (samples: [Int16], sampleRate: Int)? {
        guard bytes.count > wavHeaderLength, bytes.starts(with: "RIFF".utf8) else { return nil }
        return bytes.withUnsafeBytes { buffer in
            let sampleRate = buffer.loadUnaligned(fromByteOffset: wavSampleRateOffset, as: UInt32.self)
            guard (8000...192_000).contains(sampleRate) else { return nil }
            return (Array(buffer.bindMemory(to: Int16.self).dropFirst(wavHeaderLength / 2)), Int(sampleRate))
        }
    }

    /// Removes what espeak-ng interprets even without `-m`: control characters, which start its embedded commands, and
    /// `[[`, which starts phoneme codes.
    private static func escape(_ text: String) -> [Unicode.Scalar] {
        var scalars: [Unicode.Scalar] = []
        for scalar in text.unicodeScalars where scalar.properties.generalCategory != .format {
            if scalar == "[", scalars.last == "[" { scalars.append(" ") }
            scalars.append(scalar.properties.generalCategory == .control ? " " : scalar)
        }
        return scalars
    }
}
