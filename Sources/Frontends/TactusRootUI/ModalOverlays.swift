import TactusAutomation
import TactusSettingsForms
import TactusSettingsUI
import TactusUI
import TactusUIComponents
import TactusViewModels
import TactusVisitorUI
import TactusWidgets

/// The presenter of the two overlays that block every screen: the alarm, and the confirmation of a new panel.
@MainActor final class ModalOverlays {
    private let root: View
    private let window: Window
    private let context: ScreenContext
    private let alarms: AlarmClock
    private let settings: any SettingsControlling
    private var alarmScreen: AlarmScreen? { didSet { replace(oldValue, with: alarmScreen) } }
    private var panelSheet: Sheet? { didSet { replace(oldValue, with: panelSheet) } }
    private var panelQuestion: (timeout: Duration, answer: (Bool) -> Void)?

    /// - Parameter root: The view that ignores touches while an overlay is shown.
    init(over root: View, window: Window, context: ScreenContext, dependencies: SettingsDependencies) {
        self.root = root
        self.window = window
        self.context = context
        alarms = dependencies.automation.alarms
        settings = dependencies.settings
        alarms.changes.observe(self) { $0.updateAlarm() }
    }

    func confirmPanel(timeout: Duration, answer: @escaping (_ keeps: Bool) -> Void) {
        let sheet = Sheet.makeKeepConfirmation(timeout: timeout, answer: answer)
        // A new panel's touch input may be miscalibrated, so a tap outside the sheet must not dismiss it.
        sheet.requiresAnswer = true
        sheet.gesture(settings.makeCalibrationGesture(context: context))
        sheet.dismissals.observe(self) { this in
            this.panelQuestion = nil
            this.panelSheet = nil
        }
        panelQuestion = (timeout, answer)
        panelSheet = sheet
    }

    /// Recreates the alarm screen and the panel confirmation, if they are active, in the current language.
    func reload() {
        if let panelQuestion { confirmPanel(timeout: panelQuestion.timeout, answer: panelQuestion.answer) }
        updateAlarm()
    }

    private func updateAlarm() {
        guard let time = (alarms.ringing ?? alarms.snoozing)?.time else {
            if alarmScreen != nil { alarmScreen = nil }
            return
        }
        Popover.removeAll(from: window)
        window.guardAgainstDoubleTap()
        alarmScreen = AlarmScreen(alarms, time: time.formatTime(hourCycle: context.settings.uiClock))
    }

    private func replace(_ oldOverlay: View?, with newOverlay: View?) {
        oldOverlay?.removeFromSuperview()
        if let newOverlay { window.addOverlay(newOverlay) }
        root.isInteractive = alarmScreen == nil && panelSheet == nil
    }
}
