import TactusConfig
import TactusControl
import TactusCore

/// A unit of the running application, with its own settings, routes, status and lifecycle.
///
/// A subclass takes its dependencies in its initialiser, overrides the members that it needs, and is added to the list
/// in `Components.makeFeatures`. The initialiser runs before the first frame, so it must not block or start a thread.
@MainActor
class Feature {
    /// Emit this when `warnings`, `errors` or the fields of `update(_:)` change.
    let statusChanges = Signal<Void>()
    let tasks = TaskScope()

    /// The persistent faults that need the owner's attention. Each is logged once and may be shown on the screen.
    var warnings: [Warning] { [] }
    /// The errors that only `tactus status` reports.
    var errors: [TactusError] { [] }

    func registerRoutes(in routes: ControlRoutes) {}

    /// Fills in the feature's own fields of `status`.
    func update(_ status: inout StatusReply) {}

    /// Starts the feature after the first frame. Later features, and the control socket, wait until it returns.
    func start(with settings: Settings) async { apply(settings) }

    /// Applies `settings`, after any setting has changed. A feature that is off must hold no thread, timer or buffer.
    func apply(_ settings: Settings) {}

    /// Stops the feature at shutdown, in the reverse order of starting.
    func stop() {}

    /// Blocks until unsaved state is written, or `timeout` passes. Called before a restore and after `stop()`.
    func flush(timeout: Duration) {}
}

/// A persistent fault that a `Feature` reports, and who may see it on the screen.
struct Warning {
    /// The users who may read the error on the screen.
    enum Audience {
        case everyone
        /// Visitors see a generic text, since the error may name a playlist, a path or a setting's value.
        case owner
        /// The error is only logged and reported in the status.
        case nobody
    }

    let error: any UserFacingError
    let audience: Audience
    /// Whether it comes before the warnings of features that start earlier.
    var takesPriority = false

    /// Returns a warning for each element of `errors` that is not `nil`.
    static func list(_ errors: [(any UserFacingError)?], for audience: Audience = .owner) -> [Warning] {
        errors.compactMap { error in error.map { Warning(error: $0, audience: audience) } }
    }
}
