import TactusCore
import TactusFeedProtocol
import TactusMedia
import TactusText
import TactusXML

/// A parser of podcast feeds in RSS, RDF and Atom, with the iTunes, Media RSS, Podlove and podcast extensions.
package struct FeedParser {
    package static let maxFeedSize = 32 << 20
    package static let maxChapterCount = 1000

    private static let maxTitleLength = 300
    private static let maxURLLength = 2048
    /// The number of newest episodes whose notes may have `maxNotesLength` characters. Older ones keep an eighth.
    private static let fullNotesCount = 300
    private static let maxNotesLength = 8000

    /// The URL against which relative URLs are resolved.
    private let baseURL: String

    /// Parses `bytes`, which were fetched from `url`.
    package static func parse(_ bytes: [UInt8], from url: String) throws(TactusError) -> Feed {
        let notAFeed = TactusError(translatable("that address is not a podcast feed"), code: .invalidData)
        guard isFeed(startingWith: bytes) else { throw notAFeed }
        let root = try XMLParser.parse(bytes, options: makeOptions())
        guard ["rss", "feed", "RDF"].contains(root.name) else { throw notAFeed }
        let baseURL = root.getAttribute("xml:base").flatMap { URI.resolve($0, relativeTo: url) } ?? url
        return FeedParser(baseURL: baseURL).makeFeed(root)
    }

    /// Returns whether the root element of a feed starts within the first 16 KB of `bytes`.
    package static func isFeed(startingWith bytes: [UInt8]) -> Bool {
        let start = TextDecoder.convertWideToUTF8(Array(bytes.prefix(16 << 10)))
        return start.split(separator: UInt8(ascii: "<")).contains { tag in
            ["rss", "feed", "atom:feed", "rdf:RDF"].contains { tag.starts(with: $0.utf8) }
        }
    }

    private static func makeOptions() -> XMLParser.Options {
        var options = XMLParser.Options()
        options.prefixes = [
            "www.itunes.com/dtds/": "itunes", "search.yahoo.com/mrss": "media", "podlove.org/simple-chapters": "psc",
            "podcastindex.org/namespace": "podcast", "github.com/podcastindex-org/": "podcast",
            "purl.org/rss/1.0/modules/content": "content", "purl.org/dc/elements": "dc", "www.w3.org/2005/atom": "",
            "www.w3.org/1999/02/22-rdf-syntax": "",
        ]
        options.textElements = [
            "title", "description", "summary", "content", "content:encoded", "itunes:summary", "itunes:subtitle",
        ]
        return options
    }

    private func makeFeed(_ root: XMLElement) -> Feed {
        let channel = root["channel"] ?? root
        var feed = Feed()
        feed.title = Self.readTitle(of: channel)
        feed.author = (channel.findText("itunes:author") ?? channel["author"]?.findText("name")).map(Self.cleanTitle)
        feed.imageURL =
            findImageURL(in: channel)
            ?? resolveURL(channel["image"]?.findText("url") ?? channel.findText("logo", "icon"))
        feed.newURL = resolveURL(channel.findText("itunes:new-feed-url") ?? root["redirect"]?.findText("newLocation"))

        // RDF has its items beside the channel.
        let items = (channel === root ? root.children : channel.children + root.children).filter {
            $0.name == "item" || $0.name == "entry"
        }
        let candidates = items.compactMap { item in makeEpisode(item).map { (episode: $0, item: item) } }
        var audioURLsByGUID: [String: Set<String>] = [:]
        for (episode, _) in candidates { audioURLsByGUID[episode.guid, default: []].insert(episode.audioURL) }
        var guids: Set<String> = []
        let episodes = candidates.compactMap { candidate -> (episode: Feed.Episode, item: XMLElement)? in
            var episode = candidate.episode
            // Some publishers give every episode the same guid. No episode keeps it unchanged, since the next one
            // would then inherit that episode's played state and download.
            if audioURLsByGUID[episode.guid, default: []].count > 1 { episode.guid += " " + episode.audioURL }
            return guids.insert(episode.guid).inserted ? (episode, candidate.item) : nil
        }
        let newest = episodes.sorted { $0.episode.published ?? 0 > $1.episode.published ?? 0 }
        feed.episodes = newest.prefix(Feed.maxEpisodeCount).enumerated().map { index, element in
            var episode = element.episode
            episode.notes = Self.readNotes(
                of: element.item, maxLength: Self.maxNotesLength / (index < Self.fullNotesCount ? 1 : 8))
            return episode
        }
        return feed
    }

    private func makeEpisode(_ item: XMLElement) -> Feed.Episode? {
        guard let (audioURL, enclosure) = findAudio(in: item) else { return nil }
        let fileName = Path(bytes: PercentEncoding.decode(audioURL.cut(at: "?").head.utf8)).stem.description
        var episode = Feed.Episode(
            guid: String((item.findText("guid", "id") ?? audioURL).prefix(Self.maxURLLength)),
            title: Self.readTitle(of: item) ?? Self.cleanTitle(fileName), audioURL: audioURL)
        episode.published = item.findText("pubDate", "published", "dc:date", "updated").flatMap(FeedTime.parseDate)
        let duration = item.findText("itunes:duration") ?? enclosure.getAttribute("duration")
        episode.duration = duration.flatMap(FeedTime.parseDuration).flatMap { $0 > 0 ? $0 : nil }
        episode.imageURL = findImageURL(in: item)
        episode.chaptersURL = resolveURL(item["podcast:chapters"]?.getAttribute("url"))
        let chapters = (item["psc:chapters"]?.children ?? []).compactMap { chapter in
            chapter.getAttribute("start").flatMap(FeedTime.parseDuration).map {
                Chapter(title: chapter.getAttribute("title") ?? "", start: $0)
            }
        }
        episode.chapters = Self.cleanChapters(chapters)
        return episode
    }

    /// Returns the best enclosure of `item`: audio, or else one of no stated type, or else video.
    private func findAudio(in item: XMLElement) -> (url: String, element: XMLElement)? {
        let elements =
            item.children(named: "enclosure")
            + item.children(named: "link").filter { $0.attributes["rel"] == "enclosure" }
            + (item.children + (item["media:group"]?.children ?? [])).filter { $0.name == "media:content" }
        let candidates = elements.compactMap { element -> (url: String, element: XMLElement, rank: Int)? in
            guard let url = resolveURL(element.getAttribute("url") ?? element.getAttribute("href")) else { return nil }
            let type = (element.getAttribute("type") ?? element.getAttribute("medium") ?? "").lowercased()
            let fileExtension = Path(String(url.cut(at: "?").head)).fileExtension
            if type.hasPrefix("audio") || MediaFileNames.audioExtensions.contains(fileExtension) {
                return (url, element, 0)
            }
            let isDocument =
                ["image", "text", "application/pdf"].contains { type.hasPrefix($0) }
                || ["jpg", "jpeg", "png", "gif", "webp", "pdf"].contains(fileExtension)
            return isDocument ? nil : (url, element, type.hasPrefix("video") ? 2 : 1)
        }
        return candidates.min { $0.rank < $1.rank }.map { ($0.url, $0.element) }
    }

    private func findImageURL(in element: XMLElement) -> String? {
        let thumbnail = element["media:thumbnail"] ?? element["media:group"]?["media:thumbnail"]
        return resolveURL(element["itunes:image"]?.getAttribute("href") ?? thumbnail?.getAttribute("url"))
    }

    /// Returns `reference` as an absolute URL, or nil unless its scheme is `http` or `https`.
    private func resolveURL(_ reference: String?) -> String? {
        guard let reference = reference?.replacing(" ", with: "%20"), reference.utf8.count <= Self.maxURLLength,
            reference.utf8.allSatisfy({ $0 > 0x20 })
        else { return nil }
        func isHTTP(_ url: String) -> Bool {
            ["http://", "https://"].contains { url.prefix(8).lowercased().hasPrefix($0) }
        }
        // An absolute URL is kept as it is, since normalising it could invalidate a signature.
        return isHTTP(reference)
            ? reference : URI.resolve(reference, relativeTo: baseURL).flatMap { isHTTP($0) ? $0 : nil }
    }

    private static func readTitle(of element: XMLElement) -> String? {
        let isHTML = element["title"]?.attributes["type"]?.hasSuffix("html") == true
        return element.findText("title", "itunes:title").flatMap {
            cleanTitle(isHTML ? $0.plainTextOfHTML : $0).nonEmpty
        }
    }

    /// Returns `text` on one line. References are decoded again, since many publishers escape a title twice.
    private static func cleanTitle(_ text: String) -> String {
        let decoded = String(text.unicodeScalars.prefix(maxTitleLength)).decodingCharacterReferences
        return String(decoding: Array(decoded.utf8.split { $0 <= 0x20 }.joined(separator: [0x20])), as: UTF8.self)
    }

    private static func readNotes(of item: XMLElement, maxLength: Int) -> String? {
        let html = item.findText(
            "content:encoded", "content", "description", "itunes:summary", "summary", "itunes:subtitle")
        let text = html.map { String($0.unicodeScalars.prefix(maxLength * 4)).plainTextOfHTML }
        return text.flatMap { String($0.unicodeScalars.prefix(maxLength)).nonEmpty }
    }

    /// Returns `chapters` in order, within the limits on their number and on the length of a title.
    package static func cleanChapters(_ chapters: [Chapter]) -> [Chapter] {
        chapters.filter { (0..<FeedTime.maxDuration).contains($0.start) }.sorted { $0.start < $1.start }
            .prefix(maxChapterCount).map { Chapter(title: cleanTitle($0.title), start: $0.start) }
    }
}
