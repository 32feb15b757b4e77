import TactusConfig
import TactusCore
import TactusLocalization
import TactusMounts
import TactusUpdates
import TactusViewModels

/// The form that installs an update from a USB drive, an upload or `update.url`, and rolls one back.
@MainActor final class UpdatesForm: Form {
    let state = FormState()
    private let updates: any UpdateControlling
    private let drives: any DriveProviding
    private let dependencies: SettingsDependencies
    private var files: [Path] = []
    private var loading: Subscription?

    private init(_ dependencies: SettingsDependencies) {
        self.dependencies = dependencies
        updates = dependencies.system.updates
        drives = dependencies.system.backup
    }

    /// Returns the row that opens the form. On a system that has no slots, it says how to update the package instead.
    static func makeRow(_ dependencies: SettingsDependencies) -> FormRow {
        let status = dependencies.system.updates.status
        guard let running = status.running else {
            return FormRow.info("settings.package_updates", tr("Updates")).icon(.update)
                .help(tr("Over SSH, install a newer Tactus package with apt"))
        }
        return FormRow.link("settings.updates", tr("Updates"), value: status.phaseText ?? running.version) {
            UpdatesForm(dependencies)
        }.icon(.update)
    }

    func activate() -> [Subscription] {
        reloadFiles()
        return [refresh(on: updates.changes), drives.changes.observe { [weak self] in self?.reloadFiles() }]
    }

    var content: FormContent {
        let status = updates.status
        let sections: [FormSection] =
            switch status.phase {
            case .idle: makeNoticeSections(status) + makeSourceSections(status)
            case .checking, .downloading, .installing: [makeProgressSection(status)]
            case .available: makeNoticeSections(status) + makeCandidateSections(status)
            case .restartRequired: makeNoticeSections(status) + [makeRestartSection(status)]
            }
        return FormContent(tr("Updates"), sections: sections)
    }

    /// Returns the error of the last operation, and the notice of an automatic rollback.
    private func makeNoticeSections(_ status: UpdateStatus) -> [FormSection] {
        var sections: [FormSection] = []
        if let error = status.error {
            let row = FormRow.info("update.error", tr("The update failed")).icon(.warning)
            sections.append(FormSection(footer: error.screenText, rows: [row]))
        }
        if status.failed != nil, let running = status.running, status.phase == .idle {
            let row = FormRow.action("update.dismiss", tr("Dismiss the warning")) { [self] in
                start { try await $0.dismissFailure() }
            }
            let text = UpdateError.trialFailed(running: running).screenText
            sections.append(FormSection(footer: text, rows: [row.icon(.warning)]))
        }
        return sections
    }

    private func makeSourceSections(_ status: UpdateStatus) -> [FormSection] {
        let version = FormRow.info("update.version", tr("Version"), value: status.running?.title)
        let fileRows = files.enumerated().map { index, file in
            FormRow.action("update.file.\(index)", file.stem.description.printable) { [self] in
                start { try await $0.inspect(file) }
            }.icon(.drive).help(tr("On a USB drive"))
        }
        let hint = FormRow.info("update.no_file", tr("Plug in a drive with an update"))
        let check = FormRow.action("update.check", tr("Check for an update")) { [self] in
            start { try await $0.checkURL() }
        }
        let hasURL = dependencies.settings.settings.updateURL != nil
        let server = FormRow.link("update.server", tr("Update server")) { [self] in makeServerForm() }
        return [
            FormSection(rows: [version]),
            FormSection(rows: fileRows.isEmpty ? [hint] : fileRows),
            FormSection(
                footer: status.isUpToDate ? tr("There is no newer version.") : nil,
                rows: (hasURL ? [check.icon(.refresh)] : []) + [server.icon(.server)]),
            FormSection(rows: status.previous.map { [makeRollbackRow(to: $0)] } ?? []),
        ]
    }

    private func makeServerForm() -> any Form {
        SettingListForm(dependencies) { form in
            let footer = tr("Automatic updates run outside the opening hours, or else at night.")
            let section = FormSection(footer: footer, rows: [form[\.updateURL], form[\.updateAutomatic]])
            return FormContent(tr("Update server"), sections: [section])
        }
    }

    private func makeRollbackRow(to release: SystemRelease) -> FormRow {
        let row = FormRow.action("update.rollback", tr("Roll back"), value: release.title) { [self] in
            showNotice(tr("Restarting"))
            start { try await $0.rollBack() }
        }
        return row.icon(.restore).confirming(
            tr("Return to version %s?", release.version), message: tr("Music and settings stay"), button: tr("Restart"))
    }

    private func makeProgressSection(_ status: UpdateStatus) -> FormSection {
        let progress = FormRow.progress(
            "update.progress", status.phaseText ?? "", fraction: status.percent.map { Double($0) / 100 },
            text: status.candidate?.release.title)
        let cancel = FormRow.action("update.cancel", tr("Cancel")) { [updates] in updates.cancel() }
        guard status.phase == .installing else {
            return FormSection(rows: status.phase == .downloading ? [progress, cancel] : [progress])
        }
        return FormSection(footer: tr("You can leave this page. The music keeps playing."), rows: [progress])
    }

    private func makeCandidateSections(_ status: UpdateStatus) -> [FormSection] {
        let install = FormRow.action("update.install", tr("Install")) { [self] in start { try await $0.install() } }
        let cancel = FormRow.action("update.cancel", tr("Cancel")) { [updates] in updates.cancel() }
        let version = FormRow.info("update.new_version", tr("New version"), value: status.candidate?.release.title)
        let notes = status.candidate.flatMap { $0.notes.isEmpty ? nil : $0.notes }
        return [FormSection(footer: notes, rows: [version, install.icon(.update), cancel.icon(.remove)])]
    }

    private func makeRestartSection(_ status: UpdateStatus) -> FormSection {
        let version = FormRow.info("update.new_version", tr("New version"), value: status.candidate?.release.title)
        let restart = FormRow.action("update.restart", tr("Restart")) { [self] in
            showNotice(tr("Restarting"))
            start { try await $0.restart() }
        }
        let cancel = FormRow.action("update.cancel", tr("Cancel the update")) { [self] in
            start { try await $0.rollBack() }
        }
        return FormSection(
            footer: tr("Restart to finish. Switching off at the plug cancels the update."),
            rows: [version, restart.icon(.power), cancel.icon(.remove)])
    }

    /// Starts `operation`, which outlives the form. Its progress and its error appear in `updates.status`.
    private func start(_ operation: @escaping @MainActor (any UpdateControlling) async throws -> Void) {
        Task { [updates] in try? await operation(updates) }
    }

    private func reloadFiles() {
        loading = load { [self] in files = await drives.listUSBFiles(withExtension: BundleManifest.fileExtension) }
    }
}

extension UpdateStatus {
    /// The localized name of `phase`, or nil while nothing is under way.
    fileprivate var phaseText: String? {
        switch phase {
        case .idle: nil
        case .checking: tr("Checking…")
        case .downloading: tr("Downloading…")
        case .available: tr("Available")
        case .installing: tr("Installing…")
        case .restartRequired: tr("Restart needed")
        }
    }
}
