import Glibc
import PlayerTestSupport
import TactusConfig
import TactusDSP
import TestSupport
import Testing

@MainActor @Suite struct EqualiserTests {
    private static let tones: [Double] = [30, 60, 100, 250, 500, 900, 1400, 3000, 6000, 12000, 18000]

    private func render(_ wave: Wave, _ adjust: (inout Settings) -> Void) async throws -> (sound: Wave, reason: String?)
    {
        let fixture = try PlayerFixture { settings, _ in adjust(&settings) }
        try await fixture.play(fixture.track("a", wave))
        let reason = fixture.status.processingSummary
        try await fixture.waitUntilStopped()
        return (try fixture.recording, reason)
    }

    /// The Cookbook's analogue prototype, at the frequency that the bilinear transform maps to this one.
    private func formula(_ band: EqualiserBand, at frequency: Double, rate: Double) -> Double {
        let w = tan(.pi * frequency / rate) / tan(.pi * band.frequency / rate)
        let a = pow(10, band.gain / 40)
        func size(_ square: Double, _ linear: Double, _ constant: Double) -> Double {
            hypot(constant - square * w * w, linear / band.q * w)
        }
        let gain: Double =
            switch band.kind {
            case .peak: size(1, a, 1) / size(1, 1 / a, 1)
            case .lowShelf: a * size(1, sqrt(a), a) / size(a, sqrt(a), 1)
            case .highShelf: a * size(a, sqrt(a), 1) / size(1, sqrt(a), a)
            case .lowPass: 1 / size(1, 1, 1)
            case .highPass: size(1, 0, 0) / size(1, 1, 1)
            case .firstOrderLowPass: 1 / hypot(1, w)
            case .firstOrderHighPass: w / hypot(1, w)
            case .bandPass: size(0, 1, 0) / size(1, 1, 1)
            case .notch: size(1, 0, 1) / size(1, 1, 1)
            case .allPass: 1
            }
        return 20 * log10(gain)
    }

    @Test(arguments: [
        (44100, "peak 1000 6 1.4"), (48000, "low_shelf 105 5.5 0.7, high_shelf 8000 -7 1.1"), (96000, "peak 40 9 1"),
        (48000, "high_pass 80 0 0.9, low_pass 9000 0 0.6"), (44100, "high_pass_6db 200 0 1, low_pass_6db 5000 0 1"),
        (44100, "band_pass 700 0 0.5, notch 1000 0 3, all_pass 300 0 2"),
        (48000, (0..<10).map { "peak \(32 << $0) \($0 % 2 == 0 ? 5 : -4) 1.4" }.joined(separator: ", ")),
    ])
    func theResponseIsThatOfTheFormulas(rate: Int, text: String) async throws {
        let bands = try #require(Equalisation("preamp -10, " + text))
        let recorded = try await render(.chord(Self.tones, seconds: 0.4, rate: rate, peak: 0.05)) {
            $0.audioEQ = .bands(bands)
        }
        #expect(recorded.reason == "equaliser")
        let right = recorded.sound.channel(1)
        let drawn = bands.response(at: Self.tones, rate: Double(rate))
        for (tone, curve) in zip(Self.tones, drawn) {
            let expected = bands.bands.reduce(0) { $0 + formula($1, at: tone, rate: Double(rate)) }
            #expect(abs(right.level(of: tone, in: 0.25..<0.35) - 20 * log10(0.05) + 10 - expected) < 0.1, "\(tone) Hz")
            #expect(abs(curve - expected) < 0.1, "\(tone) Hz")
        }
    }

    @Test(arguments: ["peak 500 12 2", "preamp -3, peak 500 6 1, peak 500 6 3", "preamp 9, peak 500 3 1"])
    func aBoostTakesTheHeadroomThatItsPreampLacks(text: String) async throws {
        let bands = try #require(Equalisation(text))
        let recorded = try await render(.chord([500], seconds: 0.5, rate: 8000, peak: 0.5)) {
            $0.audioEQ = .bands(bands)
        }
        #expect(abs(recorded.sound.channel(0).level(of: 500, in: 0.3..<0.4) - 20 * log10(0.5)) < 0.1)
    }

