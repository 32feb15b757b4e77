import TactusCore
import TactusInput
import TactusText

/// A touch recording. It must survive being written as `tactus touch record` writes one.
struct TouchTarget: FuzzTarget {
    init(directory: Path) {}

    var seeds: [[UInt8]] {
        let recording = """
            # EVEMU 1.3
            N: Panel
            I: 0018 0001 0002 0003
            P: 02 00 00 00 00 00 00 00
            B: 00 0b 00
            B: 01 00 04
            B: 03 03 00 00 00 00 80 60 02
            A: 2f 0 9 0 0
            A: 35 0 799 0 0 5
            A: 36 0 479 0 0 5
            L: 00 0
            E: 10.000100 0003 0035 400\t# ABS_MT_POSITION_X
            E: 10.016000 0000 0000 0
            """
        return [recording.bytes]
    }

    func run(_ input: [UInt8]) throws -> Bool {
        guard var recording = try? Recording(parsing: TextDecoder.standard.decodeFile(input)) else { return false }
        _ = recording.device.summary
        recording.device.name = recording.device.name.printable.trimmed
        let lines = Recording.header(for: recording.device) + recording.events.map(Recording.line)
        try requireEqual(try Recording(parsing: lines.joined(separator: "\n")), as: recording)
        return true
    }
}
