import TactusAccess
import TactusControl
import TactusCore

/// The open form sessions. One outlives its event stream for a while, since a phone drops the stream of a hidden page.
@MainActor
final class FormSessionStore {
    private struct Entry {
        let id: String
        let client: PairedClient
        let session: FormSession
        var streamCount = 0
        var expiry: Timer?
    }

    private static let idleLifetime = Duration.seconds(300)
    private static let maxCount = 16

    private let clock: any Scheduler
    /// The sessions, oldest first.
    private var entries: [Entry] = []

    init(clients: PairedClientStore, clock: any Scheduler) {
        self.clock = clock
        clients.changes.observe(self) { [unowned clients] this in
            for entry in this.entries where !clients.all.contains(entry.client) { this.remove(entry.id) }
        }
    }

    /// Adds `session`, evicting the oldest beyond `maxCount`, and returns its id.
    func add(_ session: FormSession, for client: PairedClient) -> String {
        if entries.count >= Self.maxCount { remove(entries[0].id) }
        let id = PairedClientStore.makeSecret()
        entries.append(Entry(id: id, client: client, session: session))
        changeStreamCount(of: id, by: 0)
        return id
    }

    func findSession(_ id: String, of client: PairedClient) throws -> FormSession {
        guard let entry = entries.first(where: { $0.id == id && $0.client == client }) else {
            throw APIError(404, translatable("That option is no longer available"))
        }
        return entry.session
    }

    /// Calls `handler` with the reply of the session `id` at once, and again whenever it differs.
    func subscribe(to id: String, of client: PairedClient, _ handler: @escaping (WebReply) -> Void) throws
        -> Subscription
    {
        let session = try findSession(id, of: client)
        var lastJSON: String?
        let emitIfChanged = {
            let reply = WebReply(session.reply)
            if reply.json != lastJSON { handler(reply) }
            lastJSON = reply.json
        }
        emitIfChanged()
        let subscription = session.changes.observe(emitIfChanged)
        changeStreamCount(of: id, by: 1)
        return Subscription { [self] in
            subscription.cancel()
            changeStreamCount(of: id, by: -1)
        }
    }

    func remove(_ id: String) {
        guard let index = entries.firstIndex(where: { $0.id == id }) else { return }
        let entry = entries.remove(at: index)
        entry.expiry?.cancel()
        entry.session.closeForms(above: 0)
    }

    private func changeStreamCount(of id: String, by change: Int) {
        guard let index = entries.firstIndex(where: { $0.id == id }) else { return }
        entries[index].streamCount += change
        entries[index].expiry?.cancel()
        guard entries[index].streamCount == 0 else { return }
        entries[index].expiry = clock.schedule(after: Self.idleLifetime) { [weak self] in self?.remove(id) }
    }
}
