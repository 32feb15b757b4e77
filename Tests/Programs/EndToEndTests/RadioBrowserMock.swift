import TactusCore
import TestSupport
import Testing

/// A running `mock_server.py`, which stands in for Radio Browser and for its stations on loopback.
final class RadioBrowserMock {
    private let port: Int
    private let process: ChildProcess

    init() throws {
        let port = Int(try LoopbackServer.freePort())
        self.port = port
        process = try ChildProcess(
            "python3", arguments: [Fixtures.checkout / "Tests/Programs/RadioBrowser/mock_server.py", "\(port)"])
        try #require(waitUntil { (try? LoopbackPort.connect(to: port)) != nil })
    }

    /// The settings of a kiosk in Germany that uses the mock.
    var settings: [String] { ["radio.directory_url=http://127.0.0.1:\(port)", "radio.country=DE"] }

    /// Requests `/test/COMMAND`, and returns the paths of all other requests so far.
    @discardableResult
    func send(_ command: String) throws -> [String] {
        let response = try LoopbackPort.exchange("GET /test/\(command) HTTP/1.0\r\n\r\n", with: port)
        return try JSON(parsing: response.utf8.drop { $0 != UInt8(ascii: "[") }).array?.compactMap(\.string) ?? []
    }

    func listRequests(startingWith prefix: String) throws -> [String] {
        try send("requests").filter { $0.hasPrefix(prefix) }
    }
}
