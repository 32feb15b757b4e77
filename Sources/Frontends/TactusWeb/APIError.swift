import TactusCore
import TactusPlayerAPI

/// An error together with its HTTP status code.
struct APIError: Error {
    static let invalidToken = APIError(401, "a valid token is needed")
    static let notAllowed = APIError(403, error: PlayerError.notAllowed)

    let status: Int
    let error: TactusError

    init(_ status: Int, error: any Error) {
        self.status = status
        self.error = TactusError(error)
    }

    init(_ status: Int, _ message: Message) { self.init(status, error: TactusError(message)) }

    /// Classifies `error`: 403 if the access policy forbids the request, 400 for a usage error, and otherwise 422.
    init(classifying error: any Error) {
        let converted = TactusError(error)
        let status = converted == Self.notAllowed.error ? 403 : converted.code == .usage ? 400 : 422
        self = error as? APIError ?? APIError(status, error: converted)
    }
}
