import TactusAudioEngine
import TactusCore
import TactusPlayerAPI

/// The selector of the active `AudioSource`: the one that last started to play, or else the default one.
@MainActor final class SourceSelector {
    /// Emits when any source's `nowPlaying` changes, or the active source releases the output.
    let changes = Signal<Void>()
    /// Emits each source that becomes active.
    let activations = Signal<SourceDescriptor>()
    private(set) var active: any AudioSource

    private let defaultSource: any AudioSource
    private let defaultInput: AudioInput
    private let output: AudioOutput

    init(defaultSource: any AudioSource, input: AudioInput, output: AudioOutput) {
        self.defaultSource = defaultSource
        self.output = output
        defaultInput = input
        active = defaultSource
        add(defaultSource, input: input)
        output.select(input)
    }

    var isDefaultActive: Bool { active === defaultSource }

    /// Lets `source` become active through `input`. It is retained only while active.
    func add(_ source: any AudioSource, input: AudioInput) {
        source.changes.observe(self) { $0.changes.emit() }
        input.claims.observe(self) { [weak source, unowned input] this in
            if let source { this.activate(source, input: input) }
        }
        input.releases.observe(self) { this in
            this.activate(this.defaultSource, input: this.defaultInput)
            this.changes.emit()
        }
    }

    private func activate(_ source: any AudioSource, input: AudioInput) {
        try? active.perform(.pause)
        active = source
        output.select(input)
        activations.emit(source.nowPlaying.source)
    }
}
