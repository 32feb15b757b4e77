import Glibc
import TactusKiosk
import Testing

@MainActor
@Suite struct KioskTests {
    @Test("At each rotation, a tap on a control's drawn centre fires that control")
    func rotation() throws {
        let fixture = try KioskFixture()
        let display = try #require(fixture.display)
        // Clockwise round the panel from its top left.
        let corners = [(50, 30), (150, 30), (150, 90), (50, 90)]
        for (turns, rotation) in Rotation.allCases.enumerated() {
            fixture.kiosk.options.rotation = rotation
            fixture.clock.advance(by: .seconds(1))
            fixture.kiosk.frames.drawNow()
            let drawn = corners.map(display.colour)
            #expect(drawn[turns] == KioskFixture.colours[0])
            for (x, y) in corners { fixture.tap(at: Point(x: Double(x) / 200, y: Double(y) / 120)) }
            #expect(Array(fixture.fired.suffix(4)) == drawn)
        }
    }

    @Test func rotationFollowsTheConnectorUnlessItIsSet() throws {
        var output = KioskFixture.panel
        output.orientation = .quarter
        let fixture = try KioskFixture(output: output)
        #expect(
            fixture.kiosk.window.panel
                == Panel(pixels: PixelSize(width: 120, height: 200), millimetres: Size(width: 60, height: 100)))
        fixture.kiosk.options.rotation = Rotation.none
        #expect(fixture.kiosk.window.panel.pixels == output.pixels)
    }

    @Test("With no display the window still works, and a frame follows plugging in")
    func lateDisplay() throws {
        let fixture = try KioskFixture(output: nil)
        var changes: [Kiosk.DeviceChange] = []
        let watch = fixture.kiosk.deviceChanges.observe { changes.append($0) }
        fixture.tap()
        for phase in [TouchEvent.Phase.down, .up] { fixture.kiosk.inject(TouchEvent(phase, at: Point(x: 700, y: 400))) }
        #expect(fixture.fired == [KioskFixture.colours[3]])
        #expect(fixture.frames == 0 && !fixture.kiosk.snapshot().png().isEmpty)

        fixture.connector.output = KioskFixture.panel
        #expect(fixture.waitUntil { fixture.frames > 0 })
        #expect(fixture.display?.colour(50, 30) == KioskFixture.colours[0])
        fixture.touch(.down)
        fixture.connector.output = nil
        #expect(fixture.waitUntil { fixture.display == nil })
        #expect(!fixture.buttons[0].isPressed)
        #expect(changes == [.displayAdded(KioskFixture.panel), .displayRemoved])
        watch.cancel()
    }

    @Test func aDisplayThatFailsIsOpenedAgainAndRepainted() throws {
        let fixture = try KioskFixture()
        let first = try #require(fixture.display)
        first.failure = SystemError(ENODEV, "show a frame")
        fixture.buttons[0].background(.white)
        #expect(fixture.waitUntil { fixture.frames == 2 })
        #expect(fixture.display !== first)
        #expect(
            fixture.display?.colour(50, 30) == 0xffffff && fixture.display?.colour(150, 90) == KioskFixture.colours[3])
    }

    @Test func changesDuringAFlipMergeIntoOneFrameAfterIt() throws {
        let fixture = try KioskFixture()
        let display = try #require(fixture.display)
        display.flipsAtOnce = false
        fixture.buttons[0].background(.white)
        #expect(fixture.waitUntil { fixture.frames == 2 })
        #expect(fixture.kiosk.frames.statistics.damage.latest == 25)
        for shade in 1...9 as ClosedRange<UInt32> { fixture.buttons[0].background(Color(hex: shade)) }
        fixture.runForSeveralFrames()
        #expect(fixture.frames == 2)
        display.finishFlip()
        #expect(fixture.waitUntil { fixture.frames == 3 })
        #expect(display.colour(50, 30) == 9)
    }

    @Test func aDisplayThatFlipsAtOnceIsPacedByItsRefreshRate() throws {
        let start = Duration.uptime
        let fixture = try KioskFixture()
        let restless = fixture.kiosk.frames.presented.observe {
            fixture.buttons[0].background(Color(hex: UInt32(fixture.frames)))
        }
        fixture.buttons[0].background(.white)
        #expect(fixture.waitUntil { fixture.frames > 12 })
        #expect((.uptime - start).seconds >= 12.0 / 60 - 0.001)
        restless.cancel()
    }

    @Test func aStillScreenDrawsNothing() throws {
        let fixture = try KioskFixture()
        fixture.clock.advance(by: .seconds(3600))
        fixture.runForSeveralFrames()
        #expect(fixture.frames == 1)
    }

    @Test func aTouchShowsInTheNextFrameWithItsMotionMerged() throws {
        final class Tracker: View {
            var events: UInt32 = 0 { didSet { background(Color(hex: events)) } }
            override var isControl: Bool { true }
            override func touchBegan(_ touch: Touch) { events += 1 }
            override func touchMoved(_ touch: Touch) { events += 1 }
        }
        let fixture = try KioskFixture()
        fixture.kiosk.window.root = Tracker()
        #expect(fixture.waitUntil { fixture.frames == 2 })
        fixture.touch(.down)
        for step in 1...20 { fixture.touch(.move, at: Point(x: 0.25 + Double(step) / 100, y: 0.25)) }
        #expect(fixture.waitUntil { fixture.frames > 2 })
        #expect(fixture.display?.colour(50, 30) == 21)
        fixture.runForSeveralFrames()
        #expect(fixture.frames == 3)
    }

    @Test func aTouchIsTimedToTheFlipThatShowsIt() throws {
        let fixture = try KioskFixture()
        fixture.display?.flipsAtOnce = false
        fixture.touch(.down)
        #expect(fixture.waitUntil { fixture.frames == 2 })
        fixture.runForSeveralFrames()
        #expect(fixture.kiosk.frames.statistics.touchToFlip.latest == nil)
        fixture.display?.finishFlip()
        #expect(try #require(fixture.kiosk.frames.statistics.touchToFlip.latest) >= 100)
    }

    @Test(arguments: [(false, false, [Key.select, .select, .volumeUp]), (true, false, [.volumeUp]), (true, true, [])])
    func keysAndKnobsMoveAFocusOnlyWhenAsked(keys: Bool, knob: Bool, passedOn: [Key]) throws {
        let fixture = try KioskFixture { ($0.keysMoveFocus, $0.knobMovesFocus) = (keys, knob) }
        var heard: [Key] = []
        fixture.kiosk.onKey = { heard.append($0) }
        for _ in 0..<2 { fixture.kiosk.press(.select) }
        fixture.kiosk.turn(.volumeUp)
        #expect(heard == passedOn && fixture.fired.count == (keys ? 1 : 0))
    }
}
