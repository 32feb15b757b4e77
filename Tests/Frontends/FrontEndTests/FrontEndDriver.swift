import TactusCore
import TactusMedia
import Testing

/// An album, by its position under a root and by the location that a command names.
struct Album: Sendable {
    static let birds = Album(rootID: "albums", index: 0, location: "Wren")
    static let salt = Album(rootID: "albums", index: 1, location: "Tern")
    static let harbourLights = Album(rootID: "remote://", index: 0, location: "remote://album/1")
    static let nightFerry = Album(rootID: "remote://", index: 1, location: "remote://album/2")

    let rootID: String
    let index: Int
    /// A media id, or a path relative to the music directory.
    let location: Path
}

/// A user's action, which each front end expresses in its own way.
enum UserAction: Sendable {
    case play(Album)
    case selectTrack(Int, in: Album)
    /// Selects a result of a search that finds only tracks.
    case selectSearchResult(Int, text: String)
    case playNext(Album)
    case append(Album)
    case addFavourite(Album)
    case playEntry(Int)
    case removeEntry(Int)
    case moveEntry(Int, to: Int)
    case clearQueue
    case undo
}

/// A client that performs actions through one front end.
@MainActor
protocol FrontEndDriver {
    func perform(_ action: UserAction) async throws
}

enum FrontEnd: CaseIterable, Sendable {
    case touch, web, controlSocket

    @MainActor
    func makeDriver(for fixture: FrontEndFixture) async throws -> any FrontEndDriver {
        switch self {
        case .touch: TouchDriver(fixture: fixture)
        case .web: try await WebDriver(fixture: fixture)
        case .controlSocket: try SocketDriver(fixture: fixture)
        }
    }
}

/// A driver that taps the views of the screen.
struct TouchDriver: FrontEndDriver {
    let fixture: FrontEndFixture

    func perform(_ action: UserAction) async throws {
        switch action {
        case .play(let album): try await open(album, thenTap: "page.play")
        case .selectTrack(let index, let album): try await open(album, thenTap: "item.\(index)")
        case .selectSearchResult(let index, let text):
            try await search(for: text)
            try await tap("item.\(index)")
        case .playNext(let album): try await open(album, thenTap: "page.next")
        case .append(let album): try await open(album, thenTap: "page.add")
        case .addFavourite(let album): try await open(album, thenTap: "page.favourite")
        case .playEntry(let index): try await tapFromNowPlaying("queue", "entry.\(index)")
        case .removeEntry(let index): try await tapFromNowPlaying("queue", "entry.\(index).remove")
        case .clearQueue: try await tapFromNowPlaying("queue", "page.clear", "sheet.confirm")
        case .undo: try await tap("undo")
        case .moveEntry(let index, let destination):
            try await tapFromNowPlaying("queue")
            let screen = fixture.screen
            let grip = screen.point(in: "entry.\(index).grip")
            let rowHeight = try #require(screen["entry.\(index)"]).frame.height
            let end = grip + Point(x: 0, y: Double((destination - index) * rowHeight))
            screen.touch(.down, at: grip)
            screen.touch(.move, at: end)
            screen.touch(.up, at: end)
        }
    }

    func open(_ album: Album, thenTap id: String) async throws {
        try await tapFromNowPlaying("library", "tab." + album.rootID, "item.\(album.index)", id)
    }

    func search(for text: String) async throws {
        try await tapFromNowPlaying("library", "search")
        for character in text { try await tap("key.\(character)") }
        await fixture.screen.advance(1)
        try await fixture.settleScreen()
    }

    func tapFromNowPlaying(_ ids: String...) async throws {
        for _ in 0..<5 where fixture.screen["artwork"] == nil {
            fixture.root.goBack()
            try await fixture.settleScreen()
        }
        for id in ids { try await tap(id) }
    }

    func tap(_ id: String) async throws {
        await fixture.screen.navigate(id)
        try await fixture.settleScreen()
    }
}

/// A driver that sends requests on one connection to the control socket.
struct SocketDriver: FrontEndDriver {
    let fixture: FrontEndFixture
    let connection: Connection

    init(fixture: FrontEndFixture) throws {
        self.fixture = fixture
        connection = try fixture.connect()
    }

