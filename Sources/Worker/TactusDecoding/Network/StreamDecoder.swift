import TactusConversion
import TactusCore
import TactusText
import TactusWorkerProtocol

/// A decoder for an HTTP URL. A station that has played reconnects until it is stopped. A recording plays once, and
/// resumes at its position if the connection drops.
package final class StreamDecoder: AudioDecoder {
    package struct Options {
        package var http = HTTPOptions()
        /// The decoder for the text of stream titles, which declare no encoding.
        package var textDecoder = TextDecoder.standard
        /// The delay before the first reconnection. It doubles up to `maxRetryDelay`.
        package var initialRetryDelay = Duration.milliseconds(500)
        package var maxRetryDelay = Duration.seconds(16)
        /// How long the first connection is retried while the network is down, and then while the clock is not set.
        /// At boot both may come after playback starts, and systemd-timesyncd retries every 30 s.
        package var startupTimeout = Duration.seconds(45)

        package init() {}
    }

    /// The connection time after which the retry delay is reset.
    private static let stableConnectionTime = Duration.seconds(30)
    /// The most consecutive reconnections to a recording that deliver no new samples.
    private static let maxAttempts = 4
    private static let probeTimeout = Duration.seconds(15)

    package let format: SourceFormat
    package let seekability: Seekability
    package let frameCount: Int64?
    package let isFrameCountEstimated: Bool
    package private(set) var liveTitle: String?
    package private(set) var currentFormat: SourceFormat

    private let address: String
    private let options: Options
    private let progress: Progress
    private var connection: StreamConnection?
    private var retryDelay: Duration
    private var position: Int64 = 0

    package init(_ address: String, options: Options = Options(), progress: @escaping Progress) throws(MediaError) {
        let connection = try Self.openFirstConnection(to: address, options: options, progress: progress)
        self.address = address
        self.options = options
        self.progress = progress
        self.connection = connection
        format = connection.format
        seekability = connection.seekability
        frameCount = connection.frameCount
        isFrameCountEstimated = connection.isFrameCountEstimated
        currentFormat = connection.format
        retryDelay = options.initialRetryDelay
    }

    /// Connects once to `address` and decodes its first samples, for at most `probeTimeout`.
    ///
    /// - Returns: The station's `icy-name`, or nil if it has none.
    package static func probeStationName(at address: String, textDecoder: TextDecoder) throws(MediaError) -> String? {
        var options = Options()
        options.textDecoder = textDecoder
        let deadline = Duration.uptime + probeTimeout
        do {
            let name = try StreamConnection.open(address, options: options) { .uptime < deadline }.stationName
            return name.isEmpty ? nil : name
        } catch {
            throw error == .interrupted ? .timedOut : error
        }
    }

    package func read() throws(MediaError) -> SampleBlock? {
        var attempts = 0
        while true {
            attempts += 1
            do throws(MediaError) {
                if connection == nil {
                    connection = try StreamConnection.open(address, options: options, progress: progress)
                    if seekability == .seekable { try connection?.skip(to: position) }
                }
                let block = try connection?.read()
                liveTitle = connection?.title ?? liveTitle
                currentFormat = connection?.format ?? currentFormat
                position += Int64(block?.frameCount ?? 0)
                if block != nil || connection?.hasEnded == true { return block }
                disconnect(because: "the server closed the connection")
            } catch {
                if error == .interrupted || seekability == .seekable && attempts > Self.maxAttempts { throw error }
                disconnect(because: error.message)
            }
            try Thread.sleep(for: retryDelay, progress: progress)
            retryDelay = min(retryDelay * 2, options.maxRetryDelay)
        }
    }

    package func seek(toFrame frame: Int64) throws(MediaError) {
        guard seekability != .live else { throw .unsupported("seeking in a stream") }
        if position == 0 { try connection?.skip(to: frame) } else { connection = nil }
        position = frame
    }

    private func disconnect(because reason: Message) {
        guard let lost = connection.take() else { return }
        Log.warning("lost the station, and reconnecting: \(reason)")
        if lost.age > Self.stableConnectionTime { retryDelay = options.initialRetryDelay }
    }

    private static func openFirstConnection(to address: String, options: Options, progress: @escaping Progress)
        throws(MediaError) -> StreamConnection
    {
        var retry: (error: MediaError, deadline: Duration)?
        while true {
            do {
                return try StreamConnection.open(address, options: options, progress: progress)
            } catch {
                guard error == .offline || error == .clockNotSet else { throw error }
                if retry == nil || retry?.error == .offline && error == .clockNotSet {
                    retry = (error, .uptime + options.startupTimeout)
                }
                guard let retry, .uptime < retry.deadline else { throw error }
            }
            try Thread.sleep(for: options.initialRetryDelay * 4, progress: progress)
        }
    }
}
