import TactusCore
import TactusDecoding
import TactusServerProtocol

/// A blocking client of the Subsonic API, with JSON replies.
struct SubsonicClient {
    /// An error document, which a server sends with HTTP status 200.
    struct APIError: Decodable, UserFacingError {
        let number: Int
        let text: String?

        private enum CodingKeys: String, CodingKey {
            case number = "code"
            case text = "message"
        }

        var isLoginFailure: Bool { (40...44).contains(number) }
        /// Whether the reply to a token asks for the password: as a missing parameter, as a version of the API from
        /// before tokens, or explicitly.
        var rejectsTokens: Bool { [10, 30, 41, 42].contains(number) }
        var code: ErrorCode { isLoginFailure ? .permissionDenied : .failed }

        var message: Message {
            guard !isLoginFailure else { return translatable("the server refuses the user name or the password") }
            return translatable("the server reports an error: \(String((text ?? "\(number)").printable.prefix(200)))")
        }
    }

    private struct Envelope: Decodable {
        let response: SubsonicResponse

        private enum CodingKeys: String, CodingKey { case response = "subsonic-response" }
    }

    private static let maxReplySize = 32 << 20
    private static let maxDelimiterCount = 2_000_000

    let account: SubsonicAccount
    private let http: HTTPClient

    init(_ account: SubsonicAccount, http: HTTPClient) {
        self.account = account
        self.http = http
    }

    /// Calls `method`. Throws `APIError` if the server replies with an error document.
    @discardableResult
    func call(_ method: String, _ parameters: [(String, String)] = [], timeout: Duration = .seconds(60)) throws
        -> SubsonicResponse
    {
        var request = HTTPRequest(url: account.makeURL(method, parameters), scope: ServerEndpoint.scope)
        request.maxSize = Self.maxReplySize
        request.timeout = timeout
        let body = try http.send(request).body
        guard let envelope = JSONStructure.decode(Envelope.self, from: body, maxDelimiterCount: Self.maxDelimiterCount)
        else { throw TactusError.invalidServerReply }
        if let error = envelope.response.error { throw error }
        return envelope.response
    }

    /// Checks that the server answers and accepts the credential, with a short timeout.
    func ping() throws { try call("ping", timeout: .seconds(15)) }
}
