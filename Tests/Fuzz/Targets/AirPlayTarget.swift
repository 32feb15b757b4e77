import TactusCore
import TactusReceivers
import TestSupport

/// The metadata pipe of a receiver process that may be compromised.
struct AirPlayTarget: FuzzTarget {
    init(directory: Path) {}

    var seeds: [[UInt8]] {
        let items = [
            "pbeg", "snam Phone", "mdst", "minm Tide", "asar Tern", "asal Salt", "astm \0\0\u{7}\0", "mden",
            "PICT jpeg",
            "pvol -15.00,0,0,0", "prgr 100/44100/396900", "pend",
        ]
        return [items.flatMap { AirPlayMetadata.item(String($0.prefix(4)), Array($0.utf8.dropFirst(5))) }]
    }

    func run(_ input: [UInt8]) throws -> Bool {
        var whole = AirPlayMetadataParser()
        var halves = AirPlayMetadataParser()
        let events = whole.parse(input)
        let middle = input.count / 2
        try requireEqual(halves.parse(Array(input[..<middle])) + halves.parse(Array(input[middle...])), as: events)
        for case .volume(let level) in events { try require((0...1).contains(level), "a volume is from 0 to 1") }
        return !events.isEmpty
    }
}
