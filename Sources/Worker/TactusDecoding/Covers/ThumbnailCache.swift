import TactusCore
import TactusMedia

/// A disk cache of scaled covers in JPEG. Over its limit, the oldest files are removed. A hit writes nothing, to spare
/// SD cards.
final class ThumbnailCache {
    /// The prefix of every file name. Increment it to invalidate the stored thumbnails.
    private static let version = 2
    /// The allocation unit of the file system.
    private static let blockSize: Int64 = 4096

    private let directory: Path
    private let limit: Int64
    /// The disk usage of the cache, or nil before the first write.
    private var usedBytes: Int64?

    init(directory: Path, limit: Int64) {
        self.directory = directory
        self.limit = limit
    }

    /// Returns the cached picture if `sources` are unchanged, and otherwise stores and returns the result of `make`.
    func picture(of sources: [Path], size: PixelSize, make: () -> Picture?) -> Picture? {
        let file = directory / Path("\(Self.version)-\(Self.fingerprint(of: sources))-\(size.width)x\(size.height).jpg")
        if let stored = try? Files.read(file), let picture = Picture(decoding: stored, toFill: size) { return picture }
        let picture = make()
        // Write errors are ignored, since a missing or partly written thumbnail is regenerated.
        if let bytes = picture?.jpeg { try? store(bytes, as: file) }
        return picture
    }

    private func store(_ bytes: [UInt8], as file: Path) throws {
        let size = Self.sizeOnDisk(Int64(bytes.count))
        guard size <= limit / 4 else { return }
        try Files.createDirectory(directory)
        if usedBytes ?? limit > limit - size { try evict(for: size) }
        try Files.write(bytes, to: file)
        usedBytes? += size
    }

    private func evict(for size: Int64) throws {
        let files = try Files.list(directory).filter { $0.fileExtension == "jpg" }
            .compactMap { name in (try? Files.info(directory / name)).map { (name: name, info: $0) } }
        var total = files.reduce(0) { $0 + Self.sizeOnDisk($1.info.size) }
        defer { usedBytes = total }
        guard total + size > limit else { return }
        for file in files.sorted(by: { $0.info.modifiedSeconds < $1.info.modifiedSeconds }) where total > limit / 4 * 3
        {
            try Files.remove(directory / file.name)
            total -= Self.sizeOnDisk(file.info.size)
        }
    }

    private static func sizeOnDisk(_ size: Int64) -> Int64 { (size + blockSize - 1) / blockSize * blockSize }

    /// Returns a hash of each file's path, size and modification time.
    private static func fingerprint(of files: [Path]) -> String {
        let bytes = files.flatMap { file in
            let info = try? Files.info(file)
            return file.bytes + "\0\(info?.size ?? 0) \(info?.modifiedSeconds ?? 0)\0".utf8
        }
        return String(bytes.stableHash, radix: 16)
    }
}
