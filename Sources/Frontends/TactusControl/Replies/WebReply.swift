import TactusCore

/// The HTTP response that `tactus-web` is to send. A body that is not JSON is the attachment of the reply.
package struct WebReply: Reply {
    /// The interim response that asks for the body of an upload.
    package static let continueUpload = WebReply(status: 100)

    package var status: Int
    /// The body, if it is JSON.
    package var json: String?
    package var contentType: String?

    package init(status: Int = 200, _ body: some Encodable) {
        self.status = status
        json = body.jsonText
    }

    package init(status: Int = 200, contentType: String? = nil) {
        self.status = status
        self.contentType = contentType
    }
}

/// The body of an error response of the web API.
package struct WebErrorReply: Reply {
    /// The technical message, in English.
    package let error: String
    /// The message for the user, in the client's language.
    package let message: String

    package init(error: String, message: String) {
        self.error = error
        self.message = message
    }
}

/// The result of `web token` and of the web API's `POST pair`.
package struct TokenReply: Reply {
    package let token: String

    package init(token: String) { self.token = token }
}

/// The result of `web pair`.
package struct PairingReply: Reply {
    package let url: String
    /// The short form of the code in `url`.
    package let code: String

    package init(url: String, code: String) {
        self.url = url
        self.code = code
    }
}

/// The result of `web list`.
package struct PairedClientListReply: Reply {
    package let devices: [PairedClientReply]

    package init(devices: [PairedClientReply]) { self.devices = devices }
}

/// A paired web client.
package struct PairedClientReply: Reply {
    package let name: String
    package let role: String

    package init(name: String, role: String) {
        self.name = name
        self.role = role
    }
}
