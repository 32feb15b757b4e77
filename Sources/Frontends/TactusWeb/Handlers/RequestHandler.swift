import TactusAccess
import TactusControl
import TactusCore
import TactusMedia
import TactusReplyMapping
import TactusServices

/// The handler of one authenticated request. It parses parameters and builds replies; `session` checks access.
///
/// Texts are made inside `localize`. Nothing else runs in the request's language, since a change can rebuild the screen.
@MainActor
struct RequestHandler {
    let request: APIRequest
    let client: PairedClient
    let session: ServiceSession
    let formSessions: FormSessionStore
    let undoLog: UndoLog
    let dependencies: WebDependencies

    func run() async throws -> AttachedReply<WebReply> {
        switch request.route {
        case "GET cover": return try await loadCover()
        case "GET backup":
            try session.require(.changeSettings)
            let archive = try await dependencies.host.makeBackup()
            return AttachedReply(WebReply(contentType: "application/octet-stream"), attachment: archive)
        default: return AttachedReply(WebReply(try await makeBody()))
        }
    }

    /// The identity under which the client may undo its own change to the queue.
    var clientID: ClientID { .paired(name: client.name) }

    func localize<Value>(_ makeValue: () throws -> Value) rethrows -> Value {
        try request.language.withCurrent(in: makeValue)
    }

    /// Returns the stored URL if `text` is a redacted one, and otherwise `text`.
    func resolveURL(_ text: String) async throws -> String {
        try await dependencies.host.resolveURLs([Path(text)]).first?.description ?? text
    }

    private func makeBody() async throws -> any Encodable {
        switch request.route {
        case "GET status": return localize { makeStatus() }
        case "GET player": return PlayerChoicesReply()
        case "GET queue": return try localize { try listQueue() }
        case "GET library": return try await listLibrary()
        case "GET providers": return ProvidersReply(session.library)
        case "GET sources": return localize { listSources() }
        case "GET home": return try await listShelves()
        case "GET menu": return try await listActions()
        case "GET track": return try await describeTrack()
        case "GET lyrics": return try await listLyrics()
        case "GET book": return try await describeBook()
        case "GET stations": return try await findStations()
        case "GET favourite": return FavouriteStateReply(on: try await session.library.isFavourite(findItem().target))
        case "GET settings": return try localize { try listSettings() }
        case "POST library": return try await play(parsePlayRequest())
        case "POST home": return try await playFromHome()
        case "POST menu": return try await performAction()
        case "POST book": return try await controlBook()
        case "POST stations": return try await addStation()
        case "POST form": return try await editForm()
        case "POST player": try await controlPlayer()
        case "POST queue": try await editQueue()
        case "POST sources": try await selectSource()
        case "POST sort": try await changeSortOrder()
        case "POST favourite":
            let isOn = try request.parseFlag("on")
            try await session.library.apply(.favourite(findItem().target, isOn: isOn))
        case "POST playlists": try await editPlaylist()
        case "POST settings": try await changeSetting()
        default: throw APIError(404, "the API has no request '\(request.route.prefix(80))'")
        }
        return EmptyReply()
    }

    /// Returns the complete status for the owner. A guest gets only the player's, without errors' `advice`.
    private func makeStatus() -> StatusReply {
        if session.caller == .owner { return dependencies.host.status }
        let status = session.queue.status
        var reply = StatusReply(status)
        reply.audio.problem = status.outputError?.message.description
        return reply
    }
}

/// The library change that reverts the latest change through a menu, and the client that may apply it.
@MainActor
final class UndoLog {
    var entry: (client: PairedClient, change: LibraryChange)?
}
