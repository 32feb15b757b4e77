import Synchronization
import TactusCore
import TactusText
import TestSupport

/// A Subsonic server on loopback with token authentication, whose content and faults a test sets.
final class SubsonicMock: Sendable {
    struct Song: Sendable {
        var id: String
        var title: String
        var album: String
        var albumID: String
        var number = 1

        init(_ id: String, _ title: String, album: String, albumID: String? = nil, number: Int = 1) {
            self.id = id
            self.title = title
            self.album = album
            self.albumID = albumID ?? album
            self.number = number
        }

        var json: JSON {
            [
                "id": id, "title": title, "album": album, "albumId": albumID, "artist": "Remote", "track": number,
                "suffix": "flac", "duration": 2,
            ]
        }
    }

    struct State: Sendable {
        var songs: [Song] = []
        /// The song ids of each playlist, by name.
        var playlists: [String: [String]] = [:]
        /// The time of the last scan, which a test increments after it changes `songs`.
        var lastModified = 1
        /// Whether a search for the empty text lists the songs.
        var listsAllInSearch = true
        /// The body that replaces every reply, or nil.
        var replacementBody: String?
        var isOffline = false
    }

    private final class Storage: Sendable {
        let state = Mutex(State())
    }

    static let password = "open sesame&1"

    private let storage = Storage()
    private let server: LoopbackServer

    init() throws {
        server = try LoopbackServer { [storage] request, client in
            let state = storage.state.withLock { $0 }
            guard !state.isOffline else { return client.begin("HTTP/1.0 503 Service Unavailable") }
            let (method, query) = Self.parse(request.path)
            let isAuthorized = query["t"] == (Self.password + (query["s"] ?? "")).md5
            let response = isAuthorized ? Self.answer(method, query, state) : ["error": ["code": 40] as JSON]
            client.begin("HTTP/1.0 200 OK", "Content-Type: application/json")
            client.send(Array((state.replacementBody ?? JSON.object(["subsonic-response": response]).description).utf8))
        }
    }

    var address: String { server.address }

    func update(_ change: (inout State) -> Void) { storage.state.withLock { change(&$0) } }

    /// Returns the parameters of each request for `method` so far.
    func listRequests(for method: String) -> [[String: String]] {
        server.requests.map(Self.parse).filter { $0.method == method }.map(\.query)
    }

    private static func parse(_ target: String) -> (method: String, query: [String: String]) {
        let (path, query) = target.cut(at: "?")
        let pairs = query.split(separator: "&").map { $0.cut(at: "=") }.map {
            ($0.head, String(decoding: PercentEncoding.decode($0.tail.utf8), as: UTF8.self))
        }
        return (Path(path).stem.description, Dictionary(pairs) { $1 })
    }

    private static func answer(_ method: String, _ query: [String: String], _ state: State) -> JSON {
        func getPage(_ rows: [JSON], offset: String, count: String) -> JSON {
            .array(Array(rows.dropFirst(Int(query[offset] ?? "") ?? 0).prefix(Int(query[count] ?? "") ?? 0)))
        }
        switch method {
        case "getIndexes": return ["indexes": ["lastModified": state.lastModified] as JSON]
        case "getAlbumList2":
            let albums = Dictionary(grouping: state.songs, by: \.albumID).sorted { $0.key < $1.key }.map {
                ["id": $0.key, "artist": "Remote", "coverArt": "al-" + $0.key, "songCount": $0.value.count] as JSON
            }
            return ["albumList2": ["album": getPage(albums, offset: "offset", count: "size")] as JSON]
        case "search3":
            let songs = state.listsAllInSearch ? state.songs.map(\.json) : []
            return ["searchResult3": ["song": getPage(songs, offset: "songOffset", count: "songCount")] as JSON]
        case "getAlbum":
            let songs = state.songs.filter { $0.albumID == query["id"] }.map(\.json)
            return ["album": ["id": query["id"], "song": songs] as JSON]
        case "getPlaylists":
            let playlists = state.playlists.sorted { $0.key < $1.key }.map {
                ["id": $0.key, "name": $0.key, "songCount": $0.value.count] as JSON
            }
            return ["playlists": ["playlist": playlists] as JSON]
        case "getPlaylist":
            let entries = (state.playlists[query["id"] ?? ""] ?? []).map { ["id": $0] as JSON }
            return ["playlist": ["id": query["id"], "entry": entries] as JSON]
        default: return ["status": "ok"]
        }
    }
}
