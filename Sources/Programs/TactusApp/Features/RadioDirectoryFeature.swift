import TactusConfig
import TactusControl
import TactusControlRoutes
import TactusCore
import TactusMedia
import TactusMediaLibrary
import TactusRadioDirectory
import TactusServices
import TactusUserData
import TactusWorkerProtocol

/// The feature that registers the radio directory's provider and its routes.
final class RadioDirectoryFeature: Feature {
    private let provider: RadioDirectoryProvider
    private let session: ServiceSession

    /// - Parameter session: The owner's session.
    init(library: MediaLibrary, session: ServiceSession, documents: DocumentCache, loop: EventLoop) {
        let directory = RadioDirectory(jobs: NetworkJobClient(scheduler: loop), documents: documents, scheduler: loop)
        provider = RadioDirectoryProvider(directory: directory) { [unowned library] in
            try await library.tracks(in: .stations)
        }
        self.session = session
        library.register(provider)
        directory.changes.observe(library) { $0.advanceRevision() }
    }

    override func registerRoutes(in routes: ControlRoutes) {
        routes.addRadioDirectoryRoutes(provider: provider, session: session)
    }

    override func apply(_ settings: Settings) {
        let source: RadioDirectory.Source =
            switch settings.radioDirectoryURL {
            case .none: .publicMirrors
            case .some(.none): .off
            case .some(.some(let url)): .server(url: url)
            }
        provider.directory.configure(
            source: source, countryCode: settings.radioCountry, timeZone: settings.deviceTimeZone)
    }
}
