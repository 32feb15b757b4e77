import FoundationEssentials
import TactusCore
import TactusServerProtocol

/// The store of the Subsonic accounts. Only the kiosk's user can read its file, and a backup omits it.
@MainActor final class AccountStore {
    private struct Contents: Codable {
        var version = 1
        var accounts: [SubsonicAccount]
    }

    nonisolated static let fileName: Path = "server-accounts.json"

    private let file: Path
    private let queue: BackgroundQueue
    private var cachedAccounts: [SubsonicAccount]?

    init(stateDirectory: Path, queue: BackgroundQueue) {
        file = stateDirectory / Self.fileName
        self.queue = queue
    }

    /// Returns the account of `server`. It must have the same URL, so that a restored backup cannot send a password to
    /// another host.
    func findAccount(of server: MusicServer) async throws -> SubsonicAccount? {
        if cachedAccounts == nil { cachedAccounts = try await queue.run { [file] in try Self.read(file) } }
        return cachedAccounts?.first { $0.belongs(to: server) }
    }

    /// Stores `account` in place of any for the same URL and user, and deletes the accounts that none of `servers` has.
    func update(adding account: SubsonicAccount? = nil, keepingThoseOf servers: [MusicServer]) async throws {
        cachedAccounts = try await queue.runToCompletion { [file] in
            let stored = try Self.read(file)
            let kept = stored.filter { old in
                servers.contains(where: old.belongs) && (old.url != account?.url || old.user != account?.user)
            }
            let accounts = kept + (account.map { [$0] } ?? [])
            if accounts != stored {
                try Files.createDirectory(file.parent)
                try Files.replace(file, with: Array(JSONEncoder().encode(Contents(accounts: accounts))), mode: 0o600)
            }
            return accounts
        }
    }

    /// Reads `file`. A damaged one is renamed and counts as empty, so that the owner can sign in again.
    private nonisolated static func read(_ file: Path) throws -> [SubsonicAccount] {
        guard Files.exists(file) else { return [] }
        let bytes = try Files.read(file, limit: 1 << 20)
        guard let contents = JSONStructure.decode(Contents.self, from: bytes, maxDelimiterCount: 50_000) else {
            try Files.move(file, to: Files.unusedPath(for: file))
            return []
        }
        try checkFormatVersion(contents.version, supported: 1...1, of: file)
        return contents.accounts
    }
}

extension SubsonicAccount {
    fileprivate func belongs(to server: MusicServer) -> Bool { url == server.url && user == server.user }
}
