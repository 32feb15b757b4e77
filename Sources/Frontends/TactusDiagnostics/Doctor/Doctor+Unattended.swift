import TactusCore

extension Doctor {
    /// The checks of autoplay, the visitors' directory, RFID readers and the clock. Disabled features are skipped.
    var automationChecks: [Check] { [autoplay, visitorDirectory, readers, time].compactMap { $0 } }

    private var autoplay: Check? {
        guard let source = settings.playerStartWith else { return nil }
        let isMissing = status == nil && source.hasPrefix("/") && !Files.exists(Path(source))
        let errorText =
            status?.unattended.programmeProblem ?? (isMissing ? "\(source) is missing, and will be waited for" : nil)
        return errorText.map { .fail("programme", $0, fix: "Plug in its drive, or change player.start_with.") }
            ?? .ok("programme", "it starts with \(source.redacted)")
    }

    private var visitorDirectory: Check? {
        status?.unattended.folderProblem.map { .warn("visitors", $0, fix: "Fix that, or change ui.visitor_folder.") }
    }

    private var readers: Check? {
        guard settings.cardsPCSC, let status else { return nil }
        return status.unattended.readerProblem.map {
            .fail("card reader", $0, fix: "Run 'sudo apt install pcscd', and plug the reader in.")
        } ?? .ok("card reader", "a PC/SC reader is there")
    }

    private var time: Check? {
        guard status?.unattended.awaitsTime == true else { return nil }
        return .warn(
            "time", "the time is not trusted yet, so no alarm rings, and the hours and the limit follow an estimate",
            fix: "Run 'tactus clock set DATE TIME', connect to a network with NTP, or fit a clock with a battery.")
    }
}
