import CEvdev
import TactusCore
import TactusInput
import Testing

@Suite final class KeyboardWedgeDetectorTests {
    let clock = ManualClock()
    var readings: [KeyboardWedgeDetector.Reading] = []
    lazy var numbers = KeyboardWedgeDetector(scheduler: clock) { [unowned self] in readings.append($0) }
    let card = [KEY_0, KEY_KP7, KEY_LEFTSHIFT, KEY_A, KEY_SPACE, KEY_2]

    /// Returns the keys that were left to do their usual jobs.
    @discardableResult
    private func type(_ codes: [Int32], every gap: Int = 8, on device: String = "reader") -> [Int32] {
        codes.filter { code in
            clock.advance(by: .milliseconds(gap))
            return !numbers.consumeKey(code: Int(code), from: device, at: clock.now)
        }
    }

    @Test func aNumberAndItsEnterMeanNothingElse() {
        #expect(type(card + [KEY_ENTER]) == [])
        #expect(readings == [.card("07A2", device: "reader")])
    }

    @Test func aReaderNeedNotPressEnter() {
        type(card)
        clock.advance(by: .seconds(1))
        #expect(readings == [.card("07A2", device: "reader")])
    }

    @Test func aPersonsKeysAreNoCard() {
        #expect(type([KEY_1, KEY_2, KEY_3, KEY_4, KEY_ENTER, KEY_SPACE], every: 300) == [KEY_ENTER, KEY_SPACE])
        #expect(readings == [KEY_1, KEY_2, KEY_3, KEY_4].map { .key(code: Int($0)) })
    }

    @Test func anotherKeyboardDoesNotSpoilANumber() {
        type(Array(card[..<2]))
        #expect(type([KEY_ENTER], on: "remote") == [KEY_ENTER])
        type(card[2...] + [KEY_KPENTER])
        #expect(readings == [.card("07A2", device: "reader")])
    }

    @Test func aCardThatLiesThereCountsOnce() {
        for pause in [0, 1, 1, 1, 2] {
            clock.advance(by: .seconds(pause))
            type(card + [KEY_ENTER])
        }
        #expect(readings.count == 2)
    }

    @Test func anEndlessBurstIsDropped() {
        #expect(type(Array(repeating: KEY_5, count: 500) + [KEY_ENTER]) == [])
        #expect(readings == [])
    }
}
