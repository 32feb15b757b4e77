import TactusKiosk
import Testing

@MainActor
@Suite struct ScreenTests {
    private let fixture: KioskFixture
    private var screen: DisplayPowerController { fixture.kiosk.screen }

    init() throws {
        fixture = try KioskFixture {
            ($0.dimAfter, $0.sleepAfter, $0.brightness) = (.seconds(10), .seconds(60), 0.8)
        }
    }

    @Test func dimsAndThenSleeps() {
        for (seconds, state, brightness) in [
            (9.9, DisplayPowerController.State.on, 160), (0.1, .dimmed, 40), (49.9, .dimmed, 40), (0.1, .off, 0),
        ] {
            fixture.clock.advance(by: Duration(clampingSeconds: seconds))
            #expect(screen.state == state)
            #expect(fixture.waitUntil { fixture.brightness == brightness })
        }
        fixture.kiosk.close()
        #expect(fixture.brightness == 160)
    }

    @Test func aFingerThatIsDownKeepsItAwake() {
        fixture.touch(.down)
        fixture.clock.advance(by: .seconds(600))
        #expect(screen.state == .on)
        fixture.touch(.cancel)
        fixture.clock.advance(by: .seconds(10))
        #expect(screen.state == .dimmed)
        fixture.tap()
        #expect(screen.state == .on && fixture.fired.count == 1)
    }

    @Test("The waking contact does nothing until it lifts", arguments: [true, false])
    func wakingContact(blanks: Bool) {
        fixture.kiosk.options.blanksWhenAsleep = blanks
        fixture.clock.advance(by: .seconds(60))
        #expect(screen.state == (blanks ? .off : .resting))
        fixture.touch(.down)
        #expect(screen.state == .on)
        fixture.touch(.move, at: Point(x: 0.3, y: 0.3))
        fixture.touch(.down, finger: 1)
        #expect(!fixture.buttons[0].isPressed)
        fixture.touch(.up)
        fixture.touch(.up, finger: 1)
        #expect(fixture.fired.isEmpty)
        fixture.tap()
        #expect(fixture.fired == [KioskFixture.colours[0]])
    }

    @Test(
        "Blanking is one black frame and the backlight, on a display that stays open", arguments: Rotation.allCases)
    func blanking(rotation: Rotation) throws {
        let display = try #require(fixture.display)
        fixture.kiosk.options.rotation = rotation
        fixture.touch(.down)
        screen.turnOff()
        fixture.touch(.up)
        #expect(fixture.fired.isEmpty)
        #expect(fixture.waitUntil { fixture.frames == 2 && fixture.brightness == 0 })
        #expect((0..<200 * 120).allSatisfy { display.colour($0 % 200, $0 / 200) == 0 })

        for button in fixture.buttons { button.background(.white) }
        fixture.runForSeveralFrames()
        #expect(fixture.frames == 2 && fixture.display === display)
        screen.wake()
        fixture.clock.advance(by: .seconds(1))
        #expect(fixture.waitUntil { display.colour(50, 30) == 0xffffff && fixture.brightness == 160 })
    }

    @Test func keysWakeItAndWork() {
        var keys: [Key] = []
        fixture.kiosk.onKey = { keys.append($0) }
        for key in [Key.next, .power] {
            screen.turnOff()
            fixture.kiosk.press(key)
            #expect(screen.state == .on)
        }
        #expect(keys == [.next])
    }
}
