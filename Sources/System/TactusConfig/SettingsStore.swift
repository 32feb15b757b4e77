import TactusCore

/// The owner of the running kiosk's `Settings`. It reloads and saves their files off the UI thread.
@MainActor
package final class SettingsStore {
    package private(set) var settings: Settings
    /// Emits the new settings after each change.
    package let changes = Signal<Settings>()
    package private(set) var sources: SettingsSources
    package let saver: Saver
    /// The changes that have not been written yet, by setting name. A nil value removes the override.
    package private(set) var unsaved: [String: String?] = [:]
    private let diskQueue = BackgroundQueue(name: "settings")
    private let clock: any Scheduler
    /// The setting that is applied temporarily, its previous command-line value, and the timer that reverts it.
    private var trial: (name: String, previousValue: String?, timer: Timer)?

    package init(sources: SettingsSources, clock: any Scheduler) {
        self.sources = sources
        self.sources.isForKiosk = true
        self.clock = clock
        settings = self.sources.load()
        saver = Saver(queue: diskQueue, clock: clock)
        saver.changes.observe(self) { $0.clearUnsavedChanges() }
    }

    /// `sources` without the value that is applied temporarily.
    package var sourcesWithoutTrial: SettingsSources {
        var permanent = sources
        if let trial { permanent.commandLine[trial.name] = trial.previousValue }
        return permanent
    }

    /// Reads the files again, and returns once the result is in `settings`.
    package func reload() async {
        let loaded = await diskQueue.runToCompletion { [sources] in sources.load() }
        guard loaded != settings else { return }
        settings = loaded
        changes.emit(loaded)
    }

    /// Starts `reload()` without waiting for it.
    package func setNeedsReload() { Task { await reload() } }

    /// Selects the per-output values of `card`, the sound card that `audio.device = auto` resolved to.
    package func setAutomaticOutput(_ card: String?) {
        guard card != sources.automaticOutput else { return }
        sources.automaticOutput = card
        setNeedsReload()
    }

    /// Sets `row` to `input` for `time` without saving, so that a power cut also reverts it. `set` makes it permanent.
    package func applyTemporarily(_ row: SettingRow, as input: String, for time: Duration) throws(TactusError) {
        let text = try row.check(input)
        dropTrial()
        trial = (
            row.name, sources.commandLine[row.name], clock.schedule(after: time) { [weak self] in self?.endTrial() }
        )
        sources.commandLine[row.name] = text
        setNeedsReload()
    }

    package func endTrial() {
        dropTrial()
        setNeedsReload()
    }

    private func dropTrial() {
        guard let trial = trial.take() else { return }
        trial.timer.cancel()
        sources.commandLine[trial.name] = trial.previousValue
    }

    /// Saves an override and applies it, in place of any command-line value. A nil `input` removes the override.
    ///
    /// - Throws: A usage error for an invalid value. If a valid value cannot be saved, it is applied all the same, the
    ///   error is thrown, and the save is retried.
    package func set(_ row: SettingRow, to input: String?) async throws {
        let text = try input.map { try row.check($0) }
        _ = try Overrides.text(of: [row.name: text ?? ""])
        if trial?.name == row.name { dropTrial() }
        let edits = settings.changes(setting: row, to: text)
        unsaved.merge(edits) { $1 }
        let error = await saveUnsavedChanges()
        if let error, error.code == .usage {
            for name in edits.keys { unsaved[name] = nil }
            _ = await saveUnsavedChanges()
            throw error
        }
        for name in edits.keys where error == nil && unsaved[name] == .some(text) { unsaved[name] = nil }
        sources.commandLine[row.name] = error == nil ? nil : text
        if error != nil, text == nil { await maskOverride(of: row) }
        await reload()
        if let error { throw TactusError("\(error). The change holds, and saving it will be tried again.") }
    }

    /// Applies the configuration file's value of `row`, while the override that hides it cannot be removed.
    private func maskOverride(of row: SettingRow) async {
        let savedName = settings.savedName(of: row)
        let text = await diskQueue.runToCompletion { [file = sources.file] in
            var configured = Settings()
            configured.read(file)
            return configured.text(of: row)
        }
        if case .some(.none) = unsaved[savedName] { sources.commandLine[row.name] = text }
    }

    /// Writes `unsaved` to the overrides file, and returns the error of the first attempt.
    private func saveUnsavedChanges() async -> TactusError? {
        await saver.saveAndReturnError { [sources, unsaved] in
            if !unsaved.isEmpty { try sources.overrides.apply(unsaved) }
        }
    }

    /// Removes the in-memory copies of the changes once a retry has written them.
    private func clearUnsavedChanges() {
        guard saver.error == nil else { return }
        for name in unsaved.keys { sources.commandLine[String(name.cut(at: "@").head)] = nil }
        unsaved = [:]
        setNeedsReload()
    }

    /// Blocks until the changes are written, or `timeout` passes. Those that failed are tried once more.
    package func finishSaving(timeout: Duration = .seconds(3)) { saver.flush(timeout: timeout) }

}
