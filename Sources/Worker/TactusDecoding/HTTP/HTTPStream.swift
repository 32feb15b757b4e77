import TactusCore

/// An HTTP resource as a byte stream. It seeks by range requests, and separates ICY metadata from the audio.
final class HTTPStream {
    /// The sizes that Akamai and MediaGateway servers state for a live stream.
    private static let placeholderSizes: [Int64] = [2_147_483_647, 2_000_000_000]

    /// The size of the resource in bytes, if the server states it.
    let size: Int64?
    let isSeekable: Bool
    /// Whether the server sends ICY headers, which identify a radio server such as Icecast or Shoutcast.
    let isICY: Bool
    private(set) var transfer: HTTPTransfer
    /// The latest ICY metadata block that was not empty, without its padding.
    private(set) var icyMetadata: [UInt8] = []

    private let session: HTTPSession
    private let requestedURL: String
    private let end: Int64?
    /// The number of audio bytes between two ICY metadata blocks, or `Int.max` if there are none.
    private let icyInterval: Int
    private var bytesUntilMetadata: Int

    /// - Parameter end: The offset after the last byte to request, or nil for the rest of the resource.
    init(_ url: String, offset: Int64 = 0, end: Int64? = nil, session: HTTPSession) throws(MediaError) {
        let transfer = try HTTPTransfer(url, offset: offset, end: end, session: session)
        guard offset == 0 || transfer.status == 206 else { throw .rangeNotSupported }
        self.transfer = transfer
        self.session = session
        self.end = end
        requestedURL = url

        let range = transfer.getHeader("content-range")
        let statedSize = (range?.cut(at: "/").tail ?? transfer.getHeader("content-length")).flatMap {
            Int64($0.trimmed)
        }
        let isSizeUsable =
            transfer.headers["content-encoding"] == nil && !Self.placeholderSizes.contains(statedSize ?? 0)
        size = isSizeUsable ? statedSize : nil
        isICY = transfer.headers.keys.contains { $0.hasPrefix("icy") }
        icyInterval =
            transfer.getHeader("icy-metaint").flatMap { Int($0.trimmed) }.flatMap { $0 > 0 ? $0 : nil } ?? .max
        bytesUntilMetadata = icyInterval
        let acceptsRanges = range != nil || transfer.getHeader("accept-ranges")?.hasPrefix("bytes") == true
        isSeekable = acceptsRanges && isSizeUsable && icyInterval == .max
    }

    /// The URL after redirects.
    var url: String { transfer.url ?? requestedURL }

    /// Returns up to `count` bytes, and none at the end.
    func read(upTo count: Int) throws(MediaError) -> ArraySlice<UInt8> {
        if bytesUntilMetadata == 0 { try readICYMetadata() }
        let bytes = try transfer.read(upTo: min(count, bytesUntilMetadata))
        bytesUntilMetadata -= bytes.count
        return bytes
    }

    /// Returns `count` bytes, or fewer at the end.
    func read(exactly count: Int) throws(MediaError) -> [UInt8] {
        var bytes: [UInt8] = []
        while bytes.count < count, case let more = try read(upTo: count - bytes.count), !more.isEmpty { bytes += more }
        return bytes
    }

    /// Continues from `offset` with a new request. If that fails, the position is unchanged.
    func seek(to offset: Int64) throws(MediaError) {
        guard offset == 0 || isSeekable else { throw .rangeNotSupported }
        let next = try HTTPTransfer(requestedURL, offset: offset, end: end, session: session)
        guard offset == 0 || next.status == 206 else { throw .rangeNotSupported }
        transfer = next
        bytesUntilMetadata = icyInterval
    }

    /// Reads one metadata block into `icyMetadata`: a length byte in units of 16 bytes, then zero-padded text.
    private func readICYMetadata() throws(MediaError) {
        bytesUntilMetadata = .max
        defer { bytesUntilMetadata = icyInterval }
        let length = 16 * Int(try read(exactly: 1).first ?? 0)
        if length > 0 { icyMetadata = Array(try read(exactly: length).prefix { $0 != 0 }) }
    }
}
