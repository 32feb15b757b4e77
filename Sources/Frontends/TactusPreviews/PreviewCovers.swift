import TactusCore
import TactusGraphics
import TactusMedia
import TactusUIComponents

/// A cover provider that has artwork only for the album that `PreviewPlayer` starts with.
package final class PreviewCovers: CoverProviding {
    nonisolated static let album: Path = "/music/Low Tide"

    package init() {}

    package func cover(for art: CoverArt, size: PixelSize) async throws -> Picture? {
        guard case .file(let file) = art, file.parent == Self.album else { return nil }
        return Picture(size: size, pixels: Snapshot(of: GeneratedCover.sunset.picture(size: size)).pixels)
    }
}
