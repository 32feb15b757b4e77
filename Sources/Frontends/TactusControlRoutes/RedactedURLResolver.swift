import TactusAutomation
import TactusConfig
import TactusCore
import TactusLocalProvider
import TactusMedia
import TactusPlayerAPI
import TactusPlaylists
import TactusUserData

/// A lookup from a redacted URL to the stored one, so that a client can use the URLs from replies in its requests.
@MainActor
package struct RedactedURLResolver {
    private let player: any PlayerControlling
    private let provider: LocalProvider
    private let store: SettingsStore
    private let rfid: RFIDController

    package init(player: any PlayerControlling, provider: LocalProvider, store: SettingsStore, rfid: RFIDController) {
        self.player = player
        self.provider = provider
        self.store = store
        self.rfid = rfid
    }

    /// Returns `arguments` with each redacted URL replaced by the stored one, or throws if one is unknown.
    package func resolve(_ arguments: [Path]) async throws -> [Path] {
        guard arguments.contains(where: \.isRedacted) else { return arguments }
        var configuredURLs = rfid.bindings.compactMap { binding -> Path? in
            if case .music(let reference) = binding.target { reference.location } else { nil }
        }
        if let autoplaySource = store.settings.playerStartWith { configuredURLs.append(Path(autoplaySource)) }
        return try await provider.perform { [configuredURLs, queue = player.queue.tracks] access in
            // A saved station takes precedence over an outdated copy in the history, a playlist or an RFID binding.
            let stationURLs = try access.read { try $0.stations() }.map(\.path)
            return try arguments.map { argument in
                guard argument.isRedacted else { return argument }
                let isStation = stationURLs.contains { $0.redacted == argument }
                let storedURLs = try isStation ? stationURLs : configuredURLs + access.listStreamURLs()
                return try argument.findOriginal(among: storedURLs + queue.streamURLs)
            }
        }
    }
}

extension LocalLibraryAccess {
    /// Returns the stream URLs in the favourites, the history and the saved playlists.
    fileprivate func listStreamURLs() throws -> [Path] {
        let references = try userStore.read(UserStore.favourites) + userStore.read(UserStore.history)
        let entries = savedLists.playlists.flatMap { (try? Playlist(contentsOf: $0.path).entries) ?? [] }
        return references.filter { $0.provider == .radio }.compactMap(\.location)
            + entries.compactMap(\.track).streamURLs
    }
}

extension Sequence<Track> {
    fileprivate var streamURLs: [Path] { compactMap { $0.provider == .radio ? $0.path : nil } }
}
