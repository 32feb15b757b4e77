import TactusCore

/// The result of `library status` and `library scan`.
package struct LibraryStatusReply: Reply {
    package var tracks = 0
    package var albums = 0
    package var scanning = false
    /// The completed fraction of the running scan.
    @Nullable package var progress: Double?
    package var offlineTracks = 0
    /// The number of files that could not be read.
    package var problems = 0
    /// The error of the last scan.
    @Nullable package var failure: String?
    package var roots: [RootReply] = []

    package init() {}
}

/// A root directory of the library.
package struct RootReply: Reply {
    package var path = ""
    package var name = ""
    package var online = false

    package init() {}
}

/// A file that could not be read or played.
package struct FileErrorReply: Reply {
    package var path = ""
    package var reason = ""

    package init() {}
}

/// An artist, a genre, a composer or a year.
package struct NameReply: Reply {
    package var name = ""

    package init() {}
}

/// An album. Its `path` is its directory.
package struct AlbumReply: Reply {
    package var title = ""
    @Nullable package var artist: String?
    @Nullable package var path: String?
    package var offline = false
    @Nullable package var edition: String?

    package init() {}
}

/// An audiobook. Times are in seconds.
package struct BookReply: Reply {
    package var title = ""
    @Nullable package var author: String?
    @Nullable package var path: String?
    package var duration = 0.0
    package var position = 0.0
    package var finished = false

    package init() {}
}

/// A line of lyrics, with its start time in seconds if they are synchronised.
package struct LyricsLineReply: Reply {
    @Nullable package var start: Double?
    package var text = ""

    package init() {}
}

/// A row of `favourite list`, in which exactly one property is not null.
package struct FavouriteReply: Reply {
    @Nullable package var track: TrackReply?
    @Nullable package var album: AlbumReply?
    @Nullable package var station: StationReply?

    package init() {}
}

/// A row of `playlist list`. `saved` is false for a playlist file that the scan found in a library root.
package struct PlaylistReply: Reply {
    package var name = ""
    package var path = ""
    package var entries = 0
    package var saved = false

    package init() {}
}

/// A radio station. `saved` is false for one that appears only in a playlist file.
package struct StationReply: Reply {
    package var name = ""
    package var url = ""
    package var saved = false

    package init() {}
}

/// A row of `radio search`.
package struct DirectoryStationReply: Reply {
    package var name = ""
    /// The URL of the stream.
    package var url = ""
    /// The station's key in the directory.
    package var id = ""
    /// The ISO 3166-1 code of the station's country.
    package var country: String?
    package var languages: [String] = []
    package var genres: [String] = []
    package var codec: String?
    /// The bit rate in kbit/s.
    package var bitRate: Int?
    /// The URL of the logo.
    package var logo: String?
    package var saved = false

    package init() {}
}

/// A row of `playlist show`.
package enum PlaylistEntryReply: Reply {
    case track(TrackReply)
    case problem(FileErrorReply)

    package init(from decoder: any Decoder) throws {
        self = try (try? TrackReply(from: decoder)).map(Self.track) ?? .problem(FileErrorReply(from: decoder))
    }

    package func encode(to encoder: any Encoder) throws {
        switch self {
        case .track(let track): try track.encode(to: encoder)
        case .problem(let problem): try problem.encode(to: encoder)
        }
    }
}
