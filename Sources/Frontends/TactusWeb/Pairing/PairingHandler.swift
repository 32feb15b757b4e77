import TactusAccess
import TactusControl
import TactusCore

/// The body of `POST pair`.
struct PairReply: Reply {
    let token: String
    /// Whether the code was that of a transfer, so that the token is an existing client's.
    let isTransfer: Bool
}

/// The body of `GET identity`.
struct IdentityReply: Reply {
    /// Each `HOST:PORT` at which this device serves the web remote, the most stable first.
    let hosts: [String]
    /// The client's signature of the request's `nonce` and `hosts`, joined by spaces.
    let proof: String
    /// The ticket with which the client signs its requests.
    let ticket: String
}

/// The body of `POST transfer`.
struct TransferReply: Reply {
    let code: String
}

/// The handler of the requests that need no `Authorization` header: pairing, and moving a pairing to another address.
@MainActor
final class PairingHandler {
    private static let transferLifetime = Duration.seconds(60)

    private let dependencies: WebDependencies
    private let authenticator: RequestAuthenticator
    private let clock: any Scheduler
    /// The pending transfer of each client, by the client's id.
    private var transfers: [String: (code: String, token: String, expiry: Subscription)] = [:]

    init(dependencies: WebDependencies, authenticator: RequestAuthenticator, clock: any Scheduler) {
        self.authenticator = authenticator
        self.dependencies = dependencies
        self.clock = clock
    }

    /// Returns the response to `request`, or nil if it is not one of this handler's.
    func handle(_ request: APIRequest) async throws -> WebReply? {
        switch request.route {
        case "POST pair": WebReply(try await redeemCode(of: request))
        case "GET identity": WebReply(try proveIdentity(for: request))
        case "POST transfer": WebReply(try startTransfer(of: request.parseText("token")))
        default: nil
        }
    }

    private var clients: PairedClientStore { dependencies.clients }

    /// Returns the token for the `code` of a transfer or of a new pairing.
    private func redeemCode(of request: APIRequest) async throws -> PairReply {
        let code = try request.parseText("code")
        if let (clientID, transfer) = transfers.first(where: { code.matches(secret: $0.value.code) }) {
            transfers[clientID] = nil
            return PairReply(token: transfer.token, isTransfer: true)
        }
        let hasTooManyWrongCodes = clients.hasTooManyWrongCodes
        guard let token = try await clients.pair(code: code, name: (try? request.parseText("name")) ?? "") else {
            throw APIError(
                hasTooManyWrongCodes ? 429 : 401,
                translatable("that code is wrong, used or too old. Check it, or show a new one on the device"))
        }
        return PairReply(token: token, isTransfer: false)
    }

    /// Signs the device's own hosts, so that a host that relays the challenge cannot pass as the device.
    private func proveIdentity(for request: APIRequest) throws -> IdentityReply {
        let clientID = try request.parseText("client")
        guard let client = authenticator.findClient(id: clientID) else { throw APIError.invalidToken }
        let nonce = try request.parseText("nonce")
        guard !nonce.isEmpty, nonce.allSatisfy(\.isHexDigit) else { throw APIError(400, "'nonce' must be hexadecimal") }
        let hosts = dependencies.host.servedHosts
        let proof = client.sign(([nonce] + hosts).joined(separator: " "))
        return IdentityReply(hosts: hosts, proof: proof, ticket: authenticator.makeTicket())
    }

    /// Makes a single-use code for `token`, so that a link can carry the pairing without exposing the token.
    private func startTransfer(of token: String) throws -> TransferReply {
        guard let clientID = clients.client(withToken: token)?.id else { throw APIError.invalidToken }
        let code = PairedClientStore.makeSecret()
        let timer = clock.schedule(after: Self.transferLifetime) { [weak self] in self?.transfers[clientID] = nil }
        transfers[clientID] = (code, token, Subscription { timer.cancel() })
        return TransferReply(code: code)
    }
}
