import TactusControl
import TactusCore
import TactusUpdates

extension ControlRoutes {
    /// Adds the `update` routes. Each streams the status whenever it changes, and ends with the final status.
    package func addUpdateRoutes(updater: Updater) {
        func register(_ name: String, _ operation: @escaping Handler<Void>) {
            self.register("update " + name) { request -> UpdateReply in
                let subscription = updater.changes.observe { _ in request.stream(UpdateReply(updater.status)) }
                defer { withExtendedLifetime(subscription) {} }
                try await operation(request)
                return UpdateReply(updater.status)
            }
        }
        self.register("update status") { _ -> UpdateReply in
            await updater.reload()
            return UpdateReply(updater.status)
        }
        register("install") { request in
            if let file = request.arguments.first { try await updater.inspect(file) }
            try await updater.install()
        }
        register("check") { _ in try await updater.checkURL() }
        register("restart") { _ in try await updater.restart() }
        register("rollback") { _ in try await updater.rollBack() }
        register("dismiss") { _ in try await updater.dismissFailure() }
    }
}

extension UpdateReply {
    fileprivate init(_ status: UpdateStatus) {
        self.init()
        guard let running = status.running else { return }
        supported = true
        version = running.version
        build = running.build
        slot = status.slot
        committed = status.isCommitted
        state = status.phase.rawValue
        percent = status.percent
        update = status.candidate.map { Release($0.release) }
        update?.notes = status.candidate?.notes
        previous = status.previous.map(Release.init)
        failed = status.failed.map(Release.init)
        error = status.error?.description
    }
}

extension UpdateReply.Release {
    fileprivate init(_ release: SystemRelease) { self.init(version: release.version, build: release.build) }
}
