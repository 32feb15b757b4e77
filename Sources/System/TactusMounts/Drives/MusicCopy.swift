import CSystem
import Glibc
import TactusCore
import TactusMedia
import TactusPlaylists
import TactusText

/// A job that copies a drive's music, covers, cue sheets, lyrics, texts and playlists. Every call blocks.
///
/// Existing files are skipped and never replaced, so an interrupted copy can be run again.
package struct MusicCopy: Sendable {
    /// The reason why a copy cannot start or continue.
    package enum CopyError: UserFacingError, Equatable {
        case noMusic
        case insufficientSpace(missingMegabytes: Int)
        case tooManyFiles
        case driveRemoved

        package var message: Message {
            switch self {
            case .noMusic: translatable("There is no music on this drive")
            case .insufficientSpace(let megabytes): translatable("The device needs \(megabytes) MB more room")
            case .tooManyFiles: translatable("This drive has too many files")
            case .driveRemoved: translatable("The drive was pulled out")
            }
        }
    }

    /// The result of a copy that finished or was cancelled.
    package struct Summary: Equatable, Sendable {
        package var copiedCount = 0
        package var unreadableCount = 0
        package var wasCancelled = false

        package init() {}
    }

    private struct File: Sendable {
        let source: Path
        let target: Path
        let size: Int64
    }

    /// The space that must stay free, since the catalogue and the settings are on the same partition.
    package static let reservedBytes: Int64 = 200_000_000
    private static let maxFileCount = 500_000
    private static let chunkSize = 1 << 20
    private static let sidecarExtensions = Playlist.fileExtensions.union(["cue", "lrc"])

    /// The extensions of an exhibit's texts, which are copied only beside an audio file with the same stem.
    private static let textExtensions = Set(Captions.fileExtensions + ["txt"])

    /// The extensions of every type of file that a music directory can use.
    package static let fileExtensions = MediaFileNames.audioExtensions.union(MediaFileNames.pictureExtensions)
        .union(sidecarExtensions).union(textExtensions)

    private let source: Path
    private let target: Path
    /// The targets of `files`, which do not exist yet but must not be chosen twice.
    private var plannedTargets: Set<Path> = []
    private var files: [File] = []
    private var hasMusic = false
    private var unreadableCount = 0
    /// Matches names across Unicode normalisation forms, since macOS writes NFD.
    private var resolver = PathResolver()

    /// Lists the files to copy from `source` to `target`, and checks that they fit in `freeBytes`.
    package init(from source: Path, to target: Path, freeBytes: Int64) throws(CopyError) {
        self.source = source
        self.target = target
        try collectFiles("")
        guard hasMusic else { throw .noMusic }
        let missingBytes = size + Self.reservedBytes - freeBytes
        guard files.isEmpty || missingBytes <= 0 else {
            throw .insufficientSpace(missingMegabytes: Int(clamping: missingBytes / 1_000_000 + 1))
        }
    }

    private var size: Int64 { files.reduce(0) { $0 + $1.size } }

    /// Copies the files.
    /// - Parameter shouldContinue: Receives the progress from 0 to 1, and returns `false` to cancel.
    package func run(shouldContinue: (Double) -> Bool) throws -> Summary {
        var summary = Summary()
        summary.unreadableCount = unreadableCount
        let total = Double(max(1, size))
        var completedBytes = 0.0
        for file in files {
            let fileResult = try copy(file) { shouldContinue((completedBytes + Double($0)) / total) }
            completedBytes += Double(file.size)
            switch fileResult {
            case .copied: summary.copiedCount += 1
            case .unreadable:
                guard (try? Files.list(source))?.isEmpty == false else { throw CopyError.driveRemoved }
                summary.unreadableCount += 1
            case .cancelled: summary.wasCancelled = true
            }
            if summary.wasCancelled { break }
        }
        // Flushes the directory entries, since the user may now cut the power.
        sync()
        return summary
    }

    // MARK: Listing the files

    private struct Contents {
        var hasMusic = false
        /// The pictures not yet added to `files`. They are added if the parent directory is an album.
        var pictures: [(path: Path, size: Int64)] = []
    }

    /// Adds the files to copy from the relative path `directory` and its subdirectories to `files`.
    @discardableResult
    private mutating func collectFiles(_ directory: Path) throws(CopyError) -> Contents {
        guard let names = try? Files.list(source / directory) else {
            unreadableCount += 1
            return Contents()
        }
        var contents = Contents()
        var subdirectories = [Contents]()
        let audioStems = Set(
            names.filter { MediaFileNames.audioExtensions.contains($0.fileExtension) }.map(\.foldedStem))
        for name in names where !name.withCString(MediaFileNames.isHidden) {
            let path = directory.isEmpty ? name : directory / name
            // A symbolic link could point outside the drive, or form a cycle.
            guard Files.target(ofLink: source / path) == nil, let info = try? Files.info(source / path) else {
                continue
            }
            switch (info.kind, name.fileExtension) {
            case (.directory, _) where !MediaFileNames.isSystemDirectory(name):
                subdirectories.append(try collectFiles(path))
            case (.file, let suffix) where MediaFileNames.audioExtensions.contains(suffix):
                contents.hasMusic = true
                hasMusic = true
                try add(path, size: info.size)
            case (.file, let suffix) where Self.sidecarExtensions.contains(suffix): try add(path, size: info.size)
            case (.file, let suffix) where Self.textExtensions.contains(suffix):
                // As in "Loom.en.vtt", the name may have a second extension.
                if !audioStems.isDisjoint(with: [name.foldedStem, name.stem.foldedStem]) {
                    try add(path, size: info.size)
                }
            case (.file, let suffix) where MediaFileNames.pictureExtensions.contains(suffix):
                contents.pictures.append((path, info.size))
            default: break
            }
        }
        // A cover is in an album's directory, in a subdirectory of scans, or above the discs of a set. Any other
        // picture is assumed to be a private photograph.
        let isAlbum = !directory.isEmpty && (contents.hasMusic || subdirectories.contains(where: \.hasMusic))
        guard isAlbum || contents.hasMusic else { return contents }
        let scans = isAlbum && contents.hasMusic ? subdirectories.flatMap(\.pictures) : []
        for picture in contents.pictures + scans { try add(picture.path, size: picture.size) }
        return Contents(hasMusic: contents.hasMusic)
    }

    /// Adds `path` to `files`, unless the target has a file with the same name, size and first 64 KiB. On a name
    /// conflict, it appends ` (2)`, ` (3)` and so on to the stem.
    private mutating func add(_ path: Path, size: Int64) throws(CopyError) {
        guard files.count < Self.maxFileCount else { throw .tooManyFiles }
        var destination = resolver.resolve(target / path)
        var number = 1
        while Files.exists(destination) || !plannedTargets.insert(destination).inserted {
            let hasSameSize = (try? Files.info(destination))?.size == size
            if hasSameSize, Self.readPrefix(of: destination) == Self.readPrefix(of: source / path) { return }
            number += 1
            destination = resolver.resolve(
                destination.parent / path.stem.appending(suffix: " (\(number)).\(path.fileExtension)"))
        }
        files.append(File(source: source / path, target: destination, size: size))
    }

    private static func readPrefix(of file: Path) -> [UInt8]? { try? FileDescriptor(opening: file).read(upTo: 1 << 16) }

    // MARK: Copying

    private enum FileResult { case copied, unreadable, cancelled }

    /// Copies `file` through `O_TMPFILE`, and links it once it is flushed, so that a power cut leaves no partial file.
    private func copy(_ file: File, shouldContinue: (_ bytes: Int) -> Bool) throws(SystemError) -> FileResult {
        guard let input = try? FileDescriptor(opening: file.source) else { return .unreadable }
        try createDirectory(file.target.parent)
        let output = try FileDescriptor(opening: file.target.parent, flags: O_WRONLY | tactus_o_tmpfile)
        var writtenBytes = 0
        while true {
            guard shouldContinue(writtenBytes) else { return .cancelled }
            guard let chunk = try? input.read(upTo: Self.chunkSize) else { return .unreadable }
            if chunk.isEmpty { break }
            try output.write(chunk)
            writtenBytes += chunk.count
        }
        try systemCall("flush \(file.target)") { fsync(output.raw) }
        try systemCall("create \(file.target)") {
            file.target.withCString { linkat(AT_FDCWD, "/proc/self/fd/\(output.raw)", AT_FDCWD, $0, AT_SYMLINK_FOLLOW) }
        }
        return .copied
    }

    /// Creates `directory` and its parents as group-writable, like the rest of the music directory.
    private func createDirectory(_ directory: Path) throws(SystemError) {
        guard !Files.isDirectory(directory) else { return }
        try createDirectory(directory.parent)
        try Files.createDirectory(directory)
        _ = directory.withCString { chmod($0, 0o775) }
    }
}

extension Path {
    fileprivate var foldedStem: String { stem.description.folded }
}
