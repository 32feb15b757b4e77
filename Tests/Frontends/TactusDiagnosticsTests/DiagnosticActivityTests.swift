import TactusDiagnostics
import TactusKiosk
import TestSupport
import Testing

@MainActor
@Suite final class DiagnosticActivityTests {
    private let directory: TemporaryDirectory
    private let kiosk: Kiosk
    private let panel = InputDevice(name: "Resistive", node: "/dev/input/event0", abilities: [.touch])
    private var reports: [JSON] = []
    private var outcome: Result<JSON, TactusError>?
    private let tasks = TaskScope()
    private var time = Duration.zero

    init() throws {
        directory = try TemporaryDirectory()
        var options = Kiosk.Options(display: .memory(PixelSize(width: 800, height: 480)))
        options.calibrationFile = Calibration.file(in: directory.path)
        kiosk = Kiosk(options: options, loop: try EventLoop(), clock: ManualClock())
    }

    /// Starts `activity`, and returns once it has shown its first screen or failed.
    private func start(_ activity: DiagnosticActivity, limit: Duration? = nil) async {
        outcome = nil
        tasks.start { [weak self, kiosk] in
            do {
                let result = try await activity.run(on: kiosk, limit: limit) { self?.reports.append($0) }
                self?.outcome = .success(result)
            } catch {
                self?.outcome = .failure(TactusError(error))
            }
        }
        await runPendingTasks()
    }

    private func result() async throws -> JSON {
        try await kiosk.loop.waitUntil { outcome != nil }
        return try #require(outcome).get()
    }

    private func view(_ id: String) -> ViewDescription? { kiosk.window.describeViews().first { $0.id == id } }

    /// Taps an upright pixel on a panel whose axes are swapped and inverted.
    private func tap(_ pixel: Point) {
        let size = kiosk.window.panel.pixels
        let position = TouchMatrix(panelAt: kiosk.geometry.rotation)(
            Point(x: pixel.x / Double(size.width), y: pixel.y / Double(size.height)))
        time += .seconds(1)
        for phase in [TouchEvent.Phase.down, .up] {
            kiosk.handle(
                Contact(
                    phase, finger: 0, at: Point(x: 0.95 - position.y * 0.9, y: 0.95 - position.x * 0.9), device: panel,
                    time: time))
        }
    }

    private func tapTarget(missingBy miss: Double = 0) throws {
        tap(Rect(try #require(view("calibration.target")).frame).center + Point(x: miss, y: 0))
    }

    @Test(
        "Calibration works on a mirrored panel, presses nothing beneath, and holds at any rotation",
        arguments: Rotation.allCases)
    func calibration(rotation: Rotation) async throws {
        var presses = 0
        kiosk.window.root = Button(action: { presses += 1 }, content: {})
        kiosk.options.rotation = rotation
        kiosk.handle(.added(panel))
        await start(.calibration)
        for _ in 0..<5 { try tapTarget() }
        #expect(try await result()["device"] == .string("Resistive"))
        #expect(presses == 0)
        #expect(try Calibration(loading: Calibration.file(in: directory.path)) == kiosk.calibration)

        kiosk.options.rotation = .half
        await start(.touchWatch)
        tap(Point(x: 100, y: 400))
        let report = try #require(reports.last)
        let pixel = (report["pixels"].array ?? []).compactMap(\.double)
        try #require(pixel.count == 2)
        #expect(abs(pixel[0] - 100) < 2 && abs(pixel[1] - 400) < 2)
        #expect(view("calibration.target") == nil)
    }

    @Test func aBadCalibrationChangesNothing() async throws {
        await start(.calibration)
        #expect(outcome?.error != nil)
        kiosk.handle(.added(panel))
        await start(.calibration)
        for step in 0..<5 { try tapTarget(missingBy: step == 4 ? 40 : 0) }
        await #expect(throws: TactusError.self) { try await result() }
        #expect(kiosk.calibration == Calibration() && !Files.exists(Calibration.file(in: directory.path)))
    }

    @Test(arguments: [Rotation.none, .quarter])
    func theRulerIsFiftyMillimetres(rotation: Rotation) async throws {
        kiosk.options.rotation = rotation
        kiosk.screen.turnOff()
        await start(.displayTest)
        #expect(kiosk.screen.state == .on)
        let width = Double(try #require(view("test.ruler")).frame.width)
        #expect(abs(width / kiosk.window.panel.pixelsPerMillimetre.width - 50) < 0.2)
        await #expect(throws: TactusError.self) {
            try await DiagnosticActivity.touchTest.run(on: kiosk, limit: nil) { _ in }
        }
        tap(Point(x: 10, y: 10))
        #expect(try await result()["message"].string == "Done.")
    }

    @Test func theTouchTestCountsContacts() async throws {
        await start(.touchTest, limit: .milliseconds(1))
        for finger in 0..<3 { kiosk.inject(TouchEvent(.down, finger: finger, at: Point(x: 100, y: 100))) }
        kiosk.inject(TouchEvent(.cancel, at: .zero))
        #expect(view("test.touch")?.text == "2 down, 3 in all")
        #expect(try await result()["most_at_once"].int == 3)
    }

    @Test func watchingNamesTheViewHit() async throws {
        kiosk.window.root = Button(content: {}).id("play")
        await start(.touchWatch)
        kiosk.inject(TouchEvent(.down, at: Point(x: 400, y: 240)))
        #expect(reports.last?["view"].string == "play")
        #expect(reports.last?["millimetres"] == [77, 43].json)
    }
}
