import TactusCore

extension TactusError {
    /// Describes the failure of a request to a server. Several messages of `MediaError` name a radio station instead.
    init(serverError error: any Error) {
        switch error as? MediaError {
        case .offline, .connectionFailed:
            self.init(
                translatable("the server cannot be reached; check its address and the network"), code: .unavailable)
        case .timedOut, .interrupted: self.init(translatable("the server does not answer in time"), code: .timedOut)
        case .tooManyRedirects: self.init("the server redirects endlessly", code: .limitExceeded)
        default: self.init(error)
        }
    }
}
