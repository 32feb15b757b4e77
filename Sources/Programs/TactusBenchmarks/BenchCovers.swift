import TactusCore
import TactusGraphics
import TactusMedia
import TactusUIComponents
import TactusWorkerProtocol

/// A cover provider that maps each album to one of a few image files, which the real worker decodes each time.
final class BenchCovers: CoverProviding {
    let worker: WorkerCoverProvider

    /// Whether the worker failed to decode an image, which would make the measured times too low.
    private(set) var hasFailed = false

    private let albums: [Path]

    init(albums: [Path], loop: EventLoop) {
        self.albums = albums
        // With a `ManualClock` the idle timeout never ends the worker, so its CPU time stays readable.
        worker = WorkerCoverProvider(loop: loop, clock: ManualClock(), options: .init(cacheDirectory: nil))
    }

    /// Returns a new album directory in `scratch` for each image in `source`, or for 8 generated images if it is nil.
    static func makeAlbums(in scratch: Path, withPicturesIn source: Path?) throws -> [Path] {
        let given = try source.map { directory in
            try Files.list(directory).sorted().map { try Files.read(directory / $0) }
        }
        let size = PixelSize(width: 600, height: 600)
        let pictures = given ?? (0..<8).map { Snapshot(of: GeneratedCover(name: "\($0)").picture(size: size)).png() }
        guard !pictures.isEmpty else { throw TactusError("the folder of covers is empty") }
        return try pictures.enumerated().map { index, bytes in
            let album = scratch / Path("\(index)")
            try Files.createDirectory(album)
            try Files.write(bytes, to: album / "cover.jpg")
            return album
        }
    }

    func cover(for art: CoverArt, size: PixelSize) async throws -> Picture? {
        // One album in eight has no cover, and gets a generated one.
        guard case .file(let path) = art, case let hash = Int(path.description.utf8.stableHash >> 33), hash % 8 != 0
        else { return try await worker.cover(for: art, size: size) }
        let picture = try await worker.cover(for: .file(albums[hash / 8 % albums.count]), size: size)
        if picture == nil { hasFailed = true }
        return picture
    }
}
