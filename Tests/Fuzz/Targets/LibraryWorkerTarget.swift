import TactusControl
import TactusCore
import TactusMPD
import TactusReplyMapping
import TactusWorkerProtocol

@testable import TactusCatalogue
@testable import TactusLocalProvider
@testable import TactusMedia

/// The messages of a library worker, one per line. The tracks that it reports are played, listed and saved.
struct LibraryWorkerTarget: FuzzTarget {
    private let fixture: FuzzFixture
    private let server: MPDServer

    init(directory: Path) throws {
        fixture = try FuzzFixture(directory: directory)
        server = fixture.makeMPDServer()
    }

    var seeds: [[UInt8]] {
        let finished = LibraryReply.finished(.watched)
        let conversations: [[LibraryReply]] =
            Track.samples.map { [.found(ResolvedTracks(tracks: [$0])), finished] } + [
                [
                    .opening("/a"), .progress(ScanProgress()), .found(ResolvedTracks(errors: [FileError("/a", "b")])),
                    finished,
                ],
                [.failed(TactusError("no room"))],
            ]
        return conversations.map { $0.flatMap(\.line) }
    }

    func run(_ input: [UInt8]) async throws -> Bool {
        // Starting a worker is slow, so none is spent on what does not even decode.
        guard let replies = try? input.lines.map({ try WorkerMessage(kind: 0, payload: $0).decode(LibraryReply.self) })
        else { return false }
        for mode in ["scan", "expand"] { try fixture.worker.setReply(mode, with: replies) }
        fixture.library.scan()
        try await fixture.wait { !fixture.library.status.isScanning }
        _ = try JSON(parsing: LibraryStatusReply(fixture.library.status).jsonText.utf8)

        fixture.player.send(.open(fixture.library.access.resolveTracks(at: ["/a"]).tracks, .keepingShuffle(from: nil)))
        _ = try await fixture.exchange("status\nplaylistinfo\nrm a\nsave a\nlistplaylistinfo a\n".bytes, with: server)
        try await fixture.exerciseState()
        return true
    }
}
