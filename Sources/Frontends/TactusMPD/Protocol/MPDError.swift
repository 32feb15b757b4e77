import TactusCore
import TactusPlayerAPI
import TactusUserData

/// An error that is sent to the client as an `ACK` line.
struct MPDError: Error, Equatable {
    /// The values of MPD's `enum ack`.
    enum Code: Int {
        case argument = 2
        case password, permission, unknownCommand
        case notFound = 50
        case system = 52
        case playerSync = 55
        case alreadyExists
    }

    static let badIndex = MPDError(.argument, "Bad song index")
    static let accessDenied = MPDError(.permission, "Access denied")
    static let noSuchSong = MPDError(.notFound, "No such song")
    static let noSuchPlaylist = MPDError(.notFound, "No such playlist")
    static let noSuchDirectory = MPDError(.notFound, "No such directory")
    static let noSuchOutput = MPDError(.notFound, "No such audio output")

    let code: Code
    let message: String

    init(_ code: Code, _ message: String) {
        self.code = code
        self.message = message
    }

    init(_ error: any Error) {
        switch error as? SavedLists.NameError {
        case .invalidName: self.init(.argument, "Bad playlist name")
        case .missing: self = .noSuchPlaylist
        case .exists: self.init(.alreadyExists, "Playlist already exists")
        case nil where error as? PlayerError == .notAllowed: self.init(.permission, "\(error)")
        case nil: self = error as? MPDError ?? MPDError(.system, "\(error)")
        }
    }

    /// Returns the `ACK` line for `command`, which is at `index` in its command list. Credentials in URLs are redacted.
    func line(index: Int, command: String) -> String {
        "ACK [\(code.rawValue)@\(index)] {\(command)} \(message.redactingURLs.prefix(500))"
    }
}
