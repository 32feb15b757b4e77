import TactusCore
import TactusInput
import TestSupport
import Testing

@Suite struct RecordingTests {
    private let sample = """
        # EVEMU 1.3
        N: Panel #2
        I: 0018 00ab 0001 0100
        P: 02 00 00 00 00 00 00 00
        B: 03 03 00 00 00 00 00 00 00
        A: 00 200 3900 4 0 12
        A: 01 200 3900 4 0
        E: 7.500000 0003 0000 0250\t# ABS_X
        E: 7.400000 0003 0001 -001
        E: 8.000250 0000 0000 0000
        """

    @Test func readsTheDeviceAndItsEvents() throws {
        let recording = try Recording(parsing: sample)
        #expect(recording.device.name == "Panel #2")
        #expect(recording.device.identity == [0x18, 0xab, 1, 0x100])
        #expect(recording.device.summary == "X 200…3900, Y 200…3900, direct")
        #expect(recording.events.map(\.value) == [250, -1, 0])
        #expect(recording.events.map(\.time) == [.zero, .zero, .microseconds(500_250)])
    }

    @Test func readsTheSameFromWindows() throws {
        let windows = sample.split(separator: "\n").map { "\($0) \r\n" }.joined()
        #expect(try Recording(parsing: windows) == Recording(parsing: sample))
    }

    @Test(arguments: [
        "E: 9.0 0003", "E: nan 0 0 0", "E: 9.0 3 0 99999999999", "A: ff 0 1 0 0", "B: 01 zz", "I: 1", "hello",
    ])
    func namesTheBadLine(line: String) {
        let failure = TactusError("line \(11) is not in the evemu format: \(line)")
        #expect(throws: failure) { try Recording(parsing: sample + "\n" + line) }
    }

    @Test func aMaskLongerThanTheKernelsIsRefused() {
        let mask = "\nP:" + String(repeating: " ff", count: 97)
        #expect(throws: TactusError.self) { try Recording(parsing: sample + mask) }
    }

    @Test func anEmptyFileDescribesNoDevice() { #expect(throws: TactusError.self) { try Recording(parsing: "") } }

    @Test(
        "The public recordings read as another parser read them, and survive being written",
        .enabled(if: Fixtures.hasCorpus, "needs the corpus"))
    func corpus() throws {
        let expected = try JSON(parsing: Files.read(Fixtures.corpus / "expected.json"))["files"]
        let names = try Files.list(Fixtures.corpus / "touch")
        #expect(!names.isEmpty)
        for name in names {
            let recording = try Recording(parsing: Files.text(Fixtures.corpus / "touch" / name) ?? "")
            let facts = expected["touch/\(name)"]
            #expect(recording.device.name == facts["device_name"].string)
            #expect(recording.events.count == facts["events"].int)
            #expect(recording.device.axes.count == facts["axes"].object?.count)
            let written = Recording.header(for: recording.device) + recording.events.map(Recording.line)
            #expect(try Recording(parsing: written.joined(separator: "\n")) == recording)
        }
    }
}
