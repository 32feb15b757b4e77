import TactusCore
import TactusGraphics
import TactusLibraryModels
import TactusLocalization
import TactusPlayerAPI
import TactusUI
import TactusViewModels
import TactusWidgets

/// A button that shows the sleep timer's remaining minutes. Each tap selects the next longer duration, and finally off.
/// In an audiobook the first tap selects the end of the chapter.
package final class SleepButton: Button, Focusable {
    package var iconSide = 0.0 { didSet { if iconSide != oldValue { setNeedsDisplay() } } }
    /// Whether the touch area equals the bounds, as a row of adjacent buttons requires.
    package var limitsTouchAreaToBounds = false
    private var caption: String? { didSet { if caption != oldValue { setNeedsDisplay() } } }

    private let player: any PlayerControlling
    private let hasPicker: Bool

    /// - Parameter hasPicker: Whether a long press calls `showPicker()`.
    package init(context: ScreenContext, hasPicker: Bool = false) {
        player = context.player
        self.hasPicker = hasPicker
        super.init {}
        if hasPicker { gesture(LongPressGestureRecognizer { [unowned self] _ in showPicker() }) }
        action = { [player] in
            let status = player.status
            if status.isBook, status.sleepCaption == nil { return player.send(.sleepAfterChapter) }
            let minutesLeft = status.sleepsAfterChapter ? 0 : status.sleepMinutesLeft ?? 0
            player.send(.setSleepTimer(Duration.sleepTimerMinutes.first { $0 > minutesLeft }.map { .seconds($0 * 60) }))
        }
    }

    package var focusAction: FocusAction? { .press(action, hold: hasPicker ? { [unowned self] in showPicker() } : nil) }

    /// Shows a sheet with every duration, the end of the chapter in an audiobook, and Off.
    package func showPicker() {
        let status = player.status
        func makeAction(_ id: String, _ title: String, isOn: Bool = false, _ command: Command) -> Action {
            Action(id, title, isOn: isOn) { [player] in player.send(command) }
        }
        let off = makeAction("off", tr("Off"), isOn: status.sleepCaption == nil, .setSleepTimer(nil))
        let chapter = makeAction("chapter", tr("End of chapter"), isOn: status.sleepsAfterChapter, .sleepAfterChapter)
        let durations = Duration.sleepTimerMinutes.map {
            makeAction(String($0), tr("%s min", String($0)), .setSleepTimer(.seconds($0 * 60)))
        }
        let timeLeft = status.sleepsAfterChapter ? nil : status.sleepCaption.map { tr("%s left", $0) }
        Sheet(
            title: tr("Sleep timer"), subtitle: timeLeft, actions: [off] + (status.isBook ? [chapter] : []) + durations
        )
        .show(in: window)
    }

    package func show(_ status: Status) { caption = status.sleepCaption }

    package override var accessibilityLabel: String? { caption }
    package override func configureAccessibility(_ accessibility: inout Accessibility) {
        super.configureAccessibility(&accessibility)
        accessibility.label = tr("Sleep timer")
        accessibility.value = caption ?? tr("Off")
    }

    package override var touchArea: Rect { limitsTouchAreaToBounds ? bounds : super.touchArea }

    package override func draw(on canvas: Canvas) {
        super.draw(on: canvas)
        let area = canvas.bounds.placing(Size(square: iconSide))
        guard let caption else { return canvas.draw(.moon, in: area, color: Theme.secondaryText) }
        canvas.draw(.moon, in: area.offset(by: Point(x: 0, y: -iconSide * 0.28)), color: Theme.text)
        canvas.draw(
            caption, in: canvas.bounds.offset(by: Point(x: 0, y: iconSide * 0.52)),
            font: Font(size: iconSide * 0.46, weight: .semibold), color: Theme.text, alignment: .center)
    }
}
