/// A generated piece in four-bar phrases: arpeggios, then bass and melody, and a final tonic chord.
struct Score {
    enum Scale {
        case major, minor

        var semitones: [Int] { self == .major ? [0, 2, 4, 5, 7, 9, 11] : [0, 2, 3, 5, 7, 8, 10] }
    }

    let tempo: Double
    /// The tonic, as a MIDI note number.
    let key: Int
    let scale: Scale
    /// The scale degree of each bar's chord.
    let chords: [Int]
    /// The arpeggio: for each eighth note of a bar, the index of a chord tone, where 0 is the root.
    let pattern: [Int]
    let lead: Instrument
    let seed: UInt32

    private static let bars = 24
    /// The onsets of the melody's notes in each bar of a phrase, in beats.
    private static let rhythms: [[Double]] = [[0, 1.5, 2, 3], [0, 1, 2], [0, 0.5, 1.5, 3], [0]]

    /// Returns the piece as interleaved 16-bit stereo samples.
    func render() -> [Int32] {
        let beat = 60 / tempo
        let mix = Mix(seconds: Double(Self.bars * 4) * beat + 6)
        let melodies = [makeMelody(seed: seed), makeMelody(seed: seed + 1)]
        for bar in 0...Self.bars {
            let phrase = bar / 4
            let isLast = bar == Self.bars
            let root = isLast ? 0 : chords[bar % 4]
            func play(_ instrument: Instrument, degree: Int, onBeat offset: Double, level: Float, pan: Float = 0) {
                mix.add(instrument, pitch: pitch(degree), at: (Double(bar * 4) + offset) * beat, level: level, pan: pan)
            }
            for (step, tone) in (isLast ? [0, 1, 2, 3] : pattern).enumerated() {
                let offset = Double(step) / (isLast ? 8 : 2)
                let level: Float = step % 4 == 0 ? 0.2 : 0.14
                play(.harp, degree: root - 7 + chordTone(tone), onBeat: offset, level: level, pan: Float(tone - 3) / 6)
            }
            for tone in 0..<3 {
                play(.pad, degree: (root + chordTone(tone)) % 7, onBeat: 0, level: 0.05, pan: Float(tone - 1) * 0.7)
            }
            if phrase > 0 { play(.bass, degree: root - 14, onBeat: 0, level: 0.3) }
            if isLast {
                play(lead, degree: 7, onBeat: 0, level: 0.24)
            } else if phrase > 0 {
                for (offset, degree) in melodies[phrase == 3 || phrase == 4 ? 1 : 0][bar % 4] {
                    play(lead, degree: degree, onBeat: offset, level: 0.24, pan: 0.1)
                }
            }
        }
        return mix.finish()
    }

    /// Returns a four-bar random walk, in small steps, over the notes of each bar's chord.
    private func makeMelody(seed: UInt32) -> [[(beat: Double, degree: Int)]] {
        var random = seed
        var last = 7
        return zip(chords, Self.rhythms).map { root, rhythm in
            rhythm.map { beat in
                let near = (4...12).filter {
                    [0, 2, 4].contains(($0 + 7 - root) % 7) && $0 != last && abs($0 - last) <= 3
                }
                random = random &* 1_664_525 &+ 1_013_904_223
                last = near[Int(random >> 16) % near.count]
                return (beat, last)
            }
        }
    }

    /// Returns the scale degree of a chord note above the root: 0, 2, 4, and then the same an octave up.
    private func chordTone(_ index: Int) -> Int { index / 3 * 7 + index % 3 * 2 }

    private func pitch(_ degree: Int) -> Int {
        key + ((degree + 21) / 7 - 3) * 12 + scale.semitones[(degree + 21) % 7]
    }
}
