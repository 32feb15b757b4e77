import TactusConfig
import TactusCore
import TactusLocalization
import TactusPlayerUI
import TactusSettingsForms
import TactusSettingsUI
import TactusUI
import TactusUIComponents
import TactusViewModels
import TactusVisitorUI
import TactusWidgets

/// The root view controller. It switches the window between the front screen, the page stack and the idle screen.
///
/// Only the current screen is in the window. The others run no timers and observe nothing.
@MainActor package final class RootController {
    private enum State {
        /// The now-playing screen is shown, or the visitor screen that replaces it.
        case front
        case pages
        /// The clock, the meters or the attract screen is shown.
        case idle(View)
    }

    /// The inactivity timeout after which the settings close in visitor mode.
    private static let ownerTimeout = Duration.seconds(60)
    /// The long press near the top right corner that opens the PIN page even if the settings button is hidden.
    private static let cornerPress = (duration: Duration.seconds(5), millimetres: 20.0)

    package let context: ScreenContext
    let dependencies: SettingsDependencies
    /// Emitted when `keepsDisplayOn` or `hasOwnerPages` may have changed.
    let displayRequirementChanges = Signal<Void>()

    private let window: Window
    private let systemLanguage: Language
    private let root = View()
    private let nowPlaying: NowPlayingScreen
    private let overlays: ModalOverlays
    private let visitorTimer: TimeoutController
    private let ownerTimer: TimeoutController
    private var state = State.front {
        didSet {
            applyLanguage()
            updateRootView()
        }
    }
    private var configuration: RootConfiguration
    private lazy var frontScreen = makeFrontScreen()
    /// The page stack, which is created when it is first shown.
    private var navigator: Navigator?
    private var backSwipe: BackSwipe?
    /// The step at which an unfinished setup guide reopens after each `reset`.
    private var guideStep: SetupGuide.Step?

    /// - Parameter systemLanguage: The language for `ui.language = auto`.
    package init(
        context: ScreenContext, window: Window, dependencies: SettingsDependencies, systemLanguage: Language = .en
    ) {
        self.context = context
        self.window = window
        self.dependencies = dependencies
        self.systemLanguage = systemLanguage
        let schedule = dependencies.automation.schedule
        Language.current = context.settings.uiLanguage ?? systemLanguage
        context.options.isTimeUnknown = schedule.isAwaitingTime
        configuration = RootConfiguration(context: context, isClosed: schedule.isClosed)
        nowPlaying = NowPlayingScreen(context: context)
        overlays = ModalOverlays(over: root, window: window, context: context, dependencies: dependencies)
        visitorTimer = TimeoutController(timeout: Self.ownerTimeout, scheduler: window.scheduler)
        ownerTimer = TimeoutController(timeout: Self.ownerTimeout, scheduler: window.scheduler)

        // The largest text size depends on the panel, so the theme is set again when the metrics change.
        window.root = root.bind { [weak self] _ in self?.updateTheme() }
        setUpTimers()
        setUpGestures()
        context.routes.observe(self) { this, route in this.open(route) }
        context.changes.observe(self) { $0.updateConfiguration() }
        context.settingRequests.observe(self) { this, setting in
            this.context.perform { try await this.dependencies.settings.set(setting.row, to: setting.value) }
        }
        schedule.changes.observe(self) { $0.handleScheduleChange() }
        schedule.limitWarnings.observe(self) { this, remainingTime in this.showLimitWarning(remainingTime) }
        configureWindow()
        updateRootView()
        overlays.reload()
    }

    /// The state that the screens display. `isTimeUnknown` always follows the schedule.
    package var options: ScreenOptions {
        get { context.options }
        set {
            // Sets `Language.current` first, because observers of `context.changes` localize text.
            Language.current = newValue.settings.uiLanguage ?? systemLanguage
            var options = newValue
            options.isTimeUnknown = dependencies.automation.schedule.isAwaitingTime
            context.options = options
        }
    }

    /// Whether the idle screen is shown. Leaving it returns to the front screen.
    package var isIdle: Bool {
        get { if case .idle = state { true } else { false } }
        set { if newValue != isIdle { reset(toIdle: newValue) } }
    }

    /// Whether the display is off, so that animations can stop.
    package var isBlank: Bool {
        get { nowPlaying.isBlank }
        set { nowPlaying.isBlank = newValue }
    }

    /// Emitted the first time that the scrubber is used.
    package var hintDismissals: Signal<Void> { nowPlaying.hintDismissals }

    /// Whether an exhibit is playing or an alarm is ringing, so that the display must neither dim nor sleep.
    package var keepsDisplayOn: Bool { exhibitScreen?.isInUse == true || dependencies.automation.alarms.ringing != nil }

    /// Whether the settings or the setup guide are open.
    var hasOwnerPages: Bool { visibleNavigator?.hasOwnerPages == true }

    /// Restarts the inactivity timers after a key press or an RFID tag.
    /// - Parameter operatesScreen: Whether the input moves the focus. Only such input restarts `ownerTimer`.
    func recordActivity(operatesScreen: Bool = false) {
        if !visitorTimer.isPaused { visitorTimer.resume() }
        if operatesScreen, !ownerTimer.isPaused { ownerTimer.resume() }
    }

    /// Handles the Back key: cancels the frontmost modal panel, or else closes the top page.
    package func goBack() {
        if let panel = ModalPanel.frontmost(in: window) { return panel.cancel() }
        visibleNavigator?.goBack()
    }

    /// Opens the setup guide. In visitor mode it stays hidden, since it changes settings.
    package func showGuide(at step: SetupGuide.Step) {
        guideStep = step
        reset(toIdle: isIdle)
    }

    /// Asks whether to keep a display panel that was configured before this boot. The caller enforces `timeout`.
    package func confirmPanel(timeout: Duration, answer: @escaping (_ keeps: Bool) -> Void) {
        overlays.confirmPanel(timeout: timeout, answer: answer)
    }

    // MARK: State

    private var visibleNavigator: Navigator? { if case .pages = state { navigator } else { nil } }
    private var exhibitScreen: ExhibitScreen? { frontScreen as? ExhibitScreen }

    private func updateRootView() {
        switch state {
        case .front:
            let showsBadge = configuration.isTimeUnknown && (frontScreen is CoverWallScreen || exhibitScreen != nil)
            root.scene {
                frontScreen
                if showsBadge { UnknownTimeBadge() }
            }
        case .pages: root.scene { getNavigator() }
        case .idle(let screen): root.scene { screen }
        }
    }

    /// Closes all pages and popovers, and shows the idle screen, or else the front screen or the unfinished guide.
    private func reset(toIdle isIdle: Bool) {
        // Cancels any back swipe first, because cancelling it after the reset would restore its pages.
        window.cancelAllTouches()
        window.endTransitions()
        Popover.removeAll(from: window)
        nowPlaying.closeSheet()
        (frontScreen as? CoverWallScreen)?.reset()
        exhibitScreen?.reset()
        state = isIdle ? .idle(makeIdleScreen()) : .front
        navigator?.reset()
        guard let guideStep, !isIdle, context.allows(.changeSettings) else { return }
        state = .pages
        let guide = SetupGuide(at: guideStep, dependencies: dependencies, in: getNavigator())
        guide.stepChanges.observe(self) { this, step in this.guideStep = step }
        getNavigator().start(guide)
    }

    private func handleScheduleChange() {
        context.options.isTimeUnknown = dependencies.automation.schedule.isAwaitingTime
        updateConfiguration()
        displayRequirementChanges.emit()
    }

    private func updateConfiguration() {
        let old = configuration
        Language.current = context.settings.uiLanguage ?? systemLanguage
        configuration = RootConfiguration(context: context, isClosed: dependencies.automation.schedule.isClosed)
        configureWindow()
        let isSameMode = configuration.isVisitorMode == old.isVisitorMode
        if !isSameMode || configuration.visitorTimeout != old.visitorTimeout { restartTimers() }
        if configuration.front != old.front {
            // The new screen starts in the configured language, not in that of a visitor to the old one.
            Language.current = configuration.front.language
            frontScreen = makeFrontScreen()
            applyLanguage()
        }
        if configuration.front.language != old.front.language {
            Popover.removeAll(from: window)
            navigator?.reloadForLanguageChange()
            overlays.reload()
        }
        let invalidatesPages = configuration.invalidatesPages(of: old)
        if hasOwnerPages, isSameMode {
            // The settings pages stay open, so that the owner need not enter the PIN again after each change.
            if invalidatesPages { navigator?.removePagesBelowSettings() }
        } else if invalidatesPages || isIdle && configuration.invalidatesIdleScreen(of: old) {
            reset(toIdle: isIdle)
        } else if case .front = state, configuration != old {
            updateRootView()
        }
    }

    /// Selects the language of the exhibit's visitor while the exhibit is shown, and otherwise the configured one.
    private func applyLanguage() {
        let visitorLanguage = if case .front = state { exhibitScreen?.language } else { Language?.none }
        Language.current = visitorLanguage ?? configuration.front.language
        window.setLanguage(Language.current)
    }

    private func configureWindow() {
        applyLanguage()
        updateTheme()
        window.targetRule = NowPlayingScreen.makeTargetRule(context: context)
    }

    private func updateTheme() { window.theme = Theme(context.settings, metrics: window.metrics) }

    // MARK: Navigation

    private func open(_ route: Route) {
        switch route {
        case .page(let makePage): showPages { $0.push(makePage($0)) }
        case .library: showPages { $0.showLibrary() }
        case .item(let item): showPages { $0.open(item) }
        case .queue: showPages { $0.toggleQueue() }
        case .addStation: if context.allows(.editPlaylists) { showPages { $0.showAddStation() } }
        case .settings: showSettings()
        case .dateTimeSettings: showSettings(opensDateTime: true)
        case .addMusic: showForm(SettingsMenu(dependencies).makeAddMusicForm())
        case .addPodcast: SettingsMenu(dependencies).makePodcastsForm().map { showForm($0) }
        case .assignTag(let item): showForm(SettingsMenu(dependencies).makeTagForm(for: item))
        }
    }

    private func showForm(_ form: any Form) {
        if context.allows(form.content.permission) { showPages { $0.push(FormPage(form, in: $0)) } }
    }

    private func showSettings(opensDateTime: Bool = false) {
        guard !hasOwnerPages, navigator?.isAskingForPIN != true,
            context.allows(.changeSettings) || context.session.policy.pin != nil
        else { return }
        showPages { [dependencies] in $0.showSettings(dependencies, opensDateTime: opensDateTime) }
    }

    /// Shows the navigator if it is hidden, and calls `navigate` with it.
    private func showPages(_ navigate: @escaping @MainActor (Navigator) -> Void) {
        if let visibleNavigator { return navigate(visibleNavigator) }
        root.transition(.forward) { [self] in
            state = .pages
            navigate(getNavigator())
        }
    }

    private func getNavigator() -> Navigator {
        if let navigator { return navigator }
        let navigator = Navigator(context: context)
        navigator.visibilityRequests.observe(self) { this, isVisible in this.state = isVisible ? .pages : .front }
        navigator.miniCoverDepartures.observe(nowPlaying) { screen, frame in screen.animateCover(from: frame) }
        self.navigator = navigator
        return navigator
    }

    // MARK: Screens

    private func makeFrontScreen() -> View {
        let front = configuration.front
        let automation = dependencies.automation
        let button = front.showsSettingsButton ? GlyphButton(.settings, color: Theme.dimText).id("settings") : nil
        button?.accessibilityLabel(tr("Settings")).action = { [context] in context.routes.emit(.settings) }
        switch front.layout {
        case .nowPlaying: return nowPlaying
        case .wall(let query):
            return CoverWallScreen(
                query, context: context, branding: front.branding, schedule: automation.schedule, settingsButton: button
            )
        case .closed:
            return ClosedScreen(
                context: context, clock: automation.clock, schedule: automation.schedule, settingsButton: button)
        case .exhibit(let directory):
            let screen = ExhibitScreen(
                directory, context: context, branding: front.branding, playCounts: automation.playCounts,
                settingsButton: button)
            screen.stopRequests.observe(self) { $0.dependencies.session.queue.send(.stop) }
            screen.languageChanges.observe(self) { $0.applyLanguage() }
            screen.useChanges.observe(self) { this in
                this.recordActivity()
                this.displayRequirementChanges.emit()
            }
            return screen
        }
    }

    private func makeIdleScreen() -> View {
        if configuration.idleStyle == .attract {
            return AttractScreen(
                configuration.front.branding, exhibit: exhibitScreen?.exhibit, thumbnails: context.thumbnails)
        }
        let clock = ClockScreen(
            player: context.player, hourCycle: configuration.hourCycle, clock: dependencies.automation.clock,
            alarms: dependencies.automation.alarms)
        // The clock stays on all night, so it is dark in every theme.
        clock.keepingDarkColors().background(Theme.windowBackground)
        return MeterStyle(rawValue: configuration.idleStyle.rawValue).map {
            MeterScreen($0, context: context, clock: clock)
        } ?? clock
    }

    private func showLimitWarning(_ remainingTime: Duration) {
        let minutes = String(max(1, Int(rounding: remainingTime.seconds / 60)))
        context.hud.show(tr("%s left", tr("%s min", minutes)), detail: tr("Then that is all for today."), icon: .clock)
    }

    // MARK: Input

    private func setUpTimers() {
        // The timeout is ignored while `isIdle`, so that the idle screen stays as it is.
        visitorTimer.handler = { [unowned self] in if !hasOwnerPages, !isIdle { reset(toIdle: false) } }
        ownerTimer.handler = { [unowned self] in if hasOwnerPages { reset(toIdle: false) } }
        // Popovers are siblings of `root`, so the timers observe its superview.
        for timer in [visitorTimer, ownerTimer] { timer.observe([root.superview ?? root]) }
        restartTimers()
    }

    private func restartTimers() {
        if let timeout = configuration.visitorTimeout { visitorTimer.timeout = timeout }
        configuration.visitorTimeout == nil ? visitorTimer.pause() : visitorTimer.resume()
        configuration.isVisitorMode ? ownerTimer.resume() : ownerTimer.pause()
    }

    private func setUpGestures() {
        backSwipe = BackSwipe(on: root) { [weak self] in self?.navigator?.goBack() }
        backSwipe?.isPossible = { [weak self] in self?.navigator?.canSwipeBack == true }
        let press = LongPressGestureRecognizer(duration: Self.cornerPress.duration) { [weak self] _ in
            self?.showSettings()
        }
        press.accepts = { [weak self] touch in
            guard let self, configuration.isVisitorMode else { return false }
            let cornerSide = window.metrics.points(millimetres: Self.cornerPress.millimetres)
            return touch.start.x >= root.bounds.maxX - cornerSide && touch.start.y <= cornerSide
        }
        root.gesture(press)
    }
}