    /// Shifting its phases lifts the peaks of a square wave, though no frequency gains.
    @Test func aFilterThatOvershootsIsTurnedDownAndNeverClipped() async throws {
        let square = Wave(samples: (0..<8000).map { $0 / 80 % 2 == 0 ? 32767 : -32767 })
        func filtered(_ wave: Wave) async throws -> ArraySlice<Int> {
            try await render(wave) { $0.audioEQ = .bands(Equalisation([EqualiserBand(.highPass, frequency: 40)])) }
                .sound.samples[
                    2000..<2400]
        }
        let (whole, quarter) = await (try filtered(square), try filtered(Wave(samples: square.samples.map { $0 / 4 })))
        #expect(try #require(quarter.max()) * 4 > 45000)
        let gain = Double(try #require(whole.max())) / Double(try #require(quarter.max()))
        #expect(zip(whole, quarter).allSatisfy { abs(Double($0) - gain * Double($1)) < 100 })
    }

    @Test func noChangeClicks() async throws {
        let fixture = try PlayerFixture()
        let tone = Wave.chord([100], seconds: 3, rate: 8000, peak: 0.9)
        try await fixture.play(fixture.track("a", tone))
        let changes: [(inout Settings) -> Void] = [
            { $0.audioBass = 12 }, { $0.audioBass = -12 }, { $0.audioEQ = .preset(.small) }, { $0.audioBalance = 100 },
            { $0.audioMono = true },
            {
                $0.audioBalance = 0
                $0.audioTreble = 9
            }, { $0.audioEQ = .off },
            {
                $0.audioBass = 0
                $0.audioTreble = 0
                $0.audioMono = false
            },
        ]
        for (index, change) in changes.enumerated() {
            await fixture.advance(index % 2 == 0 ? 0.137 : 0.021)
            fixture.updateSettings(change)
        }
        try await fixture.waitUntilStopped()
        let recorded = try fixture.recording
        #expect(recorded.samples.count == tone.samples.count && recorded.samples != tone.samples)
        #expect(recorded.channel(0).largestStep < tone.channel(0).largestStep * 5 / 4)
        #expect(recorded.samples.suffix(8000) == tone.samples.suffix(8000), "it is bit-perfect again")
    }

    @Test func balanceAndMonoAreNamed() async throws {
        let sides = Wave(channels: 2, samples: (0..<1600).map { $0 % 2 == 0 ? 8000 : 4000 })
        let mono = try await render(sides) { $0.audioMono = true }
        #expect(mono.reason == "mono" && mono.sound.samples.allSatisfy { abs($0 - 6000) <= 1 })
        let left = try await render(sides) { $0.audioBalance = -100 }
        #expect(left.reason == "balance" && left.sound.channel(1).samples.allSatisfy { abs($0) <= 1 })
        #expect(left.sound.channel(0).samples.allSatisfy { abs($0 - 8000) <= 1 })
    }

    @Test func flatBandsLeaveTheSoundBitPerfect() async throws {
        let wave = Wave.counting(seconds: 0.2)
        let recorded = try await render(wave) {
            $0.audioEQ = .bands(Equalisation([EqualiserBand(.peak, frequency: 900)]))
        }
        #expect(recorded.sound == wave && recorded.reason == nil)
    }

    @Test func theMetersAreGivenThePlayingSamples() async throws {
        let fixture = try PlayerFixture()
        try await fixture.play(fixture.track("a", .counting(seconds: 3)))
        await fixture.advance(1)
        #expect(fixture.player.recentSamples(seconds: 0.01)?.samples.map { $0 >> 16 } == Array(7961...8040))
        try await fixture.send(.pause)
        #expect(fixture.player.recentSamples(seconds: 0.01)?.samples == nil)
    }

    @Test func aLostFileWithAnUnknownPreampLowersTheLevel() async throws {
        let recorded = try await render(.chord([500], seconds: 0.5, rate: 8000, peak: 0.5)) {
            $0.audioEQ = .file("/absent.txt")
        }
        #expect(abs(recorded.sound.channel(0).level(of: 500, in: 0.2..<0.4) + 26) < 0.1)
    }
}
