import TactusCore

/// A track. Its `path` is a file or a redacted URI, and `track` is its number.
package struct TrackReply: Reply {
    package var path = ""
    package var title = ""
    @Nullable package var artist: String?
    @Nullable package var album: String?
    @Nullable package var albumArtist: String?
    @Nullable package var track: Int?
    @Nullable package var disc: Int?
    @Nullable package var duration: Double?

    package init() {}
}

/// The result of `queue list`: one page of the queue, in list order.
package struct QueueReply: Reply {
    @Nullable package var index: Int?
    package var length = 0
    package var tracks: [TrackReply] = []

    package init() {}
}

/// The result of adding to the queue or a list: the number of tracks added, and a message for each skipped file.
package struct AdditionReply: Reply {
    package var added = 0
    package var skipped: [String] = []

    package init() {}
}
