import ScreenTestSupport
import TactusConfig
import TactusCore
import TactusPlayerAPI
import TactusPreviews
import Testing

@MainActor
@Suite struct SoundPageTests {
    @Test(arguments: Panel.allOrientations) func aBandIsDraggedOutOfTheLineAndHeardBeforeItIsSaved(panel: Panel)
        async throws
    {
        let fixture = await ScreenFixture.openSettings("equaliser", on: panel)
        let start = fixture.point(in: "eq.curve")
        let step = fixture.millimetres(down: -8)
        await fixture.tap(at: start)
        #expect(fixture.settings.settings.audioEQ == .off, "a stray tap changes nothing")
        await fixture.dragSlowly(from: start, by: step)
        #expect(fixture.settings.trial != nil)
        fixture.touch(.up, at: start + step)
        await runPendingTasks()
        let band = try #require(fixture.settings.settings.equaliser.bands.first)
        #expect(band.gain > 0 && (600...660).contains(band.frequency))
        await fixture.swipe(from: start + step, by: fixture.millimetres(right: 6))
        #expect(fixture.settings.settings.equaliser.bands.map { $0.frequency > band.frequency } == [true])
    }

    @Test(arguments: [MeterStyle.vu, .spectrum], [true, false])
    func metersListenOnlyWhileTheyAreSeen(style: MeterStyle, isIdle: Bool) async {
        let fixture = ScreenFixture(panel: .sevenInch, covers: ManualCoverProvider())
        await fixture.showMeters(style, isIdle: isIdle)
        var readCount = 0
        fixture.player.tapSource = { seconds in
            readCount += 1
            // The left channel has a 0 VU tone in the second highest band, and the right is silent.
            let period: [Int32] = [0, 0, 1 << 29, 0, 0, 0, -1 << 29, 0]
            let samples = (0..<2 * Int(seconds * 44100)).map { period[$0 % 8] }
            return AudioTapBuffer(rate: 44100, channels: 2, samples: samples)
        }
        await fixture.advance(1)
        if style == .vu {
            #expect(fixture["meter.left"]?.value ?? 0 > 0.5 && fixture["meter.right"]?.value ?? 1 < 0.01)
        } else {
            #expect(fixture["meter.spectrum"]?.value == 16.0 / 17)
        }
        func countReadsInOneSecond() async -> Int {
            await fixture.advance(1)
            readCount = 0
            await fixture.advance(1)
            return readCount
        }
        fixture.player.send(.pause)
        #expect(await countReadsInOneSecond() == 0)
        fixture.player.send(.play)
        #expect(await countReadsInOneSecond() >= 29)
        fixture.screens?.isIdle = false
        fixture.screens?.isBlank = true
        #expect(await countReadsInOneSecond() == 0)
    }
}
