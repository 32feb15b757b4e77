import TactusAccess
import TactusAutomation
import TactusConfig
import TactusCore
import TactusRootUI
import TactusSettingsForms
import TactusUIComponents
import TactusUserData
import TactusViewModels

/// The dependencies that a `ScreenFixture` gives its root controller: fake settings and system, and real automation.
@MainActor package final class PreviewRootParts {
    let settings = PreviewSettings()
    let system: PreviewSystem
    let documents = DocumentCache(store: nil)
    /// The automation, whose clock starts at 6:59:30 on a Monday.
    let automation: AutomationCoordinator

    init(fixture: ScreenFixture) {
        let clock = fixture.clock
        let startTime: Double = 4 * 86400 + 7 * 3600 - 30
        let dayClock = DayClock(scheduler: clock)
        dayClock.wallTime = { startTime + clock.now.seconds }
        dayClock.isTrusted = { true }
        dayClock.localTime = { LocalTime(minutes: Int(rounding: ($0 / 60).rounded(.down))) }
        dayClock.uptime = { clock.now.seconds }
        system = PreviewSystem(scheduler: clock)
        automation = AutomationCoordinator(
            settings: settings.settings, player: fixture.player, library: fixture.library, documents: documents,
            clocks: AutomationClocks(screen: clock, real: clock, day: dayClock))
    }
}

extension ScreenFixture {
    package var settings: PreviewSettings { rootParts.settings }
    package var system: PreviewSystem { rootParts.system }
    package var automation: AutomationCoordinator { rootParts.automation }

    /// Creates and shows a `RootController`. Changes to its `options.settings` also update `policies`.
    @discardableResult
    package func showScreens(adjust: (inout ScreenOptions) -> Void = { _ in }) async -> RootController {
        var options = ScreenOptions()
        options.settings = initialSettings
        options.settings.uiHint = false
        options.settings.uiVisitor = window.minimumTarget >= 20
        adjust(&options)
        policies.apply(options.settings)
        let visitor = services.session(for: .visitor)
        let context = ScreenContext(session: visitor, covers: covers, window: window, hud: hud, options: options)
        context.changes.observe(context) { [policies] in policies.apply($0.settings) }
        let dependencies = makeSettingsDependencies(rfidSettings: options.settings, registry: formRegistry)
        let root = RootController(
            context: context, window: window, dependencies: dependencies, systemLanguage: .current)
        screens = root
        await advance(0)
        return root
    }

    package func makeSettingsDependencies(rfidSettings: Settings = Settings(), registry: FormRegistry = FormRegistry())
        -> SettingsDependencies
    {
        let documents = rootParts.documents
        let visitorQueue = services.session(for: .visitor).queue
        return SettingsDependencies(
            settings: settings, session: services.session(for: .owner), automation: automation,
            rfid: RFIDController(settings: rfidSettings, player: visitorQueue, library: library, documents: documents),
            pairedClients: PairedClientStore(documents: documents, scheduler: clock),
            pinLockout: PINLockout(documents: documents, scheduler: clock), system: system.controls, scheduler: clock,
            registry: registry)
    }

    /// Marks the clock as untrusted at 12:00 on 15 January 2027, and sets a daily limit, which requires the time.
    package func makeTimeUnknown() {
        automation.clock.isTrusted = { false }
        automation.clock.wallTime = { [clock] in 1_800_014_400 + clock.now.seconds }
        settings.settings.clockDailyLimit = .seconds(3600)
        automation.apply(settings.settings)
    }
}
