import Glibc
import TactusCore
import TactusDisplay
import Testing

private final class Cards: DisplayHardware {
    var onChange: () -> Void = {}
    var outputs: [DisplayOutput] = []
    var refusal: SystemError?
    var openings = 0

    func probe(_ choice: DisplayChoice) -> (outputs: [DisplayOutput], errors: [SystemError]) { (outputs, []) }

    func open(_ output: DisplayOutput) throws(SystemError) -> any Display {
        if let refusal { throw refusal }
        openings += 1
        return MemoryDisplay(output)
    }
}

@Suite struct DisplayFinderTests {
    private let clock = ManualClock()
    private let cards = Cards()

    private func output(
        _ card: Int, _ connector: String?, _ connection: DisplayOutput.Connection = .connected, driver: String = "vc4"
    ) -> DisplayOutput {
        let node = connector == nil ? "/dev/fb\(card)" : "/dev/dri/card\(card)"
        var output = DisplayOutput(
            node: node, driver: driver, pixels: PixelSize(width: 64, height: 64), connector: connector)
        output.connection = connection
        return output
    }

    private func finder(_ choice: DisplayChoice = .automatic) -> DisplayFinder {
        let finder = DisplayFinder(choice, hardware: cards, scheduler: clock)
        finder.search()
        return finder
    }

    /// The number left over is the card that only renders, which has no outputs.
    @Test(
        "The connected card is chosen in every order, even 3 s late",
        arguments: [[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]], [false, true])
    func connectedCard(numbers: [Int], isLate: Bool) {
        let (connected, disconnected) = (output(numbers[0], "HDMI-A-1"), output(numbers[1], "HDMI-A-1", .disconnected))
        let all = [connected, disconnected].sorted { $0.node < $1.node }
        cards.outputs = isLate ? [disconnected] : all
        let finder = finder()
        clock.advance(by: .seconds(3))
        #expect((finder.display == nil) == isLate)
        cards.outputs = all
        cards.onChange()
        clock.advance(by: .milliseconds(100))
        #expect(finder.display?.output == connected)
        #expect(cards.openings == 1)
    }

    @Test("A television that sends no event is found within 2 s")
    func silentHotplug() {
        cards.outputs = [output(0, "HDMI-A-1", .disconnected)]
        let finder = finder()
        clock.advance(by: .seconds(60))
        #expect(finder.absence?.reason == "nothing is connected to HDMI-A-1 on /dev/dri/card0")
        cards.outputs = [output(0, "HDMI-A-1")]
        clock.advance(by: .milliseconds(1500))
        #expect(finder.display != nil)
        #expect(clock.pendingTimerCount == 0)
    }

    @Test func ranking() {
        let best = [
            output(3, "DSI-1"), output(2, "HDMI-A-1"), output(1, nil, driver: "fb_ili9486"),
            output(0, "Unknown-1", driver: "simpledrm"), output(2, "Composite-1", .unknown),
        ]
        #expect(DisplayChoice.automatic.ranking(best.reversed()) == best)
        #expect(DisplayChoice.device("/dev/dri/card2").ranking(best) == [best[1], best[4]])
    }

    @Test func theRealDriverReplacesTheFirmwareFramebuffer() {
        cards.outputs = [output(0, "Unknown-1", driver: "simpledrm")]
        let finder = finder()
        finder.displayFailed(SystemError(ENODEV, "show a frame"))
        #expect(finder.display == nil)
        cards.outputs = [output(1, "DSI-1")]
        clock.advance(by: .seconds(1))
        #expect(finder.display?.output.connector == "DSI-1")
    }

    @Test func aBadLinkSetsTheModeAgain() {
        cards.outputs = [output(0, "DP-1")]
        let finder = finder()
        cards.outputs[0].hasBadLink = true
        finder.search()
        #expect(cards.openings == 2)
    }

    @Test func waitsForAnotherProgramToLetGo() {
        cards.outputs = [output(0, "DSI-1")]
        cards.refusal = SystemError(EBUSY, "take the card")
        let finder = finder()
        #expect(finder.absence?.isOthersTurn == true)
        cards.refusal = nil
        clock.advance(by: .seconds(1))
        #expect(finder.display != nil && finder.absence == nil)
    }

    @Test(arguments: ["auto", "/dev/dri/card1", "/dev/fb0", "memory:800x480"])
    func choicesRoundTrip(text: String) throws { #expect(try DisplayChoice(parsing: text).description == text) }

    @Test(arguments: [
        "", "hdmi", "memory:", "memory:800", "memory:0x0", "memory:-800x480", "memory:99999x480", "/dev/sda",
    ])
    func wrongChoices(text: String) { #expect(throws: TactusError.self) { try DisplayChoice(parsing: text) } }
}
