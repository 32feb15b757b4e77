import TactusConfig
import TactusCore
import TactusMedia
import TactusText
import TactusUserData

/// An observer that updates RFID bindings, alarms and settings when a playlist or a station is renamed.
@MainActor package final class RenamePropagator {
    private let automation: AutomationCoordinator
    private let rfid: RFIDController
    private let store: SettingsStore
    private let library: any LibraryBrowsing
    private let lists: SavedLists
    private let settingsUpdate = TaskSlot()
    /// The batches of renames that have yet to be applied to the settings. The first is in progress.
    private var pendingBatches: [[Rename]] = []

    /// Starts observing `monitor`, and applies the renames that a power cut interrupted. Blocks to read their journal.
    package init(
        automation: AutomationCoordinator, rfid: RFIDController, store: SettingsStore, library: any LibraryBrowsing,
        monitor: UserStoreMonitor
    ) {
        self.automation = automation
        self.rfid = rfid
        self.store = store
        self.library = library
        lists = monitor.userStore.lists
        monitor.renames.observe(self) { this, renames in this.apply(renames) }
        let interruptedRenames = lists.readInterruptedRenames()
        if !interruptedRenames.isEmpty { apply(interruptedRenames) }
    }

    private func apply(_ renames: [Rename]) {
        func update(_ reference: SavedMediaReference) -> SavedMediaReference {
            renames.reduce(reference) { $0.applying($1, in: lists) }
        }
        rfid.updateReferences(update)
        for var alarm in automation.alarms.alarms where alarm.music.map(update) != alarm.music {
            alarm.music = alarm.music.map(update)
            _ = try? automation.alarms.save(alarm)
        }
        pendingBatches.append(renames)
        if pendingBatches.count == 1 { settingsUpdate.start { [self] in await processBatches() } }
    }

    /// Processes one batch at a time, since a setting has its new value only after it is saved.
    private func processBatches() async {
        while let renames = pendingBatches.first {
            let isSaved = await updateSettings(for: renames)
            pendingBatches.removeFirst()
            guard isSaved else { continue }
            // This job follows the writes of the bindings and alarms, and clears the journal if none is pending.
            automation.documents.enqueue { store in
                if store.files.pendingContents.isEmpty { store.lists.renameJournal.remove(renames) }
            }
        }
    }

    /// Applies `renames` to the settings that name music, and returns whether all changes were saved.
    private func updateSettings(for renames: [Rename]) async -> Bool {
        guard let playlists = try? await library.items(of: .playlists, in: 0..<Int.max) else { return false }
        let playlistNames = Set(playlists.map(\.title.folded))
        var isSaved = true
        for row in [Settings.keys.playerStartWith.row, Settings.keys.uiVisitorDirectory.row] {
            let oldValue = store.settings.text(of: row)
            let acceptsNames = row.kind == .music && oldValue != row.defaultText
            let value = renames.reduce(oldValue) {
                applying($1, to: $0, playlistNames: acceptsNames ? playlistNames : nil)
            }
            guard value != oldValue else { continue }
            if row.kind == .music { automation.autoplay.renamedSource = value }
            do { try await store.set(row, to: value) } catch { isSaved = false }
        }
        return isSaved
    }

    /// Returns the setting's `value` after `rename`.
    ///
    /// - Parameter playlistNames: The folded names of all playlists, which take precedence over station names. Nil if
    ///   `value` can only be a path.
    private func applying(_ rename: Rename, to value: String, playlistNames: Set<String>?) -> String {
        // If the setting would not parse the new name as a name, the path or the URL is stored instead.
        func isUsable(_ name: String) -> Bool {
            (try? Settings.keys.playerStartWith.row.check(name)) == name && !name.hasPrefix("/")
                && name != Settings.keys.playerStartWith.row.defaultText
        }
        switch rename {
        case .playlist(let oldName, let newName):
            let newPath = lists.path(ofPlaylist: newName).description
            if Path(value).normalized == lists.path(ofPlaylist: oldName).normalized { return newPath }
            guard let playlistNames, value.folded == oldName.folded,
                value == oldName || !playlistNames.contains(value.folded)
            else { return value }
            return isUsable(newName) ? newName : newPath
        case .station(let address, let oldName, let newName):
            guard let playlistNames, value.folded == oldName.folded, !playlistNames.contains(value.folded) else {
                return value
            }
            return isUsable(newName) && !playlistNames.contains(newName.folded) ? newName : address.description
        }
    }
}
