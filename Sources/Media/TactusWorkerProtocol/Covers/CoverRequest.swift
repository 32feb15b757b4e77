import TactusCore
import TactusMedia

/// A request to a cover worker. The reply is one message, which is empty if there is no cover.
package enum CoverRequest: Codable, Sendable {
    case scaled(CoverArt, width: Int, height: Int)
    case jpeg(CoverArt, side: Int)
    case original(Path, CoverSource)
}

/// Where a cover is stored: in the audio file, or in a picture file beside it.
package enum CoverSource: Codable, Sendable {
    case embedded, directory
}
