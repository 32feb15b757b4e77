import TactusConfig
import TactusControl
import TactusControlRoutes
import TactusCore
import TactusMediaLibrary
import TactusPlayerAPI
import TactusPodcastProvider
import TactusServices
import TactusSourceForms
import TactusUserData
import TactusViewModels
import TactusWorkerProtocol

/// The feature that registers the podcast provider, with its routes and its settings page.
final class PodcastFeature: Feature {
    private let provider: PodcastProvider
    private let session: ServiceSession

    /// - Parameter session: The owner's session.
    init(
        stateDirectory: Path, library: MediaLibrary, session: ServiceSession, documents: DocumentCache,
        forms: FormRegistry, loop: EventLoop
    ) {
        let player = session.queue
        let downloads = EpisodeDownloads(
            stateDirectory: stateDirectory, getResumePositions: { player.bookmarks },
            getCurrentTrack: { player.status.track }, download: { try await $0.run(loop: loop) { _, _ in } })
        let podcasts = PodcastLibrary(
            stateDirectory: stateDirectory, documents: documents, jobs: NetworkJobClient(scheduler: loop),
            downloads: downloads, scheduler: loop, getResumePositions: { player.bookmarks })
        provider = PodcastProvider(library: podcasts) { episode, isPlayed in
            try await player.submit(isPlayed ? .markBookFinished([episode]) : .markUnplayed(episode)).value
        }
        self.session = session
        library.register(provider)
        podcasts.changes.observe(library) { $0.advanceRevision() }
        forms.addRow(to: .addMusic) { [provider] in PodcastsForm.makeLink(provider: provider) }
    }

    override func registerRoutes(in routes: ControlRoutes) {
        routes.addPodcastRoutes(provider: provider, session: session)
    }

    override func apply(_ settings: Settings) {
        provider.library.downloads.sizeLimit = Int64(settings.podcastDownloadLimit) << 20
        provider.library.updatePeriodicRefresh()
    }
}
