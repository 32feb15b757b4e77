import TactusConfig
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TactusServices
import TactusUserData

/// The store of RFID tag and button bindings, which also runs them with a visitor's permissions.
@MainActor package final class RFIDController {
    /// The contents of `cards.json`.
    struct Contents: Equatable, Codable {
        private enum CodingKeys: String, CodingKey {
            case bindings = "cards"
            case readerNames = "readers"
        }

        var bindings: [RFIDBinding] = []
        var readerNames: Set<String> = []
    }

    /// The state of the tag that was last presented with music.
    private enum ActiveTag: Equatable {
        case resolving(RFIDTagID)
        case playing(RFIDTagID, entryIDs: Set<Int>)
    }

    package nonisolated static let maxCount = 5000
    nonisolated static let document = UserStore.Document("cards", empty: Contents()).revocable(
        listIDs: { $0.bindings.map(\.id.description) },
        removeItems: { contents, ids in contents.bindings.removeAll { ids.contains($0.id.description) } })
    private static let volumeStep = 5
    private static let sleepDuration = Duration.seconds(1800)

    /// All bindings, the newest first.
    package var bindings: [RFIDBinding] { contents.bindings }
    /// The names of the keyboard devices that have sent a known tag's id, and so are treated as RFID readers.
    package var readerNames: Set<String> { contents.readerNames }
    package let changes = Signal<Void>()

    private let player: QueueService
    private let library: any LibraryBrowsing
    private let documents: DocumentCache
    private let referenceUpdate = TaskSlot()
    private var settings: Settings
    private var contents: Contents
    private var libraryRevision: Int
    private var activeTag: ActiveTag?
    /// The target to bind to the next tag, while `bindNextTag` waits.
    private var pendingBinding: (target: RFIDBinding.Target, outcome: Promise<Void>)?

    /// - Parameters:
    ///   - player: The visitor's view of the player.
    ///   - library: The whole library. `player` rejects what a visitor may not hear.
    package init(settings: Settings, player: QueueService, library: any LibraryBrowsing, documents: DocumentCache) {
        self.settings = settings
        self.player = player
        self.library = library
        self.documents = documents
        contents = documents.load(Self.document)
        libraryRevision = library.status.revision
        library.statusChanges.observe(self) { this, status in this.handleLibraryChange(status) }
    }

    package func apply(_ settings: Settings) { self.settings = settings }

    /// Returns whether presenting `id` has an effect, in which case a button loses its default function.
    package func handles(_ id: RFIDTagID) -> Bool { pendingBinding != nil || target(of: id) != nil }

    package func target(of id: RFIDTagID) -> RFIDBinding.Target? { bindings.first { $0.id == id }?.target }

    /// Binds `id` to `target`, replacing any earlier binding, and waits until that is saved.
    package func bind(_ id: RFIDTagID, to target: RFIDBinding.Target) async throws {
        let others = bindings.filter { $0.id != id }
        guard others.count < Self.maxCount else {
            throw TactusError(translatable("that is over the limit of \(Self.maxCount) cards"), code: .limitExceeded)
        }
        contents.bindings = [RFIDBinding(id: id, target: target)] + others
        if isActive(id) { activeTag = nil }
        save()
        try await documents.waitUntilSaved(Self.document)
    }

    package func unbind(_ id: RFIDTagID) async throws {
        guard target(of: id) != nil else { throw Self.makeUnboundError(id) }
        contents.bindings.removeAll { $0.id == id }
        if bindings.isEmpty { contents.readerNames = [] }
        save()
        try await documents.waitUntilSaved(Self.document)
    }

    /// Waits for the next tag or button, and binds it to `target`. Cancel the task to stop waiting.
    package func bindNextTag(to target: RFIDBinding.Target) async throws {
        let outcome = Promise<Void>()
        pendingBinding = (target, outcome)
        defer { if pendingBinding?.outcome === outcome { pendingBinding = nil } }
        try await outcome.value
    }

    /// Performs the binding of `id`, or creates it if `bindNextTag` is waiting.
    ///
    /// - Parameter keyboard: The name of the input device, if the reader typed the number.
    package func present(_ id: RFIDTagID, keyboard: String? = nil) async throws {
        if let keyboard, handles(id), contents.readerNames.insert(keyboard).inserted { save() }
        if let pending = pendingBinding.take() {
            do { try await bind(id, to: pending.target) } catch {
                pending.outcome.reject(error)
                throw error
            }
            return pending.outcome.resolve()
        }
        switch target(of: id) {
        case nil: throw Self.makeUnboundError(id)
        case .action(let action): try await player.perform(makeCommand(for: action))
        case .music(let reference): try await play(reference, for: id)
        }
    }

    /// Pauses the music of `id` if `cards.lift_pauses` is on. Only PC/SC readers report the removal of a tag.
    package func handleRemoval(of id: RFIDTagID) {
        guard settings.cardsLiftPauses else { return }
        if activeTag == .resolving(id) { activeTag = nil }
        if isPlaying(id) { player.send(.pause) }
    }

    /// Removes `name` from `readerNames`. Call it when that device is identified as an ordinary keyboard.
    package func removeReader(named name: String) { if contents.readerNames.remove(name) != nil { save() } }

    /// Replaces the music of each binding with the result of `transform`.
    func updateReferences(_ transform: (SavedMediaReference) -> SavedMediaReference) {
        let oldBindings = bindings
        for (index, binding) in oldBindings.enumerated() {
            guard case .music(let reference) = binding.target else { continue }
            contents.bindings[index].target = .music(transform(reference))
        }
        if bindings != oldBindings { save() }
    }

    private func isActive(_ id: RFIDTagID) -> Bool {
        switch activeTag {
        case .resolving(id), .playing(id, _): true
        default: false
        }
    }

    /// Returns whether the current track, playing or paused, was queued by `id`. Other entries may have been edited.
    private func isPlaying(_ id: RFIDTagID) -> Bool {
        guard case .playing(id, let entryIDs) = activeTag, player.status.state != .stopped,
            let index = player.status.playingIndex
        else { return false }
        return entryIDs.contains(player.queue.ids[index])
    }

    private func play(_ reference: SavedMediaReference, for id: RFIDTagID) async throws {
        let repeatCommand: Command = settings.cardsAgainPauses ? .togglePause : .play
        guard activeTag != .resolving(id) else { return }
        if isPlaying(id) { return try await player.perform(repeatCommand) }
        activeTag = .resolving(id)
        let media: ResolvedMedia
        do { media = try await library.resolve(reference) } catch {
            guard activeTag == .resolving(id) else { return }
            activeTag = nil
            // The error names the music, which may lie outside the visitors' scope.
            throw player.policy.isVisible(reference.location ?? "", to: .visitor) ? error : PlayerError.nothingToPlay
        }
        // Another tag may have been presented meanwhile, or this one removed.
        guard activeTag == .resolving(id) else { return }
        activeTag = nil
        replaceReference(reference, with: media.reference, of: id)
        let command = player.isCurrentQueue(media.tracks) ? repeatCommand : .open(media.tracks, .inOrder(from: nil))
        let outcome = player.submit(command)
        if player.isCurrentQueue(media.tracks) { activeTag = .playing(id, entryIDs: Set(player.queue.ids)) }
        try await outcome.value
    }

    private func makeCommand(for action: RFIDAction) -> Command {
        switch action {
        case .toggle: .togglePause
        case .next: .next
        case .previous: .previous
        case .louder: .changeVolume(by: Self.volumeStep)
        case .quieter: .changeVolume(by: -Self.volumeStep)
        case .mute: .setMuted(!player.status.isMuted)
        case .shuffle: .setShuffle(!player.status.isShuffled)
        case .sleep: .setSleepTimer(Self.sleepDuration)
        case .stop: .stop
        }
    }

    /// Adds a `MediaID` to each binding made before its music was scanned, so that it stays valid if the files move.
    private func handleLibraryChange(_ status: LibraryStatus) {
        guard status.revision != libraryRevision, !status.isScanning else { return }
        libraryRevision = status.revision
        guard !bindings.isEmpty, !referenceUpdate.isRunning else { return }
        referenceUpdate.start { [self] in
            // The references are resolved one at a time, since each may start a worker.
            for binding in bindings {
                guard case .music(let reference) = binding.target, reference.id == nil, let path = reference.location,
                    library.status.roots.locate(path) != nil, let media = try? await library.resolve(reference)
                else { continue }
                replaceReference(reference, with: media.reference, of: binding.id)
            }
        }
    }

    private func replaceReference(_ old: SavedMediaReference, with new: SavedMediaReference, of id: RFIDTagID) {
        guard new != old, let index = bindings.firstIndex(of: RFIDBinding(id: id, target: .music(old))) else { return }
        contents.bindings[index].target = .music(new)
        save()
    }

    private func save() {
        documents.save(contents, as: Self.document)
        changes.emit()
    }

    private static func makeUnboundError(_ id: RFIDTagID) -> TactusError {
        TactusError(
            translatable("the RFID card \(id.description) has not been assigned"), code: .notFound,
            advice: "See 'tactus card assign --help'")
    }
}
