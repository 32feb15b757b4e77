import FoundationEssentials
import TactusCore
import TactusDecoding
import TactusFeedParser
import TactusFeedProtocol
import TactusMedia
import TactusText
import TactusXML

extension FetchFeed: NetworkJobPerforming {
    package func perform(with client: HTTPClient) throws -> Response? {
        try followMoves { try $0.fetch(with: client) }
    }

    /// Returns the feed from its current URL, which a permanent redirect or the feed itself may have changed.
    ///
    /// - Parameter fetch: Sends one request, and returns nil if the feed is unchanged.
    func followMoves(fetch: (FetchFeed) throws -> Response?) throws -> Response? {
        guard let response = try fetch(self) else { return nil }
        // A feed that leaves the local network must lose its access to it, so the new host decides.
        let movedScope: NetworkScope = response.scope == .any ? .ofFirstHost : .internet
        // A feed stays at its old URL until the new one works.
        if let newURL = response.feed.newURL.map({ Self.copyLogin(from: response.url, to: $0) }),
            newURL != response.url,
            let moved = try? fetch(FetchFeed(url: newURL, scope: movedScope))
        {
            return moved
        }
        guard response.scope == .any, !URI.haveSameOrigin(url, response.url) else { return response }
        return try fetch(FetchFeed(url: response.url, scope: movedScope))
    }

    /// Returns `newURL` with the login of `oldURL`, if it has none of its own and both have the same origin.
    private static func copyLogin(from oldURL: String, to newURL: String) -> String {
        func findLogin(in url: String) -> Substring? {
            let authority = url.split(separator: "/").dropFirst().first?.prefix { $0 != "?" && $0 != "#" }
            return authority?.lastIndex(of: "@").flatMap { authority?[...$0] }
        }
        guard let login = findLogin(in: oldURL), findLogin(in: newURL) == nil, URI.haveSameOrigin(oldURL, newURL) else {
            return newURL
        }
        return newURL.replacing("://", with: "://" + login, maxReplacements: 1)
    }

    private func fetch(with client: HTTPClient) throws -> Response? {
        var request = HTTPRequest(url: url, scope: scope)
        request.maxSize = FeedParser.maxFeedSize
        request.timeout = .seconds(45)
        request.headers["If-None-Match"] = validators.entityTag
        request.headers["If-Modified-Since"] = validators.lastModified
        guard let response = try client.sendConditional(request) else { return nil }
        return Response(
            feed: try FeedParser.parse(response.body, from: response.url),
            url: response.isURLPermanent ? Self.copyLogin(from: url, to: response.url) : url, scope: response.scope,
            validators: Validators(entityTag: response.headers["etag"], lastModified: response.headers["last-modified"])
        )
    }
}

extension FetchChapters: NetworkJobPerforming {
    /// The JSON chapters format of the podcast namespace.
    private struct Document: Decodable {
        struct Entry: Decodable {
            let startTime: Double
            let title: String?
            /// False for an entry that only changes the picture.
            let toc: Bool?
        }

        let chapters: [Entry]
    }

    package func perform(with client: HTTPClient) throws -> [Chapter] {
        var request = HTTPRequest(url: url, scope: scope)
        request.maxSize = 1 << 20
        // Playback waits for this request.
        request.timeout = .seconds(3)
        guard let document = try? JSONDecoder().decode(Document.self, from: Data(try client.send(request).body)) else {
            throw TactusError("the episode's chapters cannot be read", code: .invalidData)
        }
        return FeedParser.cleanChapters(
            document.chapters.filter { $0.toc != false }.map { Chapter(title: $0.title ?? "", start: $0.startTime) })
    }
}

extension ParseOPML: NetworkJobPerforming {
    package func perform(with client: HTTPClient) throws -> [Entry] {
        let root = try XMLParser.parse(Array(contents))
        guard root.name.lowercased() == "opml" else {
            throw TactusError("the root element is <\(root.name)>, not <opml>", code: .invalidData)
        }
        return root.descendants.compactMap { outline in
            (outline.getAttribute("xmlUrl") ?? outline.getAttribute("xmlurl") ?? outline.getAttribute("xmlURL")).map {
                Entry(url: $0, title: outline.getAttribute("title") ?? outline.getAttribute("text"))
            }
        }
    }
}
