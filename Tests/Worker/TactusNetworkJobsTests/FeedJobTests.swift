import TactusCore
import TactusDecoding
import TactusFeedProtocol
import TactusMedia
import TactusWorkerProtocol
import TestSupport
import Testing

@testable import TactusNetworkJobs

/// The requests for a feed that moves, and for an episode's file.
struct FeedJobTests {
    @Test(arguments: [("/redirect", true), ("/announcement", true), ("/redirect", false)])
    func aFeedThatMovesKeepsItsLoginOnlyOnTheSameServer(path: String, isSameServer: Bool) throws {
        let otherServer = try LoopbackServer { _, client in client.send(chunk: Array("<rss><channel/></rss>".utf8)) }
        let server = try LoopbackServer { [otherAddress = otherServer.address] request, client in
            let host = request.head.firstRange(of: "Host: ").map {
                request.head[$0.upperBound...].prefix { !$0.isNewline }
            }
            let newURL = (isSameServer ? "http://\(host ?? "")" : otherAddress) + "/new"
            guard request.path != "/redirect" else {
                return client.begin("HTTP/1.0 301 Moved", "Location: \(newURL)", "Content-Length: 0")
            }
            let feed = "<rss><channel><itunes:new-feed-url>\(newURL)</itunes:new-feed-url></channel></rss>"
            client.send(chunk: Array(feed.utf8))
        }
        let origin = "http://me:secret@127.0.0.1:\(server.port)"
        let response = try FetchFeed(url: origin + path, scope: .ofFirstHost).perform(with: HTTPClient())
        #expect(response?.url == (isSameServer ? origin : otherServer.address) + "/new")
    }

    @Test(arguments: [false, true]) func aLocalFeedThatMovesToTheInternetLosesItsScope(isRedirect: Bool) throws {
        let newURL = "https://feeds.example/show"
        // The closure stands in for both servers, so no request is sent.
        let response = try FetchFeed(url: "http://nas.example/show", scope: .any).followMoves { job in
            var feed = Feed()
            feed.newURL = isRedirect ? nil : newURL
            let scope = job.scope == .ofFirstHost && job.url == newURL ? .internet : job.scope
            return FetchFeed.Response(feed: feed, url: isRedirect ? newURL : job.url, scope: scope, validators: .init())
        }
        #expect(response?.url == newURL && response?.scope == .internet)
    }

    @Test(
        arguments: [
            ("ID3 audio", nil), ("\u{FEFF}\r\n<!DOCTYPE html>", .invalidData),
            (String(repeating: "x", count: 101), .limitExceeded),
        ] as [(String, ErrorCode?)])
    func anEpisodeOfUnknownLengthIsStoredUnlessItIsMarkupOrTooLarge(body: String, expectedCode: ErrorCode?) throws {
        let directory = try TemporaryDirectory()
        let server = try LoopbackServer { _, client in client.send(chunk: Array(body.utf8)) }
        var request = FileDownload(
            url: server.address, file: directory.path / "partial", maxSize: 1, knownValidator: nil)
        request.maxUnstatedSize = 100
        request.rejectsMarkup = true
        var lastEvent: FileDownload.Event?
        FileDownloader.run(request) { lastEvent = $0 }
        guard case .failed(let error) = lastEvent else {
            #expect(expectedCode == nil && Files.text(request.file) == body)
            return
        }
        #expect(error.code == expectedCode)
    }
}
