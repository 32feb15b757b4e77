import TactusCore

/// A failure of the speech synthesizer.
package enum SpeechError: UserFacingError, Equatable {
    case notInstalled
    case failed(TactusError)

    package var message: Message {
        switch self {
        case .notInstalled: translatable("the screen reader needs espeak-ng, which is not installed")
        case .failed(let error): translatable("the screen reader cannot speak: \(error)")
        }
    }

    package var terminalAdvice: String? { self == .notInstalled ? "Run: sudo apt install espeak-ng" : nil }
}
