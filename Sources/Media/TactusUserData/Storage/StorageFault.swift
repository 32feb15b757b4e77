import TactusCore

/// The error for a file in the state directory that could not be read or written.
package struct StorageFault: UserFacingError, Hashable, Codable {
    package enum Kind: String, Codable, Sendable {
        /// All or part of the file could not be read.
        case unreadable
        /// A change to the file exists only in memory.
        case unsaved
        /// The file was damaged and held no user data, so it was recreated.
        case rebuilt
    }

    package let kind: Kind
    package let file: Path
    /// The description of the fault, which names `file`.
    package let message: Message
    /// The path to which an unreadable file was moved before a new file replaced it.
    package var renamedFile: Path?

    package init(_ kind: Kind, file: Path, message: Message) {
        self.kind = kind
        self.file = file
        self.message = message
    }

    /// Creates the fault for a `file` whose reader threw `error`.
    package init(unreadable file: Path, error: any Error) {
        self.init(.unreadable, file: file, message: TactusError(error).message.naming(file))
    }

    /// The text for the screen. It omits the path, since visitors see it and the path may contain a playlist's name.
    package var screenMessage: Message {
        kind == .unreadable ? translatable("A saved file is damaged") : translatable("Changes are not being saved")
    }

    package var terminalAdvice: String? { renamedFile.map { "It is kept as \($0)" } }
}

extension Message {
    /// Returns the message prefixed with `file`, unless it already contains that path.
    func naming(_ file: Path) -> Message { description.contains(file.description) ? self : "\(file): \(self)" }
}
