import TactusCore
import TactusServerProtocol
import TactusUserData

/// The stars and plays that wait to be sent to their servers. They are kept across restarts while a server is offline.
@MainActor final class ReportOutbox {
    struct Entry: Codable, Equatable, Sendable {
        /// The volume of the server's root.
        let volume: String
        let report: ServerReport
    }

    nonisolated static let document = UserStore.Document<[Entry]>("server-reports", empty: [])
    /// The limit on the entries, beyond which the oldest are dropped.
    private static let maxEntryCount = 5000

    private let documents: DocumentCache
    private var entries: [Entry]
    /// The volumes whose reports are being sent.
    private var sendingVolumes: Set<String> = []

    init(documents: DocumentCache) {
        self.documents = documents
        entries = documents.load(Self.document)
    }

    func append(_ report: ServerReport, for server: MusicServer) {
        entries = (entries + [Entry(volume: server.root.volume, report: report)]).suffix(Self.maxEntryCount)
    }

    func removeAll(for server: MusicServer) {
        let volume = server.root.volume
        entries.removeAll { $0.volume == volume }
        save()
    }

    /// Passes the reports for `server` to `send` in order, until it throws. The rest are then saved.
    func flush(to server: MusicServer, send: @MainActor (ServerReport) async throws -> Void) async {
        let volume = server.root.volume
        guard sendingVolumes.insert(volume).inserted else { return save() }
        defer { sendingVolumes.remove(volume) }
        while let entry = entries.first(where: { $0.volume == volume }), (try? await send(entry.report)) != nil {
            if let index = entries.firstIndex(of: entry) { entries.remove(at: index) }
        }
        save()
    }

    func save() { documents.save(entries, as: Self.document) }
}
