import TactusCore
import TactusDecoding
import TactusNetworkJobs
import TactusRadioBrowserProtocol
import TestSupport
import Testing

/// The parsing of Radio Browser's replies, whose rows anyone can edit.
struct RadioBrowserJobTests {
    private func findStations(inReply body: String) throws -> [DirectoryStation] {
        let server = try LoopbackServer { _, client in client.send(chunk: Array(body.utf8)) }
        defer { withExtendedLifetime(server) {} }
        let job = FindStations(
            server: RadioBrowserServer(url: server.address, scope: .any), filter: StationFilter(),
            preferredCountryCode: nil)
        return try job.perform(with: HTTPClient())
    }

    @Test func invalidRowsAreSkippedAndInvalidFieldsDropped() throws {
        let stations = try findStations(
            inReply: #"""
                [7, null, {}, {"stationuuid": "a", "name": "File", "url": "file:///music/a.mp3"},
                 {"stationuuid": "../b", "name": "Key", "url": "http://radio.example/b"},
                 {"stationuuid": "c", "name": "Lines", "url": "http://radio.example/c\n/music"},
                 {"stationuuid": "d", "name": " ", "url": "http://radio.example/d"},
                 {"stationuuid": "e", "name": "\tNight\nJazz ", "url_resolved": "", "url": "HTTP://radio.example/e#x",
                  "favicon": "file:///music/a.png", "bitrate": 1e300, "tags": 5, "countrycode": "Germany"}]
                """#)
        #expect(
            stations == [
                DirectoryStation(key: "e", name: "Night Jazz", streamURL: "http://radio.example/e", scope: .any)
            ])
    }

    @Test(
        arguments: [
            ("<html>", 1, .invalidData), ("{}", 1, .invalidData), ("[", 1000, .invalidData),
            (" ", 3 << 20, .limitExceeded),
        ] as [(String, Int, ErrorCode)])
    func aWrongReplyIsAnErrorAndNotAnEmptyList(text: String, repeatCount: Int, expectedCode: ErrorCode) {
        let result = Result { try findStations(inReply: String(repeating: text, count: repeatCount)) }
        #expect(result.error.map { TactusError($0).code } == expectedCode)
    }
}
