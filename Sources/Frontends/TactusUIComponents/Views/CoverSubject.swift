import TactusCore
import TactusGraphics
import TactusMedia
import TactusPlayerAPI

/// The identity of a cover: its artwork, and a name for the generated fallback.
package struct CoverSubject: Hashable {
    package private(set) var art: CoverArt?
    /// The seed of the cover that is generated if `art` is `nil` or cannot be loaded.
    package let name: String

    package init(art: CoverArt?, name: String) {
        self.art = art
        self.name = name
    }

    package init(picture: Path, whole: Bool, name: String) { self.init(art: .image(picture, whole: whole), name: name) }

    package init(_ track: Track) {
        art = track.coverArt
        name = track.provider == .radio ? track.path.redacted.description : track.album ?? track.displayTitle
    }

    /// Returns the size to request from the cover provider for a view of `size` pixels.
    func sourceSize(for size: PixelSize) -> PixelSize { if case .image = art { size } else { size.enclosingSquare } }

    package init?(_ nowPlaying: NowPlaying) {
        guard let track = nowPlaying.track else { return nil }
        self.init(track)
        art = nowPlaying.artwork
    }
}

extension LibraryItem {
    package var coverSubject: CoverSubject { track.map(CoverSubject.init) ?? CoverSubject(art: cover, name: title) }
}

/// The image of a cover: a decoded picture, or a generated one.
package enum CoverImage: Equatable, Sendable {
    case picture(Picture)
    case generated(GeneratedCover, size: PixelSize)

    package init(_ picture: Picture?, for subject: CoverSubject, size: PixelSize) {
        self = picture.map(Self.picture) ?? .generated(GeneratedCover(name: subject.name), size: size)
    }

    /// Renders the image. This is slow, so call it on the render thread.
    package func render() -> Surface {
        switch self {
        case .picture(let picture): Surface(size: picture.size, pixels: picture.pixels)
        case .generated(let cover, let size): cover.picture(size: size)
        }
    }
}

extension CoverProviding {
    /// Loads the cover of `subject`, or a generated one if it has none or loading fails. Throws only on cancellation.
    package func loadImage(for subject: CoverSubject, size: PixelSize) async throws -> CoverImage {
        var picture: Picture?
        if let art = subject.art { picture = try? await cover(for: art, size: size) }
        try Task.checkCancellation()
        return CoverImage(picture, for: subject, size: size)
    }
}

extension PixelSize {
    /// The smallest square that contains this size. Covers are requested as squares, so that they are scaled, not
    /// cropped, on a panel with non-square pixels.
    package var enclosingSquare: PixelSize { PixelSize(width: max(width, height), height: max(width, height)) }
}
