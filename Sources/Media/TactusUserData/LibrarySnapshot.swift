import TactusCore
import TactusMedia

/// A consistent view of the catalogue, together with the user's saved lists.
package protocol LibrarySnapshot {
    var contents: any CatalogueReading { get }
    var savedPlaylists: [PlaylistSummary] { get }

    func hasFavourites() -> Bool
    /// Returns the saved stations and those in playlist files, sorted by name.
    func stations() throws -> [Track]
    func station(at url: Path) throws -> Track?
}
