import TactusConfig
import TactusCore
import TactusMedia

/// The rules for what each caller may see and do. `AccessPolicyStore` holds the current value.
package struct AccessPolicy: Equatable, Sendable {
    private static let defaultGuestPermissions: Set<Permission> = [
        .pause, .skip, .seek, .changeVolume, .browse, .search,
    ]

    package let isVisitorMode: Bool
    /// The PIN that grants owner access at the screen, or nil if none is set.
    package let pin: String?
    /// The scope of restricted callers, or nil for the whole library.
    let visitorScope: AccessScope?
    /// The paths of the tracks in `visitorScope`, if that is a playlist.
    var playlistPaths: Set<Path> = []
    /// The directory or the files of autoplay, which restricted callers may hear even outside their scope.
    var autoplayPaths: Set<Path> = []

    private let visitorPermissions: Set<Permission>
    private let guestPermissions: Set<Permission>
    private let minimumVolume: Int
    /// Whether `visitorScope` applies to guests too.
    private let confinesGuests: Bool

    package init(_ settings: Settings = Settings()) {
        isVisitorMode = settings.uiVisitor
        pin = settings.uiVisitorPIN.nonEmpty
        visitorScope = settings.uiVisitorDirectory.map { AccessScope(setting: $0) }
        let defaultPermissions = Set(Permission.grantable).subtracting(OnlineSource.allCases.map(\.permission))
            .subtracting(visitorScope == nil ? [] : [.search])
        visitorPermissions = settings.uiVisitorMay ?? defaultPermissions
        guestPermissions = settings.uiVisitorNetworkMay ?? Self.defaultGuestPermissions
        minimumVolume = settings.uiVisitorMinVolume
        confinesGuests = settings.uiVisitorHoldsNetwork
    }

    // MARK: Permissions

    /// Whether any restriction applies to `caller`.
    package func restricts(_ caller: Caller) -> Bool { caller == .pairedGuest || isVisitorMode && caller != .owner }

    /// The permissions that `caller` has while it is restricted.
    package func permissions(of caller: Caller) -> Set<Permission> {
        switch caller {
        case .owner: Set(Permission.allCases)
        case .visitor: visitorPermissions
        case .guest, .pairedGuest: guestPermissions
        }
    }

    package func allows(_ permission: Permission, to caller: Caller) -> Bool {
        !restricts(caller) || permission == .listen || permissions(of: caller).contains(permission)
    }

    /// Whether `caller` has the `browse` or the `search` permission, either of which reveals library content.
    package func allowsLibrary(to caller: Caller) -> Bool { allows(.browse, to: caller) || allows(.search, to: caller) }

    /// Whether a guest may play through a receiver such as AirPlay, whose audio no scope can limit.
    package var allowsReceivers: Bool { allows(.browse, to: .guest) && scope(of: .guest) == nil }

    package func minimumVolume(for caller: Caller) -> Int { restricts(caller) ? minimumVolume : 0 }

    // MARK: Visibility

    /// The scope to which `caller` is confined, or nil for the whole library.
    package func scope(of caller: Caller) -> AccessScope? {
        restricts(caller) && (caller == .visitor || confinesGuests) ? visitorScope : nil
    }

    /// The sources whose permission `caller` lacks.
    package func hiddenSources(for caller: Caller) -> Set<OnlineSource> {
        Set(OnlineSource.allCases.filter { !allows($0.permission, to: caller) })
    }

    /// Returns `query` restricted to the scope and the sources of `caller`, or nil if `caller` may see none of its
    /// results.
    package func narrow(_ query: BrowseQuery, for caller: Caller) -> BrowseQuery? {
        guard let query = narrowToScope(query, for: caller) else { return nil }
        let hiddenSources = hiddenSources(for: caller)
        if case .searchIn(let provider, _) = query { return hiddenSources.contains(provider: provider) ? nil : query }
        if let provider = query.provider { return hiddenSources.contains(provider: provider) ? nil : query }
        return hiddenSources.isEmpty ? query : .excluding(hiddenSources, from: query)
    }

    private func narrowToScope(_ query: BrowseQuery, for caller: Caller) -> BrowseQuery? {
        let scope = scope(of: caller)
        if let text = query.searchText {
            guard allows(.search, to: caller), !text.isEmpty else { return nil }
            guard case .directory(let directory) = scope else { return scope == nil ? query : nil }
            return query == .search(text) || query == .searchIn(.local, text) ? .searchBeneath(directory, text) : nil
        }
        guard allows(.browse, to: caller) || allows(.search, to: caller) && query.isSearchResult else { return nil }
        if scope == nil || scope?.query == query { return query }
        if case .directory(let directory) = query, isVisible(directory, to: caller) { return query }
        return nil
    }

    /// Whether `path`, which is a file, a directory or the URI of a provider's track, is in the scope of `caller`.
    /// Without a scope, it is visible unless its source is hidden.
    package func isVisible(_ path: Path, to caller: Caller) -> Bool {
        switch scope(of: caller) {
        case nil where path.isAbsolute: !path.normalized.isOnServer || allows(.useServers, to: caller)
        case nil: MediaID(location: path)?.provider.onlineSource.map { allows($0.permission, to: caller) } ?? true
        case .directory(let directory): path.isAbsolute && path.normalized.relative(to: directory) != nil
        case .playlist: playlistPaths.contains(path)
        case .nothing: false
        }
    }

    /// Whether `caller` could find `path` by browsing or searching.
    package func allowsListing(of path: Path, to caller: Caller) -> Bool {
        allowsLibrary(to: caller) && isVisible(path, to: caller)
    }

    /// Whether each of `tracks` is visible to `caller` or belongs to autoplay.
    package func allowsPlaying(_ tracks: TrackList, to caller: Caller) -> Bool {
        guard restricts(caller) else { return true }
        return tracks.allSatisfy { directory in
            guard directory.isAbsolute else { return false }
            let ancestors = sequence(first: directory.normalized) { $0.parent == $0 ? nil : $0.parent }
            return isVisible(directory, to: caller) || ancestors.contains(where: autoplayPaths.contains)
        } orTrack: {
            isVisible($0.path, to: caller) || autoplayPaths.contains($0.path)
        }
    }
}

extension OnlineSource {
    fileprivate var permission: Permission {
        switch self {
        case .stationDirectory: .useStationDirectory
        case .podcasts: .usePodcasts
        case .servers: .useServers
        }
    }
}

extension BrowseQuery {
    /// Whether a search result can open this query, so that a caller who may only search must be able to list it.
    fileprivate var isSearchResult: Bool {
        switch self {
        case .album, .albumsWith, .book, .section, .playlist: true
        // The empty key is a provider's root.
        case .node(let id): !id.key.isEmpty
        default: false
        }
    }
}
