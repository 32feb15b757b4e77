import TactusMedia
import TactusServices

/// Lookups of the album, artist or tag value that an item links to. Each returns `nil` if the library has no match.
extension LibraryBrowsing {
    package func findAlbum(of track: Track) async throws -> LibraryItem? {
        try await items(of: .containing(track), in: 0..<1).first
    }

    package func findArtist(of track: Track) async throws -> LibraryItem? {
        try await findArtist(credit: track.artist ?? track.albumArtist ?? "")
    }

    /// Returns the first artist of `credit`. For "A feat. B" it is A, if A is listed.
    func findArtist(credit: String) async throws -> LibraryItem? {
        let name = Tag.values(in: credit).first ?? credit
        if let main = try await findItem(.artist, name: AlbumArtist.removeGuests(from: name)) { return main }
        return try await findItem(.artist, name: name)
    }

    /// Returns the container of the albums whose `tag` is `name`.
    package func findItem(_ tag: Tag, name: String) async throws -> LibraryItem? {
        let query = BrowseQuery.albumsWith(tag, name)
        return try await summary(of: query).count > 0 ? LibraryItem(.opens(query), title: name) : nil
    }
}
