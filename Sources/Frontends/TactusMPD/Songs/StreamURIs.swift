import Synchronization
import TactusCore

/// The mapping between stream URLs that contain credentials and the URIs sent to clients. Such a URI is the redacted
/// URL, plus a fragment that distinguishes URLs with the same redacted form.
enum StreamURIs {
    private static let maxCount = 10_000
    /// The URL of each URI that has been sent to a client, which may clear the queue and add its entries again.
    private static let originals = Mutex<[String: Path]>([:])
    private static let tagPrefix = "#tactus-"

    static func makeURI(for url: Path) -> Path {
        let redacted = url.redacted
        guard redacted != url else { return url }
        // `hashValue` is SipHash with a random key for each process, so it reveals nothing of the credential.
        let uri = redacted.description + tagPrefix + String(UInt32(truncatingIfNeeded: url.hashValue), radix: 16)
        originals.withLock {
            if $0.count >= maxCount { $0 = [:] }
            $0[uri] = url
        }
        return Path(uri)
    }

    /// Returns the original URL for `uri`. A URI from before a restart is matched against `stations`.
    static func resolve(_ uri: Path, stations: () throws -> [Path]) throws -> Path {
        guard uri.isRedacted else { return uri }
        if let url = originals.withLock({ $0[uri.description] }) { return url }
        let tagStart = uri.bytes.firstRange(of: tagPrefix.utf8)?.lowerBound ?? uri.bytes.endIndex
        let candidates = try stations()
        do { return try Path(bytes: uri.bytes[..<tagStart]).findOriginal(among: candidates) } catch {
            throw MPDError.noSuchSong
        }
    }
}
