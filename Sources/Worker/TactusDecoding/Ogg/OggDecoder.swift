import TactusConversion
import TactusCore

/// A decoder for an Ogg file of one stream or a chain of streams, each in any codec. Positions count frames at the
/// first link's rate.
final class OggDecoder: AudioDecoder {
    private struct Link {
        let file: MediaFile
        let start: Int64
    }

    let format: SourceFormat
    private let progress: Progress
    private var links: [Link] = []
    private var chainLength: Int64 = 0
    private var hasSkippedLink = false
    private var index = 0
    private var decoder: any AudioDecoder
    private var isFinished = false

    init(_ file: MediaFile, progress: @escaping Progress) throws(MediaError) {
        var first: (any AudioDecoder)?
        var firstError: MediaError?
        for part in try file.findOggLinks(progress: progress) {
            do {
                let opened = try Self.open(part, progress: progress)
                let rate = (first ?? opened).format.rate
                first = first ?? opened
                links.append(Link(file: part, start: chainLength))
                chainLength += Self.frames(opened.frameCount ?? 0, at: opened.format.rate, to: rate)
            } catch {
                guard error != .interrupted, error != .changed else { throw error }
                firstError = firstError ?? error
            }
        }
        guard let first else { throw firstError ?? .noSamples }
        self.progress = progress
        decoder = first
        format = first.format
        hasSkippedLink = firstError != nil
    }

    var frameCount: Int64? { links.count == 1 ? decoder.frameCount : chainLength }

    func read() throws(MediaError) -> SampleBlock? {
        while !isFinished {
            let isLast = index == links.count - 1
            do {
                if let block = try decoder.read() { return block }
            } catch {
                // A link in the middle is truncated where a recording was interrupted and resumed.
                guard !isLast, error == .truncated || error == .damaged else { throw error }
            }
            guard isLast else {
                try openLink(at: index + 1)
                continue
            }
            isFinished = true
            guard try links[index].file.hasOggEndOfStream() else { throw .truncated }
            if hasSkippedLink { throw .damaged }
        }
        return nil
    }

    func seek(toFrame frame: Int64) throws(MediaError) {
        let linkIndex = links.lastIndex { $0.start <= frame } ?? 0
        if linkIndex != index { try openLink(at: linkIndex) }
        isFinished = false
        try decoder.seek(toFrame: Self.frames(frame - links[index].start, at: format.rate, to: decoder.format.rate))
    }

    private func openLink(at link: Int) throws(MediaError) {
        decoder = try Self.open(links[link].file, progress: progress)
        index = link
    }

    private static func frames(_ count: Int64, at rate: Int, to other: Int) -> Int64 {
        let count = count.clamped(to: 0...1 << 40)
        return count * Int64(other) / Int64(rate)
    }

    /// Opens a decoder for `link`. FFmpeg handles other codecs, and streams that the dedicated libraries reject, such
    /// as ambisonic Opus.
    private static func open(_ link: MediaFile, progress: @escaping Progress) throws(MediaError)
        -> any AudioDecoder
    {
        let container = try Container(of: link)
        let nativeDecoder: (any AudioDecoder)? =
            switch container {
            case .oggFLAC: try FLACDecoder(link, isOgg: true, progress: progress)
            case .vorbis: try OggStreamDecoder<VorbisStream>(link, progress: progress)
            case .opus: try OggStreamDecoder<OpusStream>(link, progress: progress)
            default: nil
            }
        if let nativeDecoder { return nativeDecoder }
        return try FFmpegFileDecoder(link, container: container, progress: progress)
    }
}