    func perform(_ action: UserAction) async throws {
        switch action {
        case .play(let album): try await call("play", locate(album))
        // The socket has no rows to select, so it queues the list and then plays an entry.
        case .selectTrack(let index, let album):
            try await call("play", locate(album))
            try await call("queue", "play", "\(index)")
        case .selectSearchResult(let index, let text):
            try await call("library", "play", Path(text))
            try await call("queue", "play", "\(index)")
        case .playNext(let album): try await call("queue", "next", locate(album))
        case .append(let album): try await call("queue", "add", locate(album))
        case .addFavourite(let album): try await call("favourite", "add", locate(album))
        case .playEntry(let index): try await call("queue", "play", "\(index)")
        case .removeEntry(let index): try await call("queue", "remove", "\(index)")
        case .moveEntry(let index, let destination): try await call("queue", "move", "\(index)", "\(destination)")
        case .clearQueue: try await call("queue", "clear")
        case .undo: try await call("undo")
        }
    }

    func send(_ words: [Path]) {
        connection.send(Array((words.map { PercentEncoding.encode($0.bytes) }.joined(separator: " ") + "\n").utf8))
    }

    /// Returns the result of the pending request, or throws its error.
    func receive() async throws -> JSON {
        try await fixture.waitUntil { connection.received.last == UInt8(ascii: "\n") }
        let reply = try JSON(parsing: connection.received)
        connection.received = []
        if let error = reply["error"].string { throw TactusError(Message(verbatim: error)) }
        return reply["result"]
    }

    @discardableResult
    func call(_ words: Path...) async throws -> JSON {
        send(words)
        return try await receive()
    }

    private func locate(_ album: Album) -> Path {
        MediaID(location: album.location) == nil ? fixture.music.path / album.location : album.location
    }
}

/// A driver that sends the owner's requests to the web API, in the form in which `tactus-web` forwards them.
struct WebDriver: FrontEndDriver {
    let socket: SocketDriver
    private let token: String

    init(fixture: FrontEndFixture) async throws {
        socket = try SocketDriver(fixture: fixture)
        token = try await fixture.clients.add("test", as: .owner)
    }

    func perform(_ action: UserAction) async throws {
        switch action {
        case .play(let album): try await post("library", ["list": findListID(of: album), "action": "play"])
        case .selectTrack(let index, let album):
            try await post("library", ["list": findListID(of: album), "index": index, "action": "play"])
        case .selectSearchResult(let index, let text):
            try await post("library", ["search": text, "index": index, "action": "play"])
        case .playNext(let album): try await post("library", ["list": findListID(of: album), "action": "next"])
        case .append(let album): try await post("library", ["list": findListID(of: album), "action": "add"])
        case .addFavourite(let album):
            try await post("favourite", ["list": album.rootID, "index": album.index, "on": true])
        case .playEntry(let index): try await post("queue", ["action": "play", "id": findEntryID(at: index)])
        case .removeEntry(let index): try await post("queue", ["action": "remove", "id": findEntryID(at: index)])
        case .moveEntry(let index, let destination):
            try await post("queue", ["action": "move", "id": findEntryID(at: index), "to": destination])
        case .clearQueue: try await post("queue", ["action": "clear"])
        case .undo: try await post("player", ["command": "undo"])
        }
    }

    func send(_ method: Path, _ path: Path, _ parameters: JSON) {
        socket.send([
            "api", Path(["token": JSON.string(token)].jsonText), "en", method, Path(parameters.jsonText), path,
        ])
    }

    /// Returns the items of the list that `parameters` name.
    func listItems(_ parameters: JSON, at path: Path = "library") async throws -> [JSON] {
        send("GET", path, parameters)
        return try #require(try await receiveBody()["items"].array)
    }

    private func post(_ path: Path, _ parameters: JSON) async throws {
        send("POST", path, parameters)
        _ = try await receiveBody()
    }

    /// Returns the body of the pending response, or throws its status and its error.
    private func receiveBody() async throws -> JSON {
        let response = try await socket.receive()
        let body = try JSON(parsing: try #require(response["json"].string).utf8)
        guard response["status"].int == 200 else {
            throw TactusError("\(response["status"].int ?? 0): \(body["error"].string ?? "")")
        }
        return body
    }

    private func findListID(of album: Album) async throws -> JSON {
        try #require(try await listItems(["list": album.rootID, "start": album.index]).first)["list"]
    }

    private func findEntryID(at index: Int) async throws -> JSON {
        try #require(try await listItems(["start": index], at: "queue").first)["id"]
    }
}
