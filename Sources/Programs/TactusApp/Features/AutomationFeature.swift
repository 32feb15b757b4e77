import TactusAccess
import TactusAutomation
import TactusConfig
import TactusControl
import TactusControlRoutes
import TactusMedia
import TactusUserData

/// The feature for alarms, schedules and access policies. `MusicSourcesFeature` starts autoplay after adding roots.
final class AutomationFeature: Feature {
    private let automation: AutomationCoordinator
    private let policies: AccessPolicyStore
    private let library: any LibraryBrowsing
    private let documents: DocumentCache
    private let renames: RenamePropagator

    init(
        automation: AutomationCoordinator, policies: AccessPolicyStore, library: any LibraryBrowsing,
        documents: DocumentCache, renames: RenamePropagator
    ) {
        self.automation = automation
        self.policies = policies
        self.library = library
        self.documents = documents
        self.renames = renames
        super.init()
        automation.autoplay.changes.observe(self) { $0.policies.setAutoplayPaths($0.automation.autoplay.paths) }
        automation.schedule.changes.observe(statusChanges) { $0.emit() }
        policies.changes.observe(statusChanges) { $0.emit() }
    }

    override func registerRoutes(in routes: ControlRoutes) {
        routes.addAutomationRoutes(automation: automation, library: library)
    }

    override func update(_ status: inout StatusReply) { status.unattended = UnattendedReply(automation) }

    override func start(with settings: Settings) async {}

    override func apply(_ settings: Settings) {
        policies.apply(settings)
        automation.apply(settings)
    }

    override func stop() { automation.shutDown() }

    override func flush(timeout: Duration) { documents.flush(timeout: timeout) }
}
