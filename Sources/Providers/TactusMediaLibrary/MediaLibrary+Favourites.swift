import TactusCore
import TactusMedia
import TactusUserData

/// The favourites and the history. The user store holds references, and each reference's provider finds its item.
extension MediaLibrary {
    package func isFavourite(_ target: LibraryItem.Target) async throws -> Bool {
        guard let id = try await makeStableIDs(for: [target])[0] else { return false }
        return try await !findFavourites(matching: [SavedMediaReference(LibraryItem(target), id: id)]).isEmpty
    }

    /// Adds `track` to the history, if that is enabled. Audiobooks and files outside the library are skipped.
    package func recordPlay(of track: Track) {
        guard local.isHistoryEnabled, track.book == nil, !track.isLocalFile || track.key != nil else { return }
        writeQueue.enqueue { [access = local.access, weak local] in
            do { try access.recordPlay(of: track) } catch { Log.warning("cannot save the history: \(error)") }
            Task { @MainActor [weak local] in local?.updateStatus { $0.listeningRevision += 1 } }
        }
    }

    func clearHistory() async throws {
        defer { local.updateStatus { $0.listeningRevision += 1 } }
        try await writeQueue.runToCompletion { [store = local.storage.userStore] in try store.clearHistory() }
    }

    func setFavourites(_ targets: [LibraryItem.Target], isOn: Bool) async throws {
        guard !isOn || targets.count <= LibraryLimits.favourites else { throw UserStore.favouriteLimitError }
        var references: [SavedMediaReference] = []
        for (target, id) in zip(targets, try await makeStableIDs(for: targets)) {
            var item = LibraryItem(target)
            if isOn, case .opens(.node(let nodeID)) = target {
                let current = try await provider(nodeID.provider).lookUp(nodeID)
                guard let current else { throw TactusError.noMusic(at: SavedMediaReference(item, id: nodeID)) }
                item = current
            }
            guard let id, item.track != nil || item.actions.contains(.favourite) else {
                throw TactusError(
                    translatable("only stations, and tracks and albums of the library, can be favourites"),
                    code: .unsupported)
            }
            references.append(SavedMediaReference(item, id: id))
        }
        let matches = try await findFavourites(matching: references)
        // MPD clients see the favourites as a playlist. A failed write still changes them in memory.
        defer {
            local.updateStatus {
                $0.revision += 1
                $0.playlistsRevision += 1
                $0.listeningRevision += 1
            }
        }
        try await writeQueue.runToCompletion { [store = local.storage.userStore, references] in
            try store.changeFavourites(removing: matches + references, adding: isOn ? references : [])
        }
    }

    /// Reads the stored references of `query`, which is `.favourites` or `.history`, or an `excluding` of one.
    func readReferences(of query: BrowseQuery) async throws -> [SavedMediaReference] {
        let (query, excludedSources) = query.unwrapped
        let document = query == .favourites ? UserStore.favourites : UserStore.history
        let hiddenVolumes = excludedSources.contains(.servers) ? status.roots.filter(\.isServer).map(\.volume) : []
        return try await local.query {
            try $0.userStore.read(document).filter {
                !excludedSources.contains(provider: $0.provider) && !$0.isOnVolume(in: hiddenVolumes)
            }
        }
    }

    /// Returns the current item for each of `references`. A reference that is not found, or whose added provider
    /// fails, gives an offline item with its stored title.
    func items(for references: [SavedMediaReference]) async throws -> [LibraryItem] {
        var errors: [ProviderID: Message] = [:]
        let items: [LibraryItem?] = try await mapByProvider(references, providerID: \.provider) { id, references in
            do { return try await provider(id).items(for: references) } catch  where id != .local {
                try Task.checkCancellation()
                errors[id] = TactusError(error).screenMessage
                return []
            }
        }
        return zip(references, items).map { reference, item in
            if let item { return item }
            let target = LibraryItem.Target.opens(reference.id.map(BrowseQuery.node) ?? .empty)
            var offlineItem = LibraryItem(
                target, title: reference.displayTitle, subtitle: reference.subtitle, isOffline: true)
            offlineItem.error = errors[reference.provider]
            return offlineItem
        }
    }

    /// Returns the stored favourites that denote the same item as one of `references`.
    private func findFavourites(matching references: [SavedMediaReference]) async throws -> [SavedMediaReference] {
        let favourites = try await readReferences(of: .favourites)
        var matches: [SavedMediaReference] = []
        for (id, group) in Dictionary(grouping: references, by: \.provider) {
            // The local provider filters out other providers' references on a background thread.
            let stored = id == .local ? favourites : favourites.filter { $0.provider == id }
            matches +=
                try await (try? provider(id))?.findMatches(of: group, in: stored)
                ?? stored.filter { favourite in group.contains { $0.id == favourite.id } }
        }
        return matches
    }
}

extension SavedMediaReference {
    /// Whether it is a local track or album on one of `volumes`.
    fileprivate func isOnVolume(in volumes: [String]) -> Bool {
        switch localReference {
        case .track(let track): volumes.contains(track.key.volume)
        case .album(let album): volumes.contains(album.key.volume)
        default: false
        }
    }
}

extension LibraryItem {
    /// Creates an item without a lookup. The title is empty unless `target` is a track or an album.
    fileprivate init(_ target: Target) {
        switch target {
        case .plays(let track): self.init(track)
        case .opens(.album(let album)): self.init(target, title: album.title, subtitle: album.artist)
        case .opens: self.init(target, title: "")
        }
    }
}
