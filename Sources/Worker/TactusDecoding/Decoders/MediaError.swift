import TactusCore
import TactusWorkerProtocol

/// The reason why a file or a stream cannot be played, or cannot be played to its end.
package enum MediaError: UserFacingError, Equatable, Sendable {
    case notFound
    case unreadable(Message)
    case empty
    case notAudio
    case noSamples
    case truncated
    case damaged
    /// The payload names what is not supported, such as "64-bit integer audio".
    case unsupported(Message)
    /// The file is stored as PCM, but holds the data that the payload names.
    case notPCM(String)
    case exceedsMemoryLimit
    /// The payload names the limit and its value.
    case limitExceeded(Message)
    /// Another program has rewritten the file since it was opened.
    case changed
    /// The `Progress` callback has cancelled the work.
    case interrupted

    /// The host name does not resolve, or the network is unreachable.
    case offline
    /// The payload is libcurl's or FFmpeg's description of an error that has no case of its own.
    case connectionFailed(String)
    case connectionLost
    case timedOut
    case httpStatus(Int)
    case tooManyRedirects
    case rangeNotSupported
    /// The URL leads to the local network, which its `NetworkScope` does not include.
    case localAddressRefused
    case untrustedCertificate
    /// Certificate verification failed while the system clock was not trusted.
    case clockNotSet

    package var code: ErrorCode {
        switch self {
        case .notFound, .httpStatus(404), .httpStatus(410): .notFound
        case .httpStatus(401), .httpStatus(403), .localAddressRefused: .permissionDenied
        case .unreadable, .changed: .failed
        case .truncated: .truncated
        case .empty, .notAudio, .noSamples, .damaged, .notPCM: .invalidData
        case .unsupported, .rangeNotSupported: .unsupported
        case .exceedsMemoryLimit, .limitExceeded, .tooManyRedirects: .limitExceeded
        case .interrupted: .cancelled
        case .timedOut: .timedOut
        case .offline, .connectionFailed, .connectionLost, .httpStatus, .untrustedCertificate, .clockNotSet:
            .unavailable
        }
    }

    package var message: Message {
        switch self {
        case .unreadable(let message), .limitExceeded(let message): message
        case .notFound: translatable("no such file")
        case .empty: translatable("the file is empty")
        case .notAudio: translatable("not audio in any known format")
        case .noSamples: translatable("it holds no playable audio; it may be truncated or damaged")
        case .truncated: translatable("the file is truncated")
        case .damaged: translatable("the file is damaged")
        case .unsupported(let feature): "\(feature) is not supported"
        case .notPCM(let content): "it holds \(content), which would be loud noise if played as samples"
        case .exceedsMemoryLimit:
            translatable(
                "it is too big for this board, whose limit is \(Memory.workerLimit >> 20) MB of memory for one file. Split it"
            )
        case .changed: translatable("the file keeps changing")
        case .interrupted: "interrupted"
        case .offline: translatable("the station cannot be found; check its address and the network")
        case .connectionFailed(let reason): "cannot reach the station: \(reason)"
        case .connectionLost: translatable("the connection was lost")
        case .timedOut: translatable("the station sends no audio")
        case .httpStatus(let status): translatable("the server returned HTTP status \(status)")
        case .tooManyRedirects: "the station's address redirects endlessly"
        case .rangeNotSupported: "the server rejected a range request, so the recording cannot start at an offset"
        case .localAddressRefused: translatable("an address from the internet may not lead to the local network")
        case .untrustedCertificate: translatable("the server's certificate is not trusted")
        case .clockNotSet: translatable("the clock is not set, so the server's certificate is not trusted")
        }
    }
}
