/// The operations of the first-run guide.
@MainActor
package protocol GuideControlling: AnyObject {
    /// Saves the step at which the guide resumes after a restart. `nil` marks the guide as finished.
    func saveGuideStep(_ step: GuideProgress.Step?)
    /// Plays a quiet tone on the left channel and then on the right.
    func playTestTone() async throws
    /// Plays the library's first album, or the demo album if the library is empty.
    func startMusic()
}
