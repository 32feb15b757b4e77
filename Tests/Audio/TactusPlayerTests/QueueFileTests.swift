import TactusCore
import TactusMedia
import Testing

@testable import TactusPlayer

@Suite struct QueueFileTests {
    private var queue = PlayQueue()

    init() {
        var full = Track(
            path: Path(bytes: [0x2F, 0xFF]), title: String(repeating: "é\n", count: 99), artist: "", album: "A")
        full.albumArtist = "B"
        full.genre = "C"
        full.date = "1999"
        full.number = 300
        full.disc = -1
        full.duration = 1.0 / 3
        full.span = Track.Span(start: 0.1, end: 2)
        full.otherTags = [.composer: "D; E"]
        full.key = Track.Key(volume: "drive", relativePath: "a/b")
        full.book = Track.Key(volume: "", relativePath: "")
        let remote = Track(id: MediaID(provider: "server", key: "a b"), kind: .episode, title: "E")
        var last = full
        last.span?.end = nil
        queue.insert([full, remote, Track(path: "/bare"), last], at: 0, current: nil)
        queue.move(0..<1, to: 2)
        queue.setShuffled(true, leader: 2)
    }

    @Test func everyPropertyOfATrackComesBack() throws {
        #expect(QueueFile.columns.count == Mirror(reflecting: Track(path: "")).children.count)
        let read = try QueueFile.decode(QueueFile.encode(queue))
        #expect(read.entries.map(\.track) == queue.entries.map(\.track))
        #expect(read.entries.map(\.id) == [2, 3, 1, 4])
        #expect(read.shuffled == queue.shuffled)
    }

    @Test(arguments: [(version: 1, columnCount: 13), (version: 2, columnCount: 14)])
    func anOlderVersionTellsStationsFromFilesByTheirPaths(version: Int, columnCount: Int) throws {
        let paths: [Path] = ["/a.flac", "http://radio.invalid/live", "/b.flac"]
        var bytes = Array("tactus queue \(version)\n".utf8) + [3, 0]
        for (id, path) in zip(1..., paths) {
            bytes += [UInt8(id), UInt8(path.bytes.count + 2)]
            bytes += path.bytes + [UInt8](repeating: 0, count: columnCount - 1)
        }
        let expected = [Track(path: paths[0]), Track(streamURL: paths[1]), Track(path: paths[2])]
        #expect(try Array(QueueFile.decode(bytes).entries.tracks) == expected)
    }

    @Test func aShortenedFileIsRefusedAndAGarbledOneNeverTraps() {
        let bytes = QueueFile.encode(queue)
        #expect(bytes.indices.allSatisfy { (try? QueueFile.decode(Array(bytes[..<$0]))) == nil })
        var random = SeededRandom(seed: 3)
        for _ in 0..<500 {
            var garbled = bytes
            for _ in 0..<2 {
                garbled[.random(in: bytes.indices, using: &random)] = .random(in: 0...255, using: &random)
            }
            #expect((try? QueueFile.decode(garbled))?.entries.count ?? 4 == 4)
        }
    }
}
