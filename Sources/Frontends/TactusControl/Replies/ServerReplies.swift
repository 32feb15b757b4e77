/// A row of `server list`.
package struct ServerReply: Reply {
    package var name = ""
    package var url = ""
    /// `opensubsonic` or `dlna`.
    package var kind = ""
    package var user: String?
    /// The virtual directory of the server's music.
    package var path = ""
    /// The number of the server's tracks in the library.
    package var tracks = 0
    package var syncing = false
    /// The reason why the last sync failed.
    package var error: String?

    package init() {}
}

/// A row of `server discover`.
package struct DiscoveredServerReply: Reply {
    package var name = ""
    /// The URL of the device description.
    package var url = ""

    package init() {}
}
