import Glibc
import TactusConversion
import TactusCore

/// A decoder for a file that may grow, or be rewritten by a tag editor. After a change it reopens the file and seeks to
/// its position, so that each frame is delivered once and in order.
final class GrowingFileDecoder: AudioDecoder {
    /// The time without a change after which a file counts as complete.
    private static let settleTime = Duration.seconds(1)
    /// The time to wait at the truncated end of a file that has grown before. A copy over Wi-Fi can stall for seconds.
    private static let growthTimeout = Duration.seconds(8)

    let format: SourceFormat

    private let progress: Progress
    private var file: OpenFile
    private var decoder: (any AudioDecoder)?
    private var position: Int64 = 0
    private var nextChangeCheck = Duration.uptime + settleTime
    private var hasGrown = false

    init(_ file: OpenFile, progress: @escaping Progress) throws(MediaError) {
        var file = file
        let decoder = try Self.open(&file, progress: progress)
        self.file = file
        self.decoder = decoder
        self.progress = progress
        format = decoder.format
    }

    var frameCount: Int64? { decoder?.frameCount }
    var isFrameCountEstimated: Bool { decoder?.isFrameCountEstimated ?? false }

    func readFilterTail() -> SampleBlock? { decoder?.readFilterTail() }

    func read() throws(MediaError) -> SampleBlock? {
        // Reopens a changed file once it has settled, so that `frameCount` is the final length.
        if .uptime > nextChangeCheck {
            nextChangeCheck = .uptime + Self.settleTime
            if hasChanged, Self.timeSinceChange(of: file) > Self.settleTime { try reopen() }
        }
        while true {
            var decodingError: MediaError?
            do {
                if let block = try decoder?.read() {
                    position += Int64(block.frameCount)
                    return block
                }
            } catch .interrupted {
                throw .interrupted
            } catch {
                decodingError = error
            }
            guard try mayHaveMore(after: decodingError) else {
                if let decodingError { throw decodingError }
                return nil
            }
            try reopen()
        }
    }

    func seek(toFrame frame: Int64) throws(MediaError) {
        position = max(0, frame)
        guard let decoder, !hasChanged else { return try reopen() }
        do { try decoder.seek(toFrame: frame) } catch .changed { try reopen() }
    }

    private var hasChanged: Bool { file.currentVersion.map { $0 != file.version } ?? false }

    private func mayHaveMore(after decodingError: MediaError?) throws(MediaError) -> Bool {
        if case .unreadable = decodingError { return false }
        let wait =
            decodingError == nil
            ? (hasGrown ? Self.settleTime : .zero) : hasGrown ? Self.growthTimeout : Self.settleTime
        while !hasChanged, Self.timeSinceChange(of: file) < wait { try Self.sleepBriefly(progress) }
        return hasChanged
    }

    private func reopen() throws(MediaError) {
        decoder = nil
        while decoder == nil {
            // An appended file is reopened at once. After any other change, `settleTime` must pass first.
            let isOnlyGrowing =
                (try? MediaFile(file).bytes(at: file.size - 1, count: 1)) != nil && file.size > file.version.size
            hasGrown = hasGrown || isOnlyGrowing
            try Self.sleepBriefly(progress)
            if !isOnlyGrowing { try Self.waitUntilSettled(in: file, progress) }
            file = try file.reopened()
            let newDecoder = try Self.open(&file, progress: progress)
            do { try newDecoder.seek(toFrame: position) } catch .changed { continue }
            decoder = newDecoder
        }
    }

    private static func open(_ file: inout OpenFile, progress: @escaping Progress) throws(MediaError)
        -> any AudioDecoder
    {
        while true {
            do {
                let media = try MediaFile(hidingPicturesIn: file)
                let container = try Container(of: media)
                if container == .flac { return try FLACDecoder(media, isOgg: false, progress: progress) }
                if container == .mpeg { return try MP3Decoder(media, progress: progress) }
                if container.isOgg { return try OggDecoder(media, progress: progress) }
                return try FFmpegFileDecoder(media, container: container, progress: progress)
            } catch {
                guard error != .interrupted, let now = file.currentVersion, now != file.version else { throw error }
                try waitUntilSettled(in: file, progress)
                file = try file.reopened()
            }
        }
    }

    private static func waitUntilSettled(in file: OpenFile, _ progress: Progress) throws(MediaError) {
        while timeSinceChange(of: file) < settleTime { try sleepBriefly(progress) }
    }

    /// Returns the time since `file` changed, up to 1 h. A future ctime, as from a share's clock skew, gives 1 h.
    private static func timeSinceChange(of file: OpenFile) -> Duration {
        var now = timespec()
        clock_gettime(CLOCK_REALTIME, &now)
        guard let stamp = file.currentVersion, (0..<3600).contains(now.tv_sec &- stamp.seconds) else {
            return .seconds(3600)
        }
        return .seconds(now.tv_sec - stamp.seconds) + .nanoseconds(now.tv_nsec - stamp.nanoseconds)
    }

    private static func sleepBriefly(_ progress: Progress) throws(MediaError) {
        guard progress() else { throw .interrupted }
        Thread.sleep(for: .milliseconds(50))
    }
}
