import TactusAudioEngine
import TactusConfig
import TactusCore
import TactusKiosk
import TactusPlayerAPI
import TactusRootUI
import TactusUIComponents

/// The feature for the screen reader, whose speech comes from espeak-ng and is mixed into the player's output.
final class SpeechFeature: Feature {
    private let kiosk: Kiosk
    private let hud: PlayerHUD
    private let output: AudioOutput
    private var rate = 1.0
    /// The synthesizer, which exists only while the reader or its final utterance retains it.
    private weak var synthesizer: ESpeakSynthesizer?
    private lazy var controller = ScreenReaderController(kiosk: kiosk, hud: hud) { [unowned self] in getSynthesizer() }

    init(kiosk: Kiosk, hud: PlayerHUD, output: AudioOutput) {
        self.kiosk = kiosk
        self.hud = hud
        self.output = output
        super.init()
        controller.changes.observe(self) { this in
            this.output.expectsOverlays = this.controller.isActive
            this.statusChanges.emit()
        }
    }

    override var warnings: [Warning] { Warning.list([controller.error], for: .everyone) }

    override func apply(_ settings: Settings) {
        rate = Double(settings.uiSpeechRate) / 100
        synthesizer?.rate = rate
        controller.apply(settings)
    }

    override func stop() { kiosk.screenReader = nil }

    private func getSynthesizer() -> ESpeakSynthesizer {
        if let synthesizer { return synthesizer }
        let created = ESpeakSynthesizer { [output] samples, sampleRate in
            do {
                try await output.playOverlay(OverlayClip(samples: samples, sampleRate: sampleRate))
            } catch is OutputError {
                // The player's status already reports a device that is missing or busy.
            }
        }
        created.rate = rate
        synthesizer = created
        return created
    }
}
