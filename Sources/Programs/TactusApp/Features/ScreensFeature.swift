import TactusConfig
import TactusControl
import TactusCore
import TactusDiagnostics
import TactusKiosk
import TactusMedia
import TactusRootUI
import TactusSettingsForms
import TactusUIComponents

/// The feature for the touch interface and the hardware keys. Its initialiser builds the views of the first frame.
final class ScreensFeature: Feature {
    let panel: FrontPanel
    private let root: RootController
    private let context: ScreenContext
    private let store: SettingsStore
    private let status: StatusCenter
    private let guide: GuideFeature
    private let library: any LibraryBrowsing
    private var hasQueue: Bool { didSet { if hasQueue != oldValue { updateOptions() } } }

    init(
        kiosk: Kiosk, store: SettingsStore, status: StatusCenter, guide: GuideFeature, hardware: HardwareController,
        library: any LibraryBrowsing, context: ScreenContext, dependencies: SettingsDependencies
    ) {
        self.context = context
        self.store = store
        self.status = status
        self.guide = guide
        self.library = library
        root = RootController(
            context: context, window: kiosk.window, dependencies: dependencies, systemLanguage: .system)
        panel = FrontPanel(kiosk: kiosk, root: root)
        hasQueue = context.session.queue.status.queueLength > 0
        super.init()
        root.hintDismissals.observe(self) { this in
            this.tasks.start { try await store.set(Settings.keys.uiHint.row, to: "off") }
        }
        status.warningChanges.observe(self) { $0.updateOptions() }
        library.statusChanges.observe(self) { $0.updateOptions() }
        context.session.queue.statusChanges.observe(self) { this, status in this.hasQueue = status.queueLength > 0 }
        updateOptions()
        if let step = guide.progress.step { root.showGuide(at: step) }
        hardware.resumePanelTrial(requestConfirmation: root.confirmPanel)
    }

    override func registerRoutes(in routes: ControlRoutes) {
        routes.register("guide") { [self] _ in try showGuide() }
        routes.register("hud") { [context] request in
            context.hud.show(String(request.texts.joined(separator: " ").prefix(500)).printable)
        }
    }

    override func start(with settings: Settings) async {}

    override func apply(_ settings: Settings) {
        panel.kioskOptions = .init(settings: settings, stateDirectory: store.sources.stateDirectory)
        updateOptions()
    }

    private func showGuide() throws {
        guard !store.settings.uiVisitor else {
            throw TactusError("the guide is not for visitors", advice: "First run: tactus config set ui.visitor off")
        }
        guide.saveGuideStep(.language)
        root.showGuide(at: .language)
    }

    private func updateOptions() {
        // The settings are applied first, since they select the language of the warning.
        root.options.settings = store.settings
        var options = root.options
        options.warning = status.makeHeadline(isVisitorMode: store.settings.uiVisitor)
        options.emptyTitle = emptyText == nil ? ScreenOptions().emptyTitle : translatable("Nothing playing")
        options.emptyText = emptyText ?? ScreenOptions().emptyText
        root.options = options
    }

    /// The hint to show while no track is loaded, or `nil` for the default one about an empty library.
    private var emptyText: Message? {
        if hasQueue { return translatable("Press play to hear the queue.") }
        guard context.session.allows(.browse) else { return Message(verbatim: "") }
        return library.status.tracks > 0 ? translatable("Choose something from the library.") : nil
    }
}
