import TactusAutomation
import TactusCore
import TactusGraphics
import TactusLocalization
import TactusUI
import TactusUIComponents
import TactusWidgets

/// The full-screen overlay that is shown while an alarm rings or is snoozed. Its buttons need no permission.
package final class AlarmScreen: Stack {
    private let time = Label(alignment: .center).id("alarm.time")
    private let statusLabel = Label(font: .title, color: Theme.accent).id("alarm.status")
    private let snooze = TextButton(tr("Snooze"), icon: .moon).id("alarm.snooze")
    private let stop = TextButton(tr("Stop"), icon: .close, prominence: .secondary).id("alarm.stop")
    private let buttonStack = Stack(.horizontal, alignment: .fill)

    package init(_ alarms: AlarmClock, time text: String) {
        super.init(.vertical, alignment: .fill)
        let isRinging = alarms.ringing != nil
        time.text = text
        statusLabel.text = isRinging ? tr("Alarm") : tr("Snoozed")
        snooze.action = alarms.snooze
        stop.action = alarms.stop
        snooze.isEnabled = isRinging
        let icon = IconView(isRinging ? .bell : .moon, side: 30, color: Theme.accent)
        id("alarm").background(Theme.background).gesture(TapGestureRecognizer()).scene {
            Stack(.vertical) { [Stack(.horizontal, spacing: 8) { [icon, statusLabel] }, time] }.flexible()
            buttonStack.scene { [snooze, stop] }
        }
    }

    package override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.role = .dialog
        accessibility.label = statusLabel.text
    }

    package override func updateProperties() {
        let size = metrics.size
        let isRow = size.width > size.height
        padding = Insets(all: style.inset)
        time.font = Font(size: min(size.width * 0.17, size.height * 0.3), weight: .medium)
        buttonStack.axis = isRow ? .horizontal : .vertical
        buttonStack.spacing = isRow ? style.inset : 0
        // Snooze is the larger button, since it is the one that a sleeper reaches for.
        snooze.flexible(isRow ? 1.4 : 0)
        stop.flexible(isRow ? 1 : 0)
        for button in [snooze, stop] {
            button.font = style.cellFont(24, .semibold)
            button.size(height: max(style.target + style.pixel, min(size.height / 4, 1.8 * style.bar)))
        }
    }
}
