import TactusKiosk
import TestSupport

/// A display whose flips finish when the test says so.
final class SlowDisplay: Display {
    let memory: MemoryDisplay
    let method = "test"
    var flipsAtOnce = true
    var failure: SystemError?
    private(set) var isFlipping = false
    var onFlip: () -> Void = {}

    init(_ output: DisplayOutput) { memory = MemoryDisplay(output, rowPadding: 8) }

    var output: DisplayOutput { memory.output }

    func present(_ frame: Frame, damage: [PixelRect]) throws(SystemError) {
        if let failure { throw failure }
        precondition(!isFlipping, "the kernel would say EBUSY")
        memory.present(frame, damage: damage)
        isFlipping = !flipsAtOnce
    }

    func finishFlip() {
        isFlipping = false
        onFlip()
    }

    /// As `0xRRGGBB`, in the panel's own pixels.
    func colour(_ x: Int, _ y: Int) -> UInt32 {
        memory.buffer.memory.load(fromByteOffset: y * memory.buffer.pitch + x * 4, as: UInt32.self) & 0xff_ffff
    }
}

/// A kiosk on a small panel that can be unplugged, showing four coloured buttons.
@MainActor
final class KioskFixture {
    final class FakeConnector: DisplayHardware {
        var onChange: () -> Void = {}
        var output: DisplayOutput? { didSet { onChange() } }

        func probe(_ choice: DisplayChoice) -> (outputs: [DisplayOutput], errors: [SystemError]) {
            (output.map { [$0] } ?? [], [])
        }
        func open(_ output: DisplayOutput) -> any Display { SlowDisplay(output) }
    }

    static let panel = DisplayOutput(
        node: "/dev/dri/card0", driver: "test", pixels: PixelSize(width: 200, height: 120), connector: "DSI-1")
    static let colours: [UInt32] = [0xff0000, 0x00ff00, 0x0000ff, 0xffff00]

    let clock = ManualClock()
    let connector = FakeConnector()
    let backlights = try? TemporaryDirectory()
    let kiosk: Kiosk
    private(set) var buttons: [Button] = []
    private(set) var fired: [UInt32] = []

    init(output: DisplayOutput? = KioskFixture.panel, _ configure: (inout Kiosk.Options) -> Void = { _ in }) throws {
        var options = Kiosk.Options(millimetres: Size(width: 100, height: 60))
        configure(&options)
        for name in ["max_brightness", "brightness"] { try backlights?.write("200".utf8, to: "panel/\(name)") }
        connector.output = output
        kiosk = Kiosk(
            options: options, loop: try EventLoop(), clock: clock, hardware: connector,
            backlights: backlights?.path ?? "")
        buttons = Self.colours.map { colour in
            Button(action: { [unowned self] in fired.append(colour) }, content: {}).background(Color(hex: colour))
                .flexible()
        }
        kiosk.window.root = Stack(.vertical, alignment: .fill) {
            for row in [0, 2] { Stack(.horizontal, alignment: .fill) { [buttons[row], buttons[row + 1]] }.flexible() }
        }
        kiosk.frames.drawNow()
    }

    var display: SlowDisplay? { kiosk.display as? SlowDisplay }
    var frames: Int { kiosk.frames.statistics.frames }
    var brightness: Int? { backlights.flatMap { Files.text($0.path / "panel/brightness") }.flatMap { Int($0) } }

    /// A real finger, at a fraction of the unrotated panel.
    func touch(_ phase: TouchEvent.Phase, at position: Point = Point(x: 0.25, y: 0.25), finger: Int = 0) {
        let device = InputDevice(name: "Panel", node: "/dev/input/event0", abilities: [.touch])
        kiosk.handle(Contact(phase, finger: finger, at: position, device: device, time: .uptime))
    }

    func tap(at position: Point = Point(x: 0.25, y: 0.25)) {
        touch(.down, at: position)
        touch(.up, at: position)
    }

    func waitUntil(_ condition: () -> Bool) -> Bool { kiosk.loop.run(until: condition) }

    /// Gives the loop several frames' time, to show that something does not happen.
    func runForSeveralFrames() { kiosk.loop.run(timeout: .milliseconds(100)) { false } }
}
