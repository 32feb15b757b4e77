/// A row of `podcast list`.
package struct PodcastReply: Reply {
    package var id = ""
    package var title = ""
    /// The feed's URL, with its credentials masked.
    package var url = ""
    package var downloadsNewEpisodes = false
    /// The reason why the last refresh failed.
    package var error: String?

    package init() {}
}

/// A row of `podcast episodes`.
package struct EpisodeReply: Reply {
    package var id = ""
    package var title = ""
    /// The URL of the audio, with its credentials masked.
    package var url = ""
    /// The duration that the feed states, in seconds.
    package var duration: Double?
    package var date: String?
    package var played = false
    /// The resume position, in seconds.
    package var position: Double?
    package var downloaded = false

    package init() {}
}
