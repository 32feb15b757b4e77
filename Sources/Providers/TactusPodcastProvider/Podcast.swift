import TactusCore
import TactusMedia
import TactusText
import TactusUserData

/// A subscription to a podcast, as `user/podcasts.json` stores it.
package struct Podcast: Codable, Equatable, Sendable {
    package static let document = UserStore.Document<[Podcast]>("podcasts", empty: [])
    package static let maxCount = 500

    /// A digest of the URL at the time of subscription. It stays when the feed moves, and reveals no credential.
    package let key: String
    /// The feed's current URL, which may contain credentials.
    package internal(set) var url: String
    package internal(set) var title: String
    package internal(set) var author: String?
    var imageURL: String?
    /// The scope of the feed and of its URLs. It is `.ofFirstHost` until the feed has been fetched once.
    var scope = NetworkScope.ofFirstHost
    package internal(set) var downloadsNewEpisodes = false

    /// Creates a subscription to the feed at `address`, whose scheme may be absent or one that podcast links use.
    init(address: String, title: String? = nil) throws(TactusError) {
        let address = address.trimmed
        let parts = address.split(separator: "://", maxSplits: 1, omittingEmptySubsequences: false)
        let statedScheme = parts.count == 2 ? parts[0].lowercased() : "feed"
        let scheme = ["feed", "itpc", "pcast", "podcast"].contains(statedScheme) ? "http" : statedScheme
        guard ["http", "https"].contains(scheme), let rest = parts.last, rest.first.map({ $0 != "/" }) == true,
            address == address.printable, address.utf8.count <= 2048
        else {
            throw TactusError(translatable("a podcast's address must start with http:// or https://"), code: .usage)
        }
        url = "\(scheme)://\(rest)"
        key = String(url.sha256.prefix(16))
        self.title = title.map { String($0.prefix(300)) } ?? url.redacted
    }

    package var id: MediaID { MediaID(provider: .podcast, key: key) }

    /// Whether `other` has this podcast's current or original URL.
    func hasSameFeed(as other: Podcast) -> Bool { key == other.key || url == other.url }
}

extension [Podcast] {
    /// The subscriptions as an OPML 2.0 document. Its URLs keep their credentials.
    package var opml: String {
        let outlines = map {
            #"    <outline type="rss" text="\#($0.title.printable.xmlEscaped)" xmlUrl="\#($0.url.printable.xmlEscaped)"/>"#
        }
        let head = [
            #"<?xml version="1.0" encoding="UTF-8"?>"#, #"<opml version="2.0">"#,
            "  <head><title>Podcasts</title></head>", "  <body>",
        ]
        return (head + outlines + ["  </body>", "</opml>", ""]).joined(separator: "\n")
    }
}
