import TactusAccess
import TactusConfig
import TactusCore
import TactusLocalization
import TactusMedia
import TactusPlayerUI
import TactusRootUI
import TactusServices
import TactusUI
import TactusUIComponents
import TactusViewModels

/// A headless window on a manual clock, with the real service layer over a fake player and library.
/// Previews, benchmarks and tests drive it with simulated touches.
@MainActor
package final class ScreenFixture {
    package let clock: ManualClock
    package let window: Window
    package let player = PreviewPlayer()
    package let library: PreviewLibrary
    package let covers: any CoverProviding
    /// The rows that features add to the settings of `showScreens(adjust:)`.
    package let formRegistry = FormRegistry()
    package private(set) lazy var rootParts = PreviewRootParts(fixture: self)
    package private(set) lazy var policies = AccessPolicyStore(settings: Settings(), library: library)
    package private(set) lazy var services =
        customServices
        ?? MediaServices(
            player: player, library: library, policies: policies, preserver: rootParts.automation.queueStash)
    package private(set) lazy var hud = PlayerHUD(window: window, player: services.session(for: .visitor).queue)
    /// The context of the screen from `showNowPlaying(hint:)`. A root controller creates its own.
    package private(set) lazy var context = ScreenContext(
        session: services.session(for: .visitor), covers: covers, window: window, hud: hud)
    /// The root controller that `showScreens(adjust:)` created.
    package internal(set) var screens: RootController?

    /// The settings that `showScreens(adjust:)` starts from.
    private(set) var initialSettings = Settings()

    private let customServices: MediaServices?
    private lazy var focus = FocusNavigator(in: window)

    /// - Parameters:
    ///   - minimumTarget: The touch target in millimetres. With 20, `showScreens(adjust:)` enables visitor mode.
    ///   - providers: Providers to add to `library`.
    ///   - services: A service layer that replaces the one over `player` and `library`.
    package init(
        panel: Panel, minimumTarget: Double = 10, covers: (any CoverProviding)? = nil,
        providers: [any MediaProvider] = [], services: MediaServices? = nil, clock: ManualClock = ManualClock()
    ) {
        self.clock = clock
        self.covers = covers ?? PreviewCovers()
        customServices = services
        library = PreviewLibrary(scheduler: clock, otherProviders: providers)
        window = Window(panel: panel, scheduler: clock)
        window.minimumTarget = minimumTarget
        window.setLanguage(.current)
    }

    /// The provider of the fake music in `library`.
    package var provider: PreviewProvider { library.provider }

    /// Sets the theme and the text size of the window, and of a root controller that is created later.
    package func setAppearance(theme: ThemeName, textSize: TextSize) {
        initialSettings.uiTheme = theme
        initialSettings.uiTextSize = textSize
        window.theme = Theme(initialSettings, metrics: window.metrics)
    }

    /// Makes `screen` the window's root, and waits for its covers.
    package func show(_ screen: View) async {
        window.root = screen
        await advance(0)
    }

    /// Shows the now-playing screen without a root controller.
    @discardableResult
    package func showNowPlaying(hint: Bool = false) async -> NowPlayingScreen {
        context.options.settings.uiHint = hint
        let screen = NowPlayingScreen(context: context)
        await show(screen)
        return screen
    }

    /// Lays out the window, and then advances the clock by `seconds` while tasks run.
    package func advance(_ seconds: Double) async {
        window.settle()
        await clock.run(for: Duration(clampingSeconds: seconds))
    }

    /// Repeats layout and pending tasks until `library.requestCount` stops changing.
    package func waitForLists() async {
        var previousCount: Int
        repeat {
            previousCount = library.requestCount
            await advance(0)
            repeat { window.settle() } while window.renderQueue.finish()
            await runPendingTasks()
        } while library.requestCount != previousCount
    }

    package subscript(id: String) -> ViewDescription? { window.describeViews().first { $0.id == id } }

    /// Returns the pixel at the fraction `across` of the width of the view `id`, and at half its height.
    package func point(in id: String, across: Double = 0.5) -> Point {
        let frame = self[id].map { Rect($0.frame) } ?? .zero
        return Point(x: frame.x + frame.width * across, y: frame.center.y)
    }

    /// Sends one touch event. Tasks that it starts run at the next `await`.
    package func touch(_ phase: TouchEvent.Phase, at position: Point, finger: Int = 0) {
        window.handle(TouchEvent(phase, finger: finger, at: position))
    }

    /// Taps the centre of the view `id`, bypassing the double-tap guard.
    package func tap(_ id: String) async {
        window.expectDeliberateTap()
        await tap(at: point(in: id))
    }

    package func tap(at position: Point) async {
        touch(.down, at: position)
        touch(.up, at: position)
        await runPendingTasks()
    }

    /// Sends a key or knob input, as `ui.focus = knob` does.
    package func press(_ input: FocusNavigator.Input) async {
        if !focus.handle(input) { screens?.goBack() }
        await waitForLists()
    }
}
