import Glibc
import TactusAutomation
import TactusConfig
import TactusCore
import TactusGraphics
import TactusLocalization
import TactusPlayerAPI
import TactusUI
import TactusUIComponents
import TactusViewModels

/// The idle screen that shows the time, the date, the next alarm and the playing track. It updates once a minute.
package final class ClockScreen: View {
    /// The radius in points of the circle along which the text moves each hour, to prevent burn-in.
    private static let driftRadius = 10.0

    /// The margin that puts am or pm on the baseline of the digits, as a fraction of their font size.
    private static let periodBaselineOffset = 0.16

    private let player: any PlayerControlling
    private let hourCycle: HourCycle?
    private let clock: DayClock
    private let alarms: AlarmClock
    private let time = Label(color: Theme.secondaryText).id("clock.time")
    private let period = Label(color: Theme.tertiaryText).id("clock.period").aligned(nil, .end)
    private let date = Label(color: Theme.tertiaryText, lineLimit: 2, alignment: .center).id("clock.date")
    private let alarmIcon = IconView(.bell, color: Theme.accent)
    private let alarmLabel = Label(color: Theme.accent).id("clock.alarm")
    private let trackLabel = Label(color: Theme.dimText, alignment: .center).id("clock.track")
    private let timeRow = Stack(.horizontal)
    private let alarmRow = Stack(.horizontal, spacing: 6)
    private let column = Stack(.vertical).padding(Insets(horizontal: driftRadius + 4, vertical: 0))
    private let nextMinute = Countdown()
    private var subscriptions: [Subscription] = []

    package init(player: any PlayerControlling, hourCycle: HourCycle?, clock: DayClock, alarms: AlarmClock) {
        self.player = player
        self.hourCycle = hourCycle
        self.clock = clock
        self.alarms = alarms
        super.init()
        alarmRow.scene { [alarmIcon, alarmLabel] }
        alarmLabel.accessibility { $0.label = $0.label.map { tr("Next alarm: %s", $0) } }
        // The screen stays dark in the light theme, since it is lit all night.
        id("clock").keepingDarkColors().background(Theme.windowBackground).addSubview(
            column.scene { [timeRow, date, alarmRow, trackLabel] })
    }

    package override func windowDidChange() {
        subscriptions = []
        guard window != nil else { return nextMinute.cancel() }
        subscriptions = [
            player.statusChanges.observe { [unowned self] in show($0) },
            clock.manualChanges.observe { [unowned self] in setNeedsUpdate() },
            alarms.changes.observe { [unowned self] in setNeedsUpdate() },
        ]
        show(player.status)
    }

    package override func updateProperties() {
        let now = clock.time
        var seconds = time_t(rounding: now.rounded(.down))
        var local = tm()
        tzset()
        localtime_r(&seconds, &local)
        showTime(local)
        date.text = clock.now == nil ? tr("The time is not known yet") : local.formattedDate
        showNextAlarm()
        updateFonts()
        let angle = Double(local.tm_min) * .pi / 30
        column.offset = Point(x: Self.driftRadius * sin(angle), y: -Self.driftRadius * cos(angle))
        guard let window else { return }
        let delay = Duration(clampingSeconds: 60 - now.truncatingRemainder(dividingBy: 60))
        nextMinute.start(delay, on: window.scheduler) { [weak self] in self?.setNeedsUpdate() }
    }

    /// Shows the digits, and on a 12-hour clock the period, on the side where the language writes it.
    private func showTime(_ local: tm) {
        let fullText = TimeOfDay(hour: Int(local.tm_hour), minute: Int(local.tm_min)).formatTime(hourCycle: hourCycle)
        time.text = local.formatTime(hourCycle: hourCycle)
        period.text = fullText.replacing(time.text, with: "").filter { $0.isLetter || $0.isPunctuation }
        period.isHidden = period.text.isEmpty
        timeRow.scene { fullText.first?.isLetter == true ? [period, time] : [time, period] }
    }

    /// Shows the time of the next alarm, with its weekday if it is more than a day away.
    private func showNextAlarm() {
        alarmRow.isHidden = true
        guard let next = alarms.nextOccurrence, let now = clock.now else { return }
        let timeText = next.time.formatTime(hourCycle: hourCycle)
        let isWithinOneDay = next.minutes - now.minutes <= TimeOfDay.minutesInDay
        alarmLabel.text = isWithinOneDay ? timeText : next.weekday.shortName + " " + timeText
        alarmRow.isHidden = false
    }

    private func updateFonts() {
        let size = min(metrics.size.width * (period.isHidden ? 0.27 : 0.23), metrics.size.height * 0.4)
        time.font = Font(size: size, weight: .medium)
        period.font = Font(size: size * 0.24, weight: .medium)
        period.margin(Insets(bottom: size * Self.periodBaselineOffset))
        timeRow.spacing = size * 0.05
        date.font = .dynamic(size: max(18, size * 0.16), weight: .medium)
        alarmLabel.font = date.font
        alarmIcon.side = theme.resolve(date.font).lineHeight
        trackLabel.font = .dynamic(size: max(15, size * 0.12))
        column.spacing = size * 0.05
    }

    private func show(_ status: Status) {
        let track = status.state == .playing ? status.track : nil
        trackLabel.text = [track?.displayTitle, track?.artist].compactMap { $0 }.joined(separator: " · ")
    }
}
