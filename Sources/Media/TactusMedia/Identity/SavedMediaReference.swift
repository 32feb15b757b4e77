import TactusCore

/// A stored reference to a track or a container of any provider, as in a favourite, the history, an RFID binding or
/// an alarm.
package struct SavedMediaReference: Hashable, Sendable {
    /// The text to show. For a reference from user input, it is derived from the location.
    package var title: String
    /// The stable id. Nil for a file outside the library, and for a path or a name that has not been resolved yet.
    package var id: MediaID? { didSet { localReference = id.flatMap(LocalReference.init) } }
    /// The decoded form of a local `id`, cached so that a search of the favourites does not parse each id.
    package private(set) var localReference: LocalReference?
    /// The last known path, URL or name, used as a fallback if `id` does not resolve. It may contain credentials.
    package var location: Path?
    package var subtitle: String?
    /// The station's name when it was last resolved, used to find it after it is saved again with another URL.
    package var stationName: String?

    package init(title: String, id: MediaID? = nil, location: Path? = nil) {
        self.title = title
        self.id = id
        self.location = location
        localReference = id.flatMap(LocalReference.init)
    }

    /// Creates a reference from a user-supplied `location`: a path, a URL, an id, or a playlist or station name.
    package init(_ location: Path) {
        let title = location.isAbsolute ? location.name : location
        self.init(title: title.description, id: MediaID(location: location), location: location)
    }

    /// Creates a reference to `item`, whose stable id is `id`.
    package init(_ item: LibraryItem, id: MediaID?) {
        self.init(title: item.title, id: id, location: item.location)
        subtitle = item.subtitle
        stationName = id?.provider == .radio ? item.track?.title : nil
    }

    package init(_ track: Track) { self.init(LibraryItem(track), id: track.id) }

    /// `title` with credentials masked, since the title of a station may be its URL.
    package var displayTitle: String { title.redacted }
    package var provider: ProviderID { id?.provider ?? .local }

    /// A key that is equal for two references to the same item, unless the item has moved in between. A station is
    /// identified by its URL, since its id omits the credentials.
    package var identity: Path? { provider == .radio ? location : id.map { Path($0.description) } }
}

/// The result of resolving a `SavedMediaReference`.
package struct ResolvedMedia: Sendable {
    /// The reference with its current id and location, to be stored in place of the old one.
    package var reference: SavedMediaReference
    /// The tracks to play. There is at least one.
    package var tracks: TrackList

    package init(reference: SavedMediaReference, tracks: TrackList) {
        self.reference = reference
        self.tracks = tracks
    }
}

extension TactusError {
    /// Returns the error for a `reference` that resolves to no track.
    package static func noMusic(at reference: SavedMediaReference) -> TactusError {
        let name = reference.location?.redacted.description ?? reference.displayTitle
        return TactusError(translatable("there is no music at \(name)"), code: .notFound)
    }
}
