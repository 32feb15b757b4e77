import TactusAccess
import TactusControl
import TactusCore
import TactusLocalization

/// The router of `/api/v1`, which docs/web-api.md describes. It authenticates each request, and picks its session.
@MainActor
package final class WebAPI {
    let authenticator: RequestAuthenticator

    private let dependencies: WebDependencies
    private let clock: any Scheduler
    private let pairing: PairingHandler
    private let formSessions: FormSessionStore
    private let undoLog = UndoLog()
    private var feeds: [Caller: [Language: StateFeed]] = [:]

    package init(dependencies: WebDependencies, clock: any Scheduler) {
        self.dependencies = dependencies
        self.clock = clock
        authenticator = RequestAuthenticator(dependencies: dependencies, clock: clock)
        pairing = PairingHandler(dependencies: dependencies, authenticator: authenticator, clock: clock)
        formSessions = FormSessionStore(clients: dependencies.clients, clock: clock)
    }

    /// Returns the HTTP response to the request that `tactus-web` has forwarded as `control`.
    package func handle(_ control: ControlRequest) async throws -> AttachedReply<WebReply> {
        let request = try APIRequest(control.arguments)
        control.isCancellable = request.method == "GET"
        do {
            if let reply = try await pairing.handle(request) { return AttachedReply(reply) }
            let client = try authenticator.authenticate(request.credential)
            let caller: Caller = client.role == .owner ? .owner : .pairedGuest
            if let subscription = try subscribe(control, to: request, of: client, as: caller) {
                defer { subscription.cancel() }
                while clients.all.contains(client) { try await clients.changes.next() }
                throw APIError.invalidToken
            }
            let handler = RequestHandler(
                request: request, client: client, session: dependencies.services.session(for: caller),
                formSessions: formSessions, undoLog: undoLog, dependencies: dependencies)
            return try await handler.run()
        } catch {
            return AttachedReply(request.makeErrorReply(for: error))
        }
    }

    private var clients: PairedClientStore { dependencies.clients }

    /// Starts streaming events to `control` while `client` is paired. Returns nil if `request` is not for a stream.
    private func subscribe(
        _ control: ControlRequest, to request: APIRequest, of client: PairedClient, as caller: Caller
    )
        throws -> Subscription?
    {
        let send: (WebReply) -> Void = { [clients] in if clients.all.contains(client) { control.stream($0) } }
        switch request.route {
        case "GET form": return try formSessions.subscribe(to: request.parseText("session"), of: client, send)
        case "GET events":
            let language = request.language
            let feed =
                feeds[caller]?[language]
                ?? StateFeed(caller: caller, language: language, dependencies: dependencies, clock: clock)
            feeds[caller, default: [:]][language] = feed
            return feed.subscribe(send)
        default: return nil
        }
    }
}
