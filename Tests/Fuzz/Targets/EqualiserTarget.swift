import TactusCore
import TactusDSP

/// A file for Equalizer APO, or the bands on one line.
struct EqualiserTarget: FuzzTarget {
    init(directory: Path) {}

    var seeds: [[UInt8]] {
        [
            "Preamp: -6.2 dB\nFilter 1: ON LSC Fc 105 Hz Gain 5.5 dB Q 0.70\nFilter: ON PK Fc 1,430Hz Gain -2 dB BW Oct 1",
            "Filter Settings file\nNotes: x\nFilter 1: ON Modal Fc 1 kHz Gain 3 dB Q 5 T60 target 9 ms\nFilter 2: ON None",
            "Device: all\nChannel: L\nFilter: ON HS 6dB Fc 900 Hz Gain 3 dB\nChannel: 2\nFilter: ON NO Fc 50 Hz\nFilter: OFF",
            "preamp -3 left, peak 1000 3 1.4, low_shelf 100 -2 0.7 right, all_pass 20 0 1, band_pass 9 0 1, low_pass 96000 0 9",
        ].map(\.bytes)
    }

    func run(_ input: [UInt8]) throws -> Bool {
        guard let bands = (try? APOFile(input, from: "/eq.txt").equalisation) ?? Equalisation(input.text) else {
            return false
        }
        try require(Equalisation(bands.description) != nil, "\(bands) can be saved as a setting")
        for rate in [8000.0, 44100, 384_000] {
            for filter in bands.bands.map({ Biquad($0, rate: rate) }) {
                try require(abs(filter.a2) < 1 && abs(filter.a1) < 1 + filter.a2, "\(bands) is stable at \(rate) Hz")
            }
            try require(bands.response(at: [20, 1000], rate: rate).allSatisfy(\.isFinite), "\(bands) can be drawn")
        }
        return true
    }
}
