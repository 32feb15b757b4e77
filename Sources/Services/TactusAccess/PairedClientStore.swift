import TactusCore
import TactusMedia
import TactusText
import TactusUserData

/// The stored list of paired clients, and the one pairing code that is currently valid.
@MainActor package final class PairedClientStore {
    package nonisolated static let maxCount = 100
    package nonisolated static let codeLifetime = Duration.seconds(300)
    /// Crockford's base 32, which has no I, L, O or U.
    private static let shortCodeAlphabet = Array("0123456789ABCDEFGHJKMNPQRSTVWXYZ")
    /// 8 digits give 40 bits. The web server answers at most 512 wrong codes per second, so no lockout is needed.
    private static let shortCodeLength = 8
    private static let maxWrongCodesPerMinute = 10
    private nonisolated static let document = UserStore.Document<[PairedClient]>("phones", empty: []).revocable(
        listIDs: { $0.map(\.digest) }, removeItems: { clients, ids in clients.removeAll { ids.contains($0.digest) } })

    package private(set) var all: [PairedClient]
    package let changes = Signal<Void>()

    private let documents: DocumentCache
    private let scheduler: any Scheduler
    private var pendingPairing: (code: PairingCode, role: PairedClient.Role, expiry: Duration)?
    private var wrongCodeTimes: [Duration] = []

    package init(documents: DocumentCache, scheduler: any Scheduler) {
        self.documents = documents
        self.scheduler = scheduler
        all = documents.load(Self.document)
    }

    /// Decodes the stored clients, so that `store.files.faults` lists a damaged file. Blocks.
    package nonisolated static func checkFiles(in store: UserStore) { store.check(document) }

    package func client(withToken token: String) -> PairedClient? {
        let digest = token.sha256
        return all.first { $0.digest == digest }
    }

    /// Adds a client, replacing any with the same `name`, and returns its token.
    package func add(_ name: String, as role: PairedClient.Role) async throws -> String {
        let others = all.filter { $0.name != name }
        guard others.count < Self.maxCount else {
            throw TactusError(translatable("that is over the limit of \(Self.maxCount) phones"), code: .limitExceeded)
        }
        let token = Self.makeSecret()
        // The token is valid in memory even if the write fails, and the store retries the write.
        try? await save(others + [PairedClient(name: name, role: role, digest: token.sha256)])
        return token
    }

    package func revoke(_ name: String) async throws {
        guard all.contains(where: { $0.name == name }) else {
            throw TactusError(
                "there is no device '\(String(name.prefix(80)))'", code: .notFound, advice: "See 'tactus web list'")
        }
        try await save(all.filter { $0.name != name })
    }

    // MARK: Pairing

    /// Creates a pairing code for `role`, and invalidates any earlier code.
    package func makeCode(for role: PairedClient.Role) -> PairingCode {
        let digits = String((0..<Self.shortCodeLength).compactMap { _ in Self.shortCodeAlphabet.randomElement() })
        let code = PairingCode(link: Self.makeSecret(), short: "\(digits.prefix(4))-\(digits.dropFirst(4))")
        pendingPairing = (code, role, scheduler.now + Self.codeLifetime)
        return code
    }

    package func isValid(code: String) -> Bool {
        pendingPairing.map { $0.code.matches(code) && scheduler.now < $0.expiry } == true
    }

    package func invalidate(code: String) { if isValid(code: code) { pendingPairing = nil } }

    /// Whether wrong codes are arriving faster than `maxWrongCodesPerMinute`. The correct code is still accepted.
    package var hasTooManyWrongCodes: Bool {
        wrongCodeTimes.count { scheduler.now - $0 < .seconds(60) } >= Self.maxWrongCodesPerMinute
    }

    /// Redeems `code`, and adds a client called `name`, with a number appended if that name is in use.
    ///
    /// - Returns: The client's token, or nil if `code` is wrong, used or expired.
    package func pair(code: String, name: String) async throws -> String? {
        guard isValid(code: code), let role = pendingPairing.take()?.role else {
            wrongCodeTimes = wrongCodeTimes.suffix(Self.maxWrongCodesPerMinute - 1) + [scheduler.now]
            return nil
        }
        let baseName = String(name.unicodeScalars.prefix(40)).printable.trimmed.nonEmpty ?? "Phone"
        let usedNames = Set(all.map(\.name))
        let candidates: [String] = [baseName] + (2...Self.maxCount + 1).map { "\(baseName) \($0)" }
        return try await add(candidates.first { !usedNames.contains($0) } ?? baseName, as: role)
    }

    private func save(_ clients: [PairedClient]) async throws {
        all = clients
        documents.save(all, as: Self.document)
        changes.emit()
        try await documents.waitUntilSaved(Self.document)
    }

    /// Returns 128 random bits in hexadecimal.
    package static func makeSecret() -> String { (0..<16).map { _ in UInt8.random(in: 0...255).hexDigits }.joined() }
}
