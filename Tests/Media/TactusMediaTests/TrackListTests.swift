import TactusCore
import TactusMedia
import Testing

@Suite struct TrackListTests {
    private func makeTrack(_ random: inout SeededRandom) -> Track {
        func text() -> String? { [nil, "", "Tern", "Öpen Water", "a.b"].randomElement(using: &random) ?? nil }
        let name = Path(["01 Öpen Water.flac", "Tern", "", "a.b.c"].randomElement(using: &random) ?? "")
        let directory = [Path("/music/\(Int.random(in: 0..<9, using: &random))"), "", Path(bytes: [0x2F, 0xFF])]
        var track = Track(
            path: (directory.randomElement(using: &random) ?? "") / name, title: text(), artist: text(), album: text(),
            duration: Bool.random(using: &random) ? 1.0 / 3 : nil)
        track.albumArtist = text()
        track.genre = text()
        track.date = text()
        track.number = text()?.count
        track.disc = text().map { -$0.count }
        track.key = text().map { Track.Key(volume: $0, relativePath: $0.isEmpty ? "other" : "x" / name) }
        track.book = text().map { Track.Key(volume: $0, relativePath: "") }
        track.span = text().map { Track.Span(start: 0.1, end: $0.isEmpty ? nil : 2) }
        track.origin = text().flatMap { Track(location: $0.isEmpty ? "http://a" : "server://a").origin }
        if Int.random(in: 0..<300, using: &random) == 0 { track.title = String(repeating: "long", count: 9000) }
        return track
    }

    @Test func corruptPackedBytesAreRejectedOrDecodeSafely() {
        var random = SeededRandom(seed: 3)
        let original = TrackList((0..<5).map { _ in makeTrack(&random) }).packedBytes
        #expect(TrackList(packedBytes: original.dropLast()) == nil)
        for _ in 0..<2000 {
            var bytes = original
            bytes[Int.random(in: bytes.indices, using: &random)] = UInt8.random(in: 0...255, using: &random)
            guard var list = TrackList(packedBytes: bytes) else { continue }
            list.append(contentsOf: Array(list))
            list.removeFirst(list.count / 2)
            #expect(list.duration.isFinite)
        }
    }

    @Test func editsMatchAnArrayAndLeaveCopiesUnchanged() {
        var random = SeededRandom(seed: 12)
        var list = TrackList()
        var array: [Track] = []
        for _ in 0..<25 {
            let listCopy = list
            let arrayCopy = array
            let ends = (0..<2).map { _ in Int.random(in: 0...array.count, using: &random) }.sorted()
            let new = (0..<([0, 1, 300].randomElement(using: &random) ?? 0)).map { _ in makeTrack(&random) }
            list.replaceSubrange(ends[0]..<ends[1], with: TrackList(new))
            array.replaceSubrange(ends[0]..<ends[1], with: new)
            #expect(Array(list) == array && list.last == array.last && Array(listCopy) == arrayCopy)
            #expect(TrackList(packedBytes: list.packedBytes) == list)
            #expect(abs(list.duration - array.compactMap(\.duration).reduce(0, +)) < 0.01)
        }
    }
}
