import TactusCore

/// A failure to save or read the player's state.
package enum PlayerStorageError: UserFacingError, Equatable {
    case notSaving(TactusError)
    /// A file could not be read at start-up. `keptAs` is its new name, if it could be renamed.
    case unreadable(Path, reason: Message, keptAs: Path?)

    package var message: Message {
        switch self {
        case .notSaving(let error): translatable("the place and queue are not being saved: \(error.message)")
        case .unreadable(let file, let reason, nil): translatable("started without \(file): \(reason)")
        case .unreadable(let file, let reason, let backup?):
            translatable("started without \(file): \(reason). It is kept as \(backup.name)")
        }
    }
}
