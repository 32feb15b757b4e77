import TactusCore

/// The reason why an update or a rollback is refused, or has failed.
package enum UpdateError: UserFacingError, Equatable {
    /// The system was not made from the card image.
    case noSlots
    case busy
    /// The running slot has not been committed yet.
    case onTrial
    case noBundle
    case noPreviousRelease
    case nothingPending
    case noURL
    case fileNotFound
    /// The payload of this and the next case is RAUC's message.
    case foreignSignature(String)
    case damaged(String)
    case wrongDevice(bundle: String, device: String)
    case older(SystemRelease, running: SystemRelease)
    case alreadyInstalled(SystemRelease)
    case diskFull(requiredBytes: Int64, freeBytes: Int64)
    case tooLarge
    case serviceUnavailable(String)
    case installationFailed(String)
    /// The trial boot of the other slot did not end in a commit.
    case trialFailed(running: SystemRelease)

    /// Classifies an error of RAUC, which reports only text.
    init(raucMessage message: String) {
        func mentions(_ phrases: String...) -> Bool { phrases.contains { message.lowercased().contains($0) } }
        self =
            if mentions("already processing") {
                .busy
            } else if mentions("failed to open bundle") {
                .fileNotFound
            } else if mentions("verify error", "signer certificate not found") {
                .foreignSignature(message)
            } else if mentions("signature", "bundle format", "pre-install handler", "squashfs") {
                .damaged(message)
            } else {
                .installationFailed(message)
            }
    }

    package var code: ErrorCode {
        switch self {
        case .noSlots, .wrongDevice, .older: .unsupported
        case .busy, .onTrial, .serviceUnavailable: .unavailable
        case .noBundle, .noPreviousRelease, .nothingPending, .noURL, .fileNotFound: .notFound
        case .foreignSignature, .damaged: .invalidData
        case .alreadyInstalled: .alreadyExists
        case .diskFull, .tooLarge: .limitExceeded
        case .installationFailed, .trialFailed: .failed
        }
    }

    package var message: Message {
        switch self {
        case .foreignSignature(let detail), .damaged(let detail), .serviceUnavailable(let detail):
            "\(screenMessage) (\(detail.printable))"
        case .wrongDevice(let bundle, let device):
            "\(screenMessage) (it is for '\(bundle.printable)', and this is '\(device)')"
        case .older(let release, let running) where release.version == running.version:
            "\(screenMessage) (build \(release.build.printable), expected later than \(running.build))"
        default: screenMessage
        }
    }

    package var screenMessage: Message {
        switch self {
        case .noSlots: translatable("this system has no update slots, since it was not made from the Tactus image")
        case .busy: translatable("another update is under way")
        case .onTrial: translatable("the last update is still being checked. Try again in a minute")
        case .noBundle: translatable("no update has been chosen")
        case .noPreviousRelease: translatable("there is no previous version to return to")
        case .nothingPending: translatable("no update is waiting for a restart")
        case .noURL: translatable("no update address is set")
        case .fileNotFound: translatable("the update file cannot be opened")
        case .foreignSignature: translatable("the update is not signed with this device’s key")
        case .damaged: translatable("the file is damaged, or is not an update")
        case .wrongDevice: translatable("the update is for another kind of device")
        case .older(let release, let running):
            translatable("version \(release.title) is older than the installed version, \(running.title)")
        case .alreadyInstalled(let release): translatable("version \(release.title) is already installed")
        case .diskFull(let requiredBytes, let freeBytes):
            translatable(
                "there is not enough room: the update needs \(requiredBytes >> 20) MB, and \(freeBytes >> 20) MB are free"
            )
        case .tooLarge: translatable("the update is over the limit of \(BundleManifest.maxBundleSize >> 30) GB")
        case .serviceUnavailable: translatable("the update service is not running")
        case .installationFailed(let detail): translatable("the update could not be installed: \(detail.printable)")
        case .trialFailed(let running):
            translatable("the update did not start, so version \(running.version) is running again")
        }
    }

    package var terminalAdvice: String? {
        switch self {
        case .noSlots: "Update the package with apt: sudo apt install ./tactus_VERSION_ARCH.deb"
        case .noURL: "Set it with: tactus config set update.url URL"
        case .foreignSignature: "Make the bundle with the key that made this device's image."
        case .older: "'tactus update rollback' returns to the previous version."
        case .diskFull: "Remove some music, and try again."
        case .serviceUnavailable, .installationFailed: "See: journalctl -u rauc"
        case .trialFailed: "'tactus update dismiss' clears this notice."
        default: nil
        }
    }
}
