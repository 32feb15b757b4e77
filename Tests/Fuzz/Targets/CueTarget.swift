import TactusCore

@testable import TactusMedia
@testable import TactusPlaylists
@testable import TactusScanning

/// A CUE sheet, and the cutting up of a file by it.
struct CueTarget: FuzzTarget {
    init(directory: Path) {}

    var seeds: [[UInt8]] {
        let sheet = """
            REM GENRE Folk
            REM DATE 2019
            REM DISCNUMBER 2
            PERFORMER "Tern"
            SONGWRITER Wren
            TITLE "Salt (Disc 1)"
            FILE "a b.wav" WAVE
              TRACK 01 AUDIO
                TITLE "Größe"
                PERFORMER "Wren"
                SONGWRITER "Tern"
                INDEX 01 00:00:00
              TRACK 02 AUDIO
                INDEX 00 03:10:74
            FILE b.flac
                INDEX 01 03:12:00
              TRACK 03 MODE1/2352
            """
        return [sheet.bytes, "TITLE Salt CD2\r\nTRACK 1\r\nINDEX 1 0:2:0".bytes]
    }

    func run(_ input: [UInt8]) throws -> Bool {
        guard let sheet = try? CueSheet(TextFile(input)) else { return false }
        let whole = CatalogueTrack(Track(path: "/a.flac", duration: 3600))
        let parts = CueImage(file: "/a.flac", sheet: sheet, entries: sheet.entries).split(whole) { _ in }.map(\.track)
        try require(parts.allSatisfy { $0.duration ?? 0 > 0 }, "every part has a length")
        try require(zip(parts, parts.dropFirst()).allSatisfy { $0.span?.end == $1.span?.start }, "the parts join")
        return !parts.isEmpty
    }
}
