import TactusCore
import Testing

/// A client of one form session of the web API.
final class WebFormClient {
    let session: JSON
    private let fixture: WebFixture

    init(_ fixture: WebFixture, opening parameters: [String: JSON] = [:], language: String = "en") throws {
        self.fixture = fixture
        let body = JSON.object(["action": "open".json, "form": "settings".json].merging(parameters) { $1 })
        let response = try fixture.send(
            "POST form", headers: ["Accept-Language": language], body: Array(body.description.utf8))
        try #require(response.status == 200, "\(response.json)")
        session = response.json["session"]
    }

    /// Returns the first event of a new stream, which is the current state.
    func fetchEvent() throws -> JSON {
        let socket = try fixture.sendHead("GET form?session=\(session.string ?? "")", version: "1.0")
        var bytes: [UInt8] = []
        while !bytes.suffix(3).elementsEqual("}\n\n".utf8), socket.waitUntilReadable(timeout: .seconds(30)),
            case let chunk = try socket.read(upTo: 1 << 16), !chunk.isEmpty
        { bytes += chunk }
        return try JSON(parsing: bytes.drop { $0 != UInt8(ascii: "{") })
    }

    func fetchPage() throws -> JSON { try fetchEvent()["page"] }

    func fetchRow(_ id: String) throws -> JSON { try fetchPage().formRows.first { $0["id"].string == id } ?? .null }

    @discardableResult
    func submit(_ row: String, _ value: some JSONConvertible = JSON.null) throws -> WebFixture.Response {
        try fixture.post(
            "form", ["action": "submit", "session": session, "page": fetchPage()["id"], "row": row, "value": value])
    }

    func goBack(toDepth depth: Int) throws {
        try fixture.post("form", ["action": "back", "session": session, "depth": depth])
    }
}

extension JSON {
    /// The rows of all sections, if this is the `page` of a form.
    var formRows: [JSON] { self["sections"].array?.flatMap { $0["rows"].array ?? [] } ?? [] }

    /// The text of `member` in each element, if this is an array.
    func listTexts(_ member: String) -> [String] { array?.compactMap { $0[member].string } ?? [] }
}
