import TactusCore
import TactusMedia
import TactusWorkerProtocol

/// The worker's side of `WorkerCoverProvider`: it finds, decodes, scales and caches covers.
package struct CoverFinder {
    private static let maxPictureSize = 30 << 20

    private let cache: ThumbnailCache?

    package init(cacheDirectory: Path?, cacheLimit: Int64) {
        cache = cacheDirectory.map { ThumbnailCache(directory: $0, limit: cacheLimit) }
    }

    /// Returns the pixels or the picture file that `request` asks for, or no bytes if there is no cover.
    package func makeReply(_ request: CoverRequest) -> [UInt8] {
        switch request {
        case .scaled(let art, let width, let height):
            cover(art, size: PixelSize(width: width, height: height))?.pixels.withUnsafeBytes(Array.init) ?? []
        case .jpeg(let art, let side): cover(art, size: PixelSize(width: side, height: side))?.jpeg ?? []
        case .original(let file, .embedded): readEmbeddedPicture(in: file) ?? []
        case .original(let file, .directory):
            findDirectoryArt(for: file).lazy.compactMap(readPictureFile).first { !$0.isEmpty } ?? []
        }
    }

    /// Returns the picture embedded in `file`, or else the first decodable picture file for its directory.
    package func cover(for file: Path, size: PixelSize) -> Picture? {
        let candidates = findDirectoryArt(for: file)
        return loadThumbnail(of: [file] + candidates, size: size) {
            var picture = readEmbeddedPicture(in: file).flatMap { Picture(decoding: $0, toFill: size) }
            for candidate in candidates where picture == nil { picture = decodePictureFile(candidate, size: size) }
            return picture
        }
    }

    private func cover(_ art: CoverArt, size: PixelSize) -> Picture? {
        switch art {
        case .file(let file): cover(for: file, size: size)
        // An uncropped image is not cached: JPEG would blur a logo's edges and alter the `Picture.matte` margins.
        case .image(let file, whole: true): decodePictureFile(file, size: size, whole: true)
        case .image(let file, whole: false):
            loadThumbnail(of: [file], size: size) { decodePictureFile(file, size: size) }
        case .url(let url, let headers, let scope):
            loadThumbnail(of: [url], size: size) {
                download(url, headers: headers, scope: scope).flatMap { Picture(decoding: $0, toFill: size) }
            }
        case .picture(let bytes): Picture(decoding: Array(bytes), toFill: size)
        case .provider: nil
        }
    }

    private func loadThumbnail(of sources: [Path], size: PixelSize, make: () -> Picture?) -> Picture? {
        guard let cache else { return make() }
        return cache.picture(of: sources, size: size, make: make)
    }

    private func findDirectoryArt(for file: Path) -> [Path] {
        let track = Files.isDirectory(file) ? nil : file
        let art = DirectoryArt(track: track) {
            track.flatMap { try? TagReader().readWithoutPictures($0).album }.map { [$0] } ?? []
        }
        return art.findCandidates(in: track?.parent ?? file)
    }

    private func readEmbeddedPicture(in file: Path) -> [UInt8]? {
        (try? TagReader().embeddedPicture(in: file)).flatMap { $0.count <= Self.maxPictureSize ? $0 : nil }
    }

    private func readPictureFile(_ path: Path) -> [UInt8]? {
        guard let file = try? MediaFile(path), file.size <= Self.maxPictureSize else { return nil }
        return try? file.bytes(at: 0, count: Int(file.size))
    }

    private func decodePictureFile(_ path: Path, size: PixelSize, whole: Bool = false) -> Picture? {
        readPictureFile(path).flatMap { Picture(decoding: $0, toFill: size, whole: whole) }
    }

    private func download(_ url: Path, headers: [String: String], scope: NetworkScope) -> [UInt8]? {
        var options = HTTPOptions()
        options.headers = headers
        options.scope = scope
        var bytes: [UInt8] = []
        do {
            try HTTPSession(firstURL: url.description, options: options) { true }.fetch(url.description) {
                bytes += $0
                return bytes.count <= Self.maxPictureSize
            }
        } catch {
            // The URL is omitted, since any part of a provider's URL may be a credential.
            Log.debug("cannot fetch a cover: \(error)")
            return nil
        }
        return bytes.count <= Self.maxPictureSize ? bytes : nil
    }
}
