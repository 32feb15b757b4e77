import TactusCore

/// The source of the diagnostics that the Health page shows.
@MainActor
package protocol HealthChecking: AnyObject {
    func checkHealth() async -> HealthReport
}

/// The results of `tactus doctor`, with the files that the library could not read.
package struct HealthReport: Equatable, Sendable {
    /// A check that failed or gave a warning.
    package struct Finding: Equatable, Sendable {
        /// The name of the check.
        package let check: String
        package let isFailure: Bool
        /// The doctor's technical description, in English.
        package let detail: String
        /// The name of the state file that the check concerns.
        package let fileName: String?

        package init(check: String, isFailure: Bool, detail: String, fileName: String? = nil) {
            self.check = check
            self.isFailure = isFailure
            self.detail = detail
            self.fileName = fileName
        }
    }

    /// A media file that a scan could not read.
    package struct UnreadableFile: Equatable, Sendable {
        package let path: Path
        package let reason: Message

        package init(path: Path, reason: Message) {
            self.path = path
            self.reason = reason
        }
    }

    package var findings: [Finding] = []
    package var unreadableFiles: [UnreadableFile] = []
    /// The free space in the music directory.
    package var freeBytes: Int64?
    /// The host's first IPv4 address.
    package var address: String?

    package init() {}
}
