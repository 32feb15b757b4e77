import TactusCore

/// The state of the system's updates, for every front end.
package struct UpdateStatus: Equatable, Sendable {
    package enum Phase: String, Sendable {
        case idle
        /// A server is being contacted, or a bundle's signature is being verified.
        case checking
        case downloading
        /// `candidate` has been verified, and can be installed.
        case available
        case installing
        /// The next restart is the trial boot of the other slot.
        case restartRequired = "restart_required"

        package var isBusy: Bool { [.checking, .downloading, .installing].contains(self) }
    }

    /// The running release, or nil on a system that has no slots.
    package var running: SystemRelease?
    package var slot: String?
    package var isCommitted = true
    package var phase = Phase.idle
    /// The progress of a download or an installation, if it is known.
    package var percent: Int?
    /// The update that is available, is being installed, or waits for a restart.
    package var candidate: BundleManifest?
    /// The release that a rollback starts.
    package var previous: SystemRelease?
    /// The release whose trial boot failed, until the owner dismisses the notice.
    package var failed: SystemRelease?
    /// Whether the last operation was a check of the URL that found nothing newer.
    package var isUpToDate = false
    /// The error of the last operation.
    package var error: TactusError?

    package init() {}
}

/// The operations of the Updates page, the `update` commands and the web remote's upload.
///
/// An operation continues if its caller is cancelled. Its error is thrown, and is also kept in `status`.
@MainActor
package protocol UpdateControlling: AnyObject {
    var status: UpdateStatus { get }
    /// Emits when `status` changes.
    var changes: Signal<Void> { get }

    /// Returns the path at which to store an uploaded bundle. Throws unless another `size` bytes fit.
    func prepareUpload(size: Int64) async throws -> Path
    /// Verifies the bundle `file`, and makes it the candidate. An uploaded bundle that is refused is deleted.
    func inspect(_ file: Path) async throws
    /// Downloads the bundle at `update.url` if it has changed, and makes it the candidate if it is newer.
    func checkURL() async throws
    /// Writes the candidate to the other slot. Playback continues.
    func install() async throws
    /// Restarts into the installed update.
    func restart() async throws
    /// Restarts into the previous release, or cancels an update that waits for a restart.
    func rollBack() async throws
    /// Stops a download, or discards the candidate.
    func cancel()
    /// Clears the notice of a failed trial boot.
    func dismissFailure() async throws
}
