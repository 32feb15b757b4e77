import TactusAccess
import TactusCore
import TactusText

/// The check of a request's `Credential`, and the issuer of the tickets that a signature needs.
///
/// A ticket is valid for `ticketLifetime`, until the server restarts, and while the device's hosts are unchanged. So
/// a host that takes over the device's address cannot use the signed requests that it receives.
@MainActor
final class RequestAuthenticator {
    /// The page renews its ticket after half of this time.
    private static let ticketLifetime = Duration.seconds(120)

    private let dependencies: WebDependencies
    private let clock: any Scheduler
    private let ticketKey = PairedClientStore.makeSecret()

    init(dependencies: WebDependencies, clock: any Scheduler) {
        self.dependencies = dependencies
        self.clock = clock
    }

    /// Returns the client that `credential` proves, or throws an error with the status 401.
    func authenticate(_ credential: Credential) throws -> PairedClient {
        let client =
            switch credential {
            case .token(let token): dependencies.clients.client(withToken: token)
            case .signature(let signature): findSigner(of: signature)
            }
        guard let client else { throw APIError.invalidToken }
        return client
    }

    func findClient(id: String) -> PairedClient? { dependencies.clients.all.first { $0.id == id } }

    func makeTicket() -> String { makeTicket(expiry: Int((clock.now + Self.ticketLifetime).seconds)) }

    /// - Parameter expiry: The time of `clock`, in seconds, at which the ticket becomes invalid.
    private func makeTicket(expiry: Int) -> String {
        let signedText = ([String(expiry)] + dependencies.host.servedHosts).joined(separator: " ")
        return "\(expiry)-\(signedText.computeHMAC(key: ticketKey))"
    }

    private func findSigner(of signature: Credential.Signature) -> PairedClient? {
        guard let expiry = Int(signature.ticket.prefix { $0 != "-" }), clock.now.seconds < Double(expiry),
            signature.ticket.matches(secret: makeTicket(expiry: expiry)),
            let client = findClient(id: signature.clientID)
        else { return nil }
        // A ticket has a hyphen and a nonce has none, so `GET identity` cannot be made to sign this text.
        return signature.hmac.matches(secret: client.sign(signature.ticket + " " + signature.content)) ? client : nil
    }
}
