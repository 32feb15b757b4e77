import TactusAutomation
import TactusConfig
import TactusControl
import TactusControlRoutes
import TactusCore
import TactusKiosk
import TactusLocalProvider
import TactusLocalization
import TactusPlayerAPI
import TactusPrivilegedHelper
import TactusUIComponents
import TactusUpdates

/// The feature for updates of the card image. It must start last, since its start commits a slot that is on trial.
final class UpdateFeature: Feature {
    let updater: Updater
    private let kiosk: Kiosk
    private let local: LocalProvider
    private let player: any PlayerControlling
    private let automation: AutomationCoordinator
    private let hud: PlayerHUD
    private var automaticUpdater: AutomaticUpdater?
    private var openingHours: WeeklySchedule?
    private var trialError: UpdateError? { didSet { if trialError != oldValue { statusChanges.emit() } } }

    init(
        _ options: LaunchOptions, slots: SystemSlots?, kiosk: Kiosk, local: LocalProvider,
        player: any PlayerControlling, automation: AutomationCoordinator, hud: PlayerHUD
    ) {
        self.kiosk = kiosk
        self.local = local
        self.player = player
        self.automation = automation
        self.hud = hud
        let stateDirectory = options.sources.stateDirectory
        var environment = Updater.Environment(
            installer: RAUCClient(runtimeDirectory: options.socket.parent, loop: kiosk.loop),
            download: { try await $0.run(loop: kiosk.loop, onProgress: $1) },
            reboot: { try await PrivilegedHelperClient.send(.restart) })
        environment.hasDisplay = { kiosk.display != nil || kiosk.isSwitchedAway }
        updater = Updater(
            slots: slots, versions: StateVersions(stateDirectory: stateDirectory),
            bundleDirectory: (CurrentProcess.environment("CACHE_DIRECTORY") ?? stateDirectory) / "updates",
            environment: environment)
        super.init()
        updater.changes.observe(self) { this in
            let status = this.updater.status
            this.trialError = status.failed == nil ? nil : status.running.map(UpdateError.trialFailed)
        }
    }

    /// Makes the state fit for the running release, before anything opens it, and returns the state of the slots. If a
    /// release that is on trial cannot use the state, this restarts into the old slot and throws.
    static func prepareState(in stateDirectory: Path) throws -> SystemSlots? {
        guard let slots = SystemSlots(of: .local) else { return nil }
        do { try StateVersions(stateDirectory: stateDirectory).prepare(for: slots) } catch {
            _ = try? PrivilegedHelperClient.perform(.restart)
            throw error
        }
        return slots
    }

    override var warnings: [Warning] {
        trialError.map { [Warning(error: $0, audience: .owner, takesPriority: true)] } ?? []
    }

    override func registerRoutes(in routes: ControlRoutes) { routes.addUpdateRoutes(updater: updater) }

    override func start(with settings: Settings) async {
        apply(settings)
        guard updater.status.running != nil else { return }
        await updater.reload()
        await updater.removeStaleBundles()
        tasks.start { [self] in try await confirmStart() }
    }

    override func apply(_ settings: Settings) {
        updater.url = settings.updateURL
        openingHours = settings.clockOpenHours
        guard settings.updateAutomatic, settings.updateURL != nil, updater.status.running != nil else {
            automaticUpdater = nil
            return
        }
        automaticUpdater =
            automaticUpdater
            ?? AutomaticUpdater(updater: updater, clock: kiosk.loop) { [weak self] in self?.isMaintenanceTime == true }
    }

    /// Commits a slot that is on trial, once a frame has been drawn and the catalogue has been migrated. The other
    /// features have loaded their state by now. Neither a sound card nor the network is needed.
    private func confirmStart() async throws {
        let wasOnTrial = !updater.status.isCommitted
        if wasOnTrial { _ = try? await local.query { _ in } }
        while updater.requiresFrame, kiosk.frames.statistics.frames == 0 { try await kiosk.frames.presented.next() }
        try await updater.confirmStart(clock: kiosk.loop)
        guard wasOnTrial, let release = updater.status.running else { return }
        Log.info("committed version \(release.title)")
        hud.show(tr("Version %s is installed", release.version))
    }

    private var isMaintenanceTime: Bool {
        let alarms = automation.alarms
        guard let now = automation.clock.now, player.status.state != .playing, alarms.ringing == nil,
            alarms.snoozing == nil
        else { return false }
        let alarmTimes = alarms.alarms.filter(\.isOn).map(\.time)
        return MaintenanceWindow(openingHours: openingHours, alarmTimes: alarmTimes).contains(now)
    }
}

extension StateVersions {
    fileprivate init(stateDirectory: Path) {
        self.init(stateDirectory: stateDirectory) { StateInspector(stateDirectory: $0).findUnreadableFiles() }
    }
}
