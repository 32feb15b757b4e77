import TactusCore
import TactusInput
import TestSupport
import Testing

@Suite struct CalibrationTests {
    private let millimetres = Size(width: 73, height: 49)
    private let pixels = PixelSize(width: 480, height: 320)
    private let targets = [(0.12, 0.12), (0.88, 0.12), (0.88, 0.88), (0.12, 0.88), (0.5, 0.5)].map {
        Point(x: $0, y: $1)
    }

    /// A resistive panel: axes swapped and inverted, with values from 200 to 3900 of 4096.
    private func raw(_ place: Point) -> Point {
        Point(x: (3900 - place.y * 3700) / 4096, y: (3900 - place.x * 3700) / 4096)
    }

    private func contact(at position: Point, udev: TouchMatrix = .identity) -> Contact {
        var device = InputDevice(name: "ADS7846", node: "/dev/input/event0", abilities: [.touch])
        device.udevMatrix = udev
        return Contact(.down, finger: 0, at: position, device: device, time: .zero)
    }

    @Test(
        "A swapped, inverted, jittery panel calibrates to under 1.5 mm, and that survives a restart",
        arguments: 0..<20 as Range<UInt64>)
    func resistivePanel(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        let samples = targets.map { target in
            let jitter = Point(
                x: .random(in: -20...20, using: &random) / 4096, y: .random(in: -20...20, using: &random) / 4096)
            return CalibrationFit.Sample(raw: raw(target) + jitter, target: target)
        }
        let directory = try TemporaryDirectory()
        let file = Calibration.file(in: directory.path / "state")
        try Calibration(matrices: ["ADS7846": CalibrationFit(samples, panel: millimetres).matrix]).save(to: file)

        let mapping = TouchMapping(calibration: try Calibration(loading: file), rotation: .none, upright: pixels)
        for place in (0..<25).map({ Point(x: Double($0 % 5) / 4, y: Double($0 / 5) / 4) }) {
            // A stale udev rule has no say once there is a calibration.
            let pixel = mapping.pixel(of: contact(at: raw(place), udev: TouchMatrix(uprightAt: .half)))
            #expect(Point(x: (pixel.x / 480 - place.x) * 73, y: (pixel.y / 320 - place.y) * 49).length < 1.5)
        }
        withExtendedLifetime(directory) {}
    }

    @Test func badTouchesAreRejected() {
        var oneAstray = targets
        oneAstray[1].y += 0.25
        for landed in [
            oneAstray, targets.map { _ in targets[0] }, targets.map { Point(x: $0.x, y: $0.x) }, Array(targets[..<3]),
        ] {
            #expect(throws: TactusError.self) {
                try CalibrationFit(zip(landed, targets).map { .init(raw: raw($0), target: $1) }, panel: millimetres)
            }
        }
    }

    @Test("A udev matrix that makes the same turn is not applied twice", arguments: Rotation.allCases)
    func udevRotation(rotation: Rotation) {
        let mapping = TouchMapping(calibration: Calibration(), rotation: rotation, upright: pixels)
        let place = Point(x: 0.25, y: 0.125)
        #expect(
            mapping.pixel(of: contact(at: place, udev: TouchMatrix(uprightAt: rotation)))
                == mapping.pixel(of: contact(at: place)))
        #expect(TouchMatrix(panelAt: rotation)(TouchMatrix(uprightAt: rotation)(place)) == place)
    }

    @Test("A udev matrix that only corrects the panel is applied before the turn", arguments: Rotation.allCases)
    func udevCorrection(rotation: Rotation) throws {
        let mapping = TouchMapping(calibration: Calibration(), rotation: rotation, upright: pixels)
        let mirror = try #require(TouchMatrix([-1, 0, 1, 0, 1, 0]))
        #expect(
            mapping.pixel(of: contact(at: Point(x: 0.75, y: 0.125), udev: mirror))
                == mapping.pixel(of: contact(at: Point(x: 0.25, y: 0.125))))
    }

    @Test(arguments: [
        "", "{", "[]", #"{"version":1,"devices":{"a":[1,0,0]}}"#, #"{"version":1,"devices":{"a":[0,0,0,0,0,0]}}"#,
        #"{"version":2,"devices":{}}"#,
    ])
    func damagedFiles(text: String) throws {
        let directory = try TemporaryDirectory()
        #expect(throws: TactusError.self) {
            try Calibration(loading: directory.write(text.utf8, to: "calibration.json"))
        }
    }

    @Test func readsVersionOne() throws {
        let directory = try TemporaryDirectory()
        let file = try directory.write(
            "\u{feff}{\"version\":1,\r\n\"devices\":{\"a\":[-1,0,1,0,-1,1]}}".utf8, to: "calibration.json")
        #expect(try Calibration(loading: file).matrices == ["a": TouchMatrix(uprightAt: .half)])
        withExtendedLifetime(directory) {}
    }

    @Test func aDamagedDeviceCostsOnlyItselfAndTheFileIsKept() throws {
        let directory = try TemporaryDirectory()
        let text = #"{"version":1,"devices":{"a":[1,0,0,0,1,0],"b":[1,0]}}"#
        let file = try directory.write(text.utf8, to: "calibration.json")
        var calibration = Calibration()
        #expect(throws: TactusError("\(file) is damaged")) { try calibration.load(file) }
        #expect(calibration.matrices == ["a": .identity])
        try calibration.save(to: file)
        #expect(Files.text(directory.path / "calibration.json.unreadable") == text)
    }
}
