import TactusCore
import TactusLocalization

/// A screen reader, which speaks a window's views and operates them by gestures, keys or a knob.
///
/// While it exists, it receives the window's touches in place of the views, and no control hides itself.
///
///     kiosk.screenReader = ScreenReader(in: kiosk.window, synthesizer: ESpeakSynthesizer())
@MainActor
public final class ScreenReader {
    /// The delay from a change until the screen is read again, so that the changes of one action are spoken together.
    private static let refreshDelay = Duration.milliseconds(120)
    /// The time after input or speech for which the user counts as present, so that pages stay open and are announced.
    private static let presenceTimeout = Duration.seconds(15)

    /// Translates the reader's own English terms, such as "button", into the window's language.
    public var translate: ((String) -> String)?
    /// Called for the back gesture. A kiosk sets it, and passes ``Key/back`` to its `onKey`.
    public var onBack: () -> Void = {}

    let window: Window
    let speech: SpeechQueue
    let ring = FocusRing().id("focus")
    var cursor = ScreenReaderCursor()
    var changeDetector = ScreenChangeDetector()
    /// Whether speech was in progress when the current gesture began.
    var wasSpeaking = false
    /// Whether the user has asked to hear the keys for the password field that is on the screen.
    private var speaksSecureKeys = false
    private(set) var formatter = ElementFormatter(masksKeys: false)

    private let gestureDetector: ScreenReaderGestureDetector
    private let timeoutHold = TimeoutHold()
    private let refreshCountdown = Countdown()
    private let presenceCountdown = Countdown()

    /// Starts reading `window`. Release the reader to switch it off.
    ///
    /// - Parameter speaksFirstScreen: Whether to speak the current screen at once, or only at the first input.
    public init(in window: Window, synthesizer: any SpeechSynthesizer, speaksFirstScreen: Bool = true) {
        self.window = window
        speech = SpeechQueue(synthesizer: synthesizer) { window.language ?? "en" }
        gestureDetector = ScreenReaderGestureDetector(window: window)
        gestureDetector.onGesture = { [weak self] in self?.handle($0) }
        speech.completions.observe(self) { if $0.presenceCountdown.isRunning { $0.extendPresence() } }
        ring.target = { [weak self] in self?.cursor.view }
        window.cancelAllTouches()
        window.accessibilityObserver = self
        window.addOverlay(ring)
        if speaksFirstScreen { extendPresence() }
        scheduleRefresh()
    }

    deinit { MainActor.assumeIsolated { ring.removeFromSuperview() } }

    /// Whether an utterance is in progress.
    public var isSpeaking: Bool { speech.isSpeaking }

    /// Stops the current utterance, and discards those that wait.
    public func stopSpeaking() { speech.stop() }

    /// Speaks the most recent utterance again.
    public func repeatLastUtterance() { if let text = speech.lastText { speech.interrupt(with: text) } }

    /// Makes the reader speak the next change of a text field, which a hardware keyboard is about to edit.
    package func watchTextFields() {
        speech.stop()
        recordInput()
        let fields = readTree().elements.filter { $0.accessibility.role == .textField }
        changeDetector.watch(fields, formatter: formatter, at: window.scheduler.now)
    }

    /// Reads the window's elements. With `includesAdjacentRows`, lists around the focus first create off-screen rows.
    func readTree(includesAdjacentRows: Bool = false) -> AccessibilityTree {
        window.settle()
        if includesAdjacentRows { cursor.view?.prepareAdjacentRows() }
        formatter.translate = translate
        let title = speaksSecureKeys ? translatable("Do not speak the keys") : translatable("Speak the keys aloud")
        let keyAction = AccessibilityAction(formatter.localize(title)) { [weak self] in self?.speaksSecureKeys.toggle()
        }
        let tree = AccessibilityTree(of: window, secureFieldActions: [keyAction])
        if !tree.hasSecureField || !cursor.isOnScreen(of: tree) { speaksSecureKeys = false }
        formatter.masksKeys = tree.hasSecureField && !speaksSecureKeys
        return tree
    }

    /// Records input: ends transitions, keeps timeouts from expiring, and reads the screen again afterwards.
    func recordInput() {
        window.endTransitions()
        extendPresence()
        refreshCountdown.cancel()
        scheduleRefresh()
    }

    private func extendPresence() {
        presenceCountdown.start(Self.presenceTimeout, on: window.scheduler) { [weak self] in
            guard let self else { return }
            isSpeaking ? extendPresence() : holdTimeouts()
        }
        holdTimeouts()
    }

    private func holdTimeouts() {
        timeoutHold.update(in: window, focusedView: presenceCountdown.isRunning ? cursor.view : nil)
    }

    private func scheduleRefresh() {
        guard !refreshCountdown.isRunning else { return }
        refreshCountdown.start(Self.refreshDelay, on: window.scheduler) { [weak self] in self?.refresh() }
    }

    /// Speaks a new screen, a new focus, new alerts, and the effects of the last action.
    private func refresh() {
        window.settle()
        guard window.transitions.isEmpty else { return scheduleRefresh() }
        holdTimeouts()
        let tree = readTree()
        cursor.follow(tree)
        // A screen that appears on a timeout, such as the clock, is not spoken until the next input.
        if cursor.hasUnspokenMove, presenceCountdown.isRunning || tree.dialog != nil {
            changeDetector.stopWatching()
            speech.enqueue(describeFocus(in: tree), origin: .screen)
        } else if let changes = changeDetector.takeChanges(in: tree, formatter: formatter, at: window.scheduler.now) {
            speech.enqueue(changes, origin: .screen)
        }
        speech.enqueue(changeDetector.takeNewAlerts(in: tree, formatter: formatter), origin: .alert)
    }

    /// Returns the text of the focused element, after the screen's title if that has not been spoken.
    func describeFocus(in tree: AccessibilityTree) -> String {
        let element = cursor.findElement(in: tree)
        if let element { changeDetector.markAsSpoken(element, formatter: formatter) }
        window.setNeedsFrame()
        let parts = [cursor.takeUnspokenTitle(), element.map { formatter.describe($0) }]
        return ElementFormatter.join(parts, separator: ". ")
    }
}

extension ScreenReader: AccessibilityObserver {
    func handle(_ event: TouchEvent) { gestureDetector.handle(event) }
    func cancelTouches() { gestureDetector.reset() }
    func windowDidRender() { scheduleRefresh() }
    func announce(_ text: String) { speech.enqueue(text, origin: .announcement) }
}
