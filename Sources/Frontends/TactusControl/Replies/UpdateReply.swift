import TactusCore

/// The result of `update status`, and of each other `update` request.
package struct UpdateReply: Reply {
    /// One build of the system.
    package struct Release: Codable, Sendable {
        package let version: String
        package let build: String
        /// What is new. Only an update has it.
        package var notes: String?

        package init(version: String, build: String) {
            self.version = version
            self.build = build
        }
    }

    /// Whether the system has slots. The plain package has none.
    package var supported = false
    package var version = CurrentProcess.version
    @Nullable package var build: String?
    @Nullable package var slot: String?
    package var committed = true
    /// `idle`, `checking`, `downloading`, `available`, `installing` or `restart_required`.
    package var state = "idle"
    @Nullable package var percent: Int?
    /// The release that is available, is being installed, or waits for a restart.
    @Nullable package var update: Release?
    /// The release that `update rollback` starts.
    @Nullable package var previous: Release?
    /// The release that did not start, after an automatic rollback.
    @Nullable package var failed: Release?
    /// The reason why the last operation failed.
    @Nullable package var error: String?

    package init() {}
}
