import TactusConfig
import TactusCore
import TactusKiosk
import TactusLocalization
import TactusUI
import TactusUIComponents

/// The owner of the kiosk's screen reader, which follows `ui.speech` and the shortcut.
///
/// The shortcut saves nothing. It inverts the setting until it is used again or there has been no input for a while,
/// so neither a visitor nor a child can leave the reader on or off.
@MainActor package final class ScreenReaderController {
    private static let shortcutTimeout = Duration.seconds(600)
    private static let visitorShortcutTimeout = Duration.seconds(120)

    /// Emits when `error` or `isActive` changes.
    package let changes = Signal<Void>()
    /// The reason that the last utterance failed.
    package private(set) var error: SpeechError? { didSet { if error != oldValue { changes.emit() } } }

    private let kiosk: Kiosk
    private let hud: PlayerHUD
    private let makeSynthesizer: () -> any SpeechSynthesizer
    private let shortcutCountdown = Countdown()
    private let finalUtterance = TaskSlot()
    private var settings = Settings()
    private var isInvertedByShortcut = false

    package init(kiosk: Kiosk, hud: PlayerHUD, makeSynthesizer: @escaping () -> any SpeechSynthesizer) {
        self.kiosk = kiosk
        self.hud = hud
        self.makeSynthesizer = makeSynthesizer
        kiosk.touches.observe(self) { $0.restartShortcutTimeout() }
        kiosk.keyPresses.observe(self) { $0.restartShortcutTimeout() }
    }

    package var isActive: Bool { kiosk.screenReader != nil }

    package func apply(_ new: Settings) {
        let isSwitched = new.uiSpeech != settings.uiSpeech
        let endsInversion = isSwitched || isInvertedByShortcut && !new.uiSpeechShortcut
        settings = new
        kiosk.onScreenReaderShortcut = new.uiSpeechShortcut ? { [weak self] in self?.handleShortcut() } : nil
        if endsInversion { update(isInverted: false, confirmsAloud: true) }
    }

    private func handleShortcut() { update(isInverted: settings.uiSpeech == isActive, confirmsAloud: true) }

    private func restartShortcutTimeout() {
        guard isInvertedByShortcut else { return shortcutCountdown.cancel() }
        let timeout = settings.uiVisitor ? Self.visitorShortcutTimeout : Self.shortcutTimeout
        shortcutCountdown.start(timeout, on: kiosk.window.scheduler) { [weak self] in
            guard let self else { return }
            guard kiosk.screenReader?.isSpeaking != true else { return restartShortcutTimeout() }
            update(isInverted: false, confirmsAloud: false)
        }
    }

    /// - Parameter confirmsAloud: False after a timeout, when the user may have left or be asleep.
    private func update(isInverted: Bool, confirmsAloud: Bool) {
        isInvertedByShortcut = isInverted
        restartShortcutTimeout()
        error = nil
        guard (settings.uiSpeech != isInverted) != isActive else { return }
        isActive ? deactivate(confirmsAloud: confirmsAloud) : activate(confirmsAloud: confirmsAloud)
        changes.emit()
    }

    private func activate(confirmsAloud: Bool) {
        finalUtterance.cancel()
        let synthesizer = MonitoredSynthesizer(makeSynthesizer()) { [weak self] in self?.handleResult($0) }
        kiosk.screenReader = ScreenReader(in: kiosk.window, synthesizer: synthesizer, speaksFirstScreen: confirmsAloud)
        guard confirmsAloud else { return }
        let help =
            isInvertedByShortcut
            ? tr("Swipe to move, double tap to activate. Hold two fingers for 3 seconds to switch off")
            : tr("Swipe to move, double tap to activate")
        hud.show(tr("Screen reader on"), detail: help, icon: .volume(1))
    }

    private func deactivate(confirmsAloud: Bool) {
        kiosk.screenReader = nil
        guard confirmsAloud else { return }
        let text = tr("Screen reader off")
        hud.show(text, icon: .muted)
        finalUtterance.start { [synthesizer = makeSynthesizer()] in
            try await synthesizer.speak(text, language: Language.current.code)
        }
    }

    private func handleResult(_ failure: (any Error)?) {
        guard (failure as? SystemError)?.isMissing == true else {
            error = failure.map { .failed(TactusError($0)) }
            return
        }
        // Without speech the reader would only make the screen harder to use.
        kiosk.screenReader = nil
        isInvertedByShortcut = false
        shortcutCountdown.cancel()
        hud.report(SpeechError.notInstalled)
        error = settings.uiSpeech ? .notInstalled : nil
        changes.emit()
    }
}

/// A synthesizer that reports the error, or nil, of each utterance that was not interrupted.
@MainActor private final class MonitoredSynthesizer: SpeechSynthesizer {
    private let synthesizer: any SpeechSynthesizer
    private let onResult: ((any Error)?) -> Void

    init(_ synthesizer: any SpeechSynthesizer, onResult: @escaping ((any Error)?) -> Void) {
        self.synthesizer = synthesizer
        self.onResult = onResult
    }

    func speak(_ text: String, language: String) async {
        do {
            try await synthesizer.speak(text, language: language)
            onResult(nil)
        } catch {
            if !Task.isCancelled { onResult(error) }
        }
    }
}
