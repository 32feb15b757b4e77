import TactusAutomation
import TactusConfig
import TactusCore
import TactusGraphics
import TactusLocalization
import TactusUI
import TactusUIComponents
import TactusViewModels

/// The notice that replaces the front screen outside the opening hours. On a child's player it is a goodnight picture.
package final class ClosedScreen: View {
    private let placeholder = PlaceholderView()
    private let goodnight = GoodnightView().id("goodnight")
    private let context: ScreenContext
    private let clock: DayClock
    private let settingsButton: View?

    /// - Parameter settingsButton: The button that opens the settings. Nil also omits the "Set the time" button.
    package init(context: ScreenContext, clock: DayClock, schedule: PlaybackSchedule, settingsButton: View?) {
        self.context = context
        self.clock = clock
        self.settingsButton = settingsButton
        super.init()
        placeholder.button.action = { context.routes.emit(.dateTimeSettings) }
        placeholder.button.icon = .clock
        id("closed").scene { [placeholder, goodnight, settingsButton?.aligned(.end, .start)].compactMap { $0 } }
        schedule.changes.observe(self) { $0.setNeedsUpdate() }
        context.changes.observe(self) { $0.setNeedsUpdate() }
    }

    package override func updateProperties() {
        let settings = context.settings
        let isChildsPlayer = settings.uiVisitor && settings.uiVisitorLayout == .wall
        goodnight.isHidden = !isChildsPlayer || clock.now == nil
        settingsButton?.size(width: style.bar, height: style.bar)
        settingsButton?.overrideTheme { [isOnNightSky = !goodnight.isHidden] in if isOnNightSky { $0.colors = .dark } }
        guard let now = clock.now else {
            placeholder.content = PlaceholderView.Content(
                icon: .moon, title: tr("Closed"), text: tr("The time is not known yet"),
                buttonTitle: settingsButton == nil ? "" : tr("Set the time"))
            return
        }
        let text = settings.clockOpenHours?.nextStart(after: now).map { opening in
            // TRANSLATORS: When the device opens again: a weekday, and a time.
            tr("Until %1$s, %2$s", opening.weekday.name, opening.time.formatTime(hourCycle: settings.uiClock))
        }
        goodnight.title.text = tr("Good night")
        goodnight.message.text = text ?? ""
        placeholder.content =
            isChildsPlayer ? nil : PlaceholderView.Content(icon: .moon, title: tr("Closed"), text: text ?? "")
    }
}
