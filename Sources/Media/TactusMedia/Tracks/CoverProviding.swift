import FoundationEssentials
import TactusCore

/// The source of a cover picture.
package enum CoverArt: Hashable, Codable, Sendable {
    /// The picture embedded in an audio file, or stored beside it.
    case file(Path)
    /// A picture file. If `whole` is true it is not cropped, and the margins are filled with `Picture.matte`.
    case image(Path, whole: Bool)
    /// The untrusted bytes of a picture file.
    case picture(Data)
    /// A picture on a server, the HTTP headers of the request for it, and the hosts that it may lead to.
    case url(Path, headers: [String: String], scope: NetworkScope)
    /// The artwork of a provider's item. `LibraryBrowsing.resolveArtwork` converts it to one of the other cases.
    case provider(MediaID)

    /// Parses the text form that the `id` property returns.
    package init(id: String) {
        let mediaID = MediaID(id)
        self =
            mediaID.provider == .local
            ? .file(Path(bytes: PercentEncoding.decode(id.utf8)).normalized) : .provider(mediaID)
    }

    /// The text form for clients. Only `.file` and `.provider` have one.
    package var id: String? {
        if case .provider(let id) = self { id.description } else { file.map { PercentEncoding.encode($0.bytes) } }
    }

    /// The path of the audio file if the case is `.file`, or else nil.
    package var file: Path? { if case .file(let path) = self { path } else { nil } }
}

/// A source of decoded cover pictures.
@MainActor package protocol CoverProviding: AnyObject {
    /// Returns the cover scaled and cropped to exactly `size`, or nil if there is none that can be decoded.
    /// Cancelling the calling task cancels the request.
    func cover(for art: CoverArt, size: PixelSize) async throws -> Picture?
}

/// A `CoverProviding` decorator that asks the library to resolve `CoverArt.provider` before the picture is decoded.
@MainActor package final class ProviderCovers: CoverProviding {
    private let covers: any CoverProviding
    private let library: any LibraryBrowsing

    package init(_ covers: any CoverProviding, library: any LibraryBrowsing) {
        self.covers = covers
        self.library = library
    }

    package func cover(for art: CoverArt, size: PixelSize) async throws -> Picture? {
        guard let resolvedArt = try await library.resolveArtwork(art) else { return nil }
        return try await covers.cover(for: resolvedArt, size: size)
    }
}

extension Track {
    /// The source of the track's cover. A station has one only if it is from the directory.
    package var coverArt: CoverArt? {
        switch provider {
        case .local: .file(path)
        case .radio: directoryKey.map { .provider(MediaID(provider: .radio, key: $0)) }
        default: .provider(id)
        }
    }
}
