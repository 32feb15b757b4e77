import TactusCore

/// The proof of a request's client, which `tactus-web` takes from its headers and forwards as a JSON object.
enum Credential: Sendable {
    /// The token itself, as scripts send it. It is empty if the request has no `Authorization` header.
    case token(String)
    /// The page's signature of one request, which is of no use for any other request.
    case signature(Signature)

    /// A client's HMAC of `ticket` and `content`.
    struct Signature: Sendable {
        let clientID: String
        /// The ticket from `GET identity`, which limits where and for how long the signature is valid.
        let ticket: String
        /// The request's method, path, query and body, as `tactus-web` has received them.
        let content: String
        let hmac: String
    }

    init(_ json: JSON) {
        func getText(_ name: String) -> String { json[name].string ?? "" }
        guard let clientID = json["client"].string else {
            self = .token(getText("token"))
            return
        }
        self = .signature(
            Signature(
                clientID: clientID, ticket: getText("ticket"), content: getText("content"), hmac: getText("hmac")))
    }
}
