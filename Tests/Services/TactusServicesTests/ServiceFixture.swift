import ProviderTestSupport
import TactusAccess
import TactusConfig
import TactusCore
import TactusPreviews
import TactusServices

/// The service layer over a fake player, the fake library and an `UnreliableProvider` with no latency.
@MainActor
struct ServiceFixture {
    let clock = ManualClock()
    let player = PreviewPlayer()
    let provider: UnreliableProvider
    let library: PreviewLibrary
    let policies: AccessPolicyStore
    let services: MediaServices

    /// - Parameter visitorDirectory: The scope of visitors. Unless it is nil, visitor mode is on.
    init(visitorDirectory: String? = nil, configure: (inout Settings) -> Void = { _ in }) {
        var settings = Settings()
        settings.uiVisitor = visitorDirectory != nil
        settings.uiVisitorDirectory = visitorDirectory
        configure(&settings)
        provider = UnreliableProvider(scheduler: clock, latency: .zero)
        library = PreviewLibrary(scheduler: clock, otherProviders: [provider])
        policies = AccessPolicyStore(settings: settings, library: library)
        services = MediaServices(player: player, library: library, policies: policies, preserver: nil)
    }

    subscript(caller: Caller) -> ServiceSession { services.session(for: caller) }
}
