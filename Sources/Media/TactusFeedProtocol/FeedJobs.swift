import FoundationEssentials
import TactusMedia
import TactusWorkerProtocol

/// The job that fetches and parses a feed. Its reply is nil if the feed is unchanged.
package struct FetchFeed: NetworkJob {
    /// The `ETag` and `Last-Modified` headers of a response, which make the next request conditional.
    package struct Validators: Codable, Equatable, Sendable {
        package let entityTag: String?
        package let lastModified: String?

        package init(entityTag: String? = nil, lastModified: String? = nil) {
            self.entityTag = entityTag
            self.lastModified = lastModified
        }
    }

    package struct Response: Codable, Sendable {
        package let feed: Feed
        /// The URL for the next request, which differs from the job's if the feed has moved for good.
        package let url: String
        /// The scope of the feed and of the URLs in it.
        package let scope: NetworkScope
        package let validators: Validators

        package init(feed: Feed, url: String, scope: NetworkScope, validators: Validators) {
            self.feed = feed
            self.url = url
            self.scope = scope
            self.validators = validators
        }
    }

    package typealias Reply = Response?

    package let url: String
    package let scope: NetworkScope
    package let validators: Validators

    package init(url: String, scope: NetworkScope, validators: Validators = Validators()) {
        self.url = url
        self.scope = scope
        self.validators = validators
    }
}

/// The job that fetches an episode's chapters, in the JSON format of the podcast namespace.
package struct FetchChapters: NetworkJob {
    package typealias Reply = [Chapter]

    package let url: String
    package let scope: NetworkScope

    package init(url: String, scope: NetworkScope) {
        self.url = url
        self.scope = scope
    }
}

/// The job that lists the feeds in an OPML file.
package struct ParseOPML: NetworkJob {
    package struct Entry: Codable, Equatable, Sendable {
        package let url: String
        package let title: String?

        package init(url: String, title: String?) {
            self.url = url
            self.title = title
        }
    }

    package typealias Reply = [Entry]

    package let contents: Data

    package init(contents: [UInt8]) { self.contents = Data(contents) }
}
