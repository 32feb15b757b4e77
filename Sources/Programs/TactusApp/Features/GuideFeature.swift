import TactusCore
import TactusProvisioning
import TactusUIComponents

/// The model of the first-run guide, which saves the current step and plays the test tone and the first album.
final class GuideFeature: Feature, GuideControlling {
    let progress: GuideProgress
    private let testTone: TestToneFeature
    private let music: MusicSourcesFeature
    private let hud: PlayerHUD
    private let loop: EventLoop
    /// The writer of `progress`. It owns a thread, so it is released once the guide's completion has been saved.
    private var saver: Saver?
    private var requestedStep: GuideProgress.Step?

    init(stateDirectory: Path, testTone: TestToneFeature, music: MusicSourcesFeature, hud: PlayerHUD, loop: EventLoop) {
        progress = GuideProgress(stateDirectory: stateDirectory)
        self.testTone = testTone
        self.music = music
        self.hud = hud
        self.loop = loop
    }

    override func flush(timeout: Duration) { saver?.flush(timeout: timeout) }

    func saveGuideStep(_ step: GuideProgress.Step?) {
        let saver = saver ?? Saver(queue: BackgroundQueue(name: "guide"), clock: loop)
        self.saver = saver
        requestedStep = step
        tasks.start(reportingTo: hud) { [self, progress] in
            try await saver.saveAndWait { try progress.save(step) }
            if step == nil, requestedStep == nil { self.saver = nil }
        }
    }

    func playTestTone() async throws { try await testTone.play() }

    func startMusic() { music.playFirstAlbum() }
}
