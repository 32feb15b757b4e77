/// The limits on what one MPD client can consume. docs/remote.md lists them.
enum MPDLimits {
    static let maxClientCount = 64
    /// The socket timeout for reading a command outside `idle`, and for writing a reply.
    static let timeout = Duration.seconds(60)
    static let maxLineBytes = 16 << 10
    static let maxCommandListBytes = 2 << 20
    /// The buffered output at which a session blocks until the client reads it.
    static let outputBufferBytes = 64 << 10
    static let maxFilterTermCount = 64
    /// The total time for matching one regular expression against all songs.
    static let regexTimeout = Duration.seconds(5)
    static let maxPriorityCount = 10_000
    static let maxSubscriptionCount = 16
    static let maxUnreadMessageCount = 64
    static let maxStickersPerSong = 100
    static let maxFailedLoginCount = 3
    /// The maximum number of items listed from one directory of a provider.
    static let maxProviderItemCount = 10_000
}
