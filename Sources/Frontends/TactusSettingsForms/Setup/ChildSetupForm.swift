import TactusConfig
import TactusCore
import TactusLocalization
import TactusViewModels

/// The flow that turns the device into a child's player. Nothing changes until Start is chosen and a PIN is set.
@MainActor final class ChildSetupForm: Form {
    private static let suggestedVolumeLimit = 60

    let state = FormState()
    private let dependencies: SettingsDependencies
    /// The child's directory, or nil for the whole library.
    private var directory: Path?
    private var volumeLimit: Int
    private var dailyLimit: String

    init(_ dependencies: SettingsDependencies) {
        self.dependencies = dependencies
        let settings = dependencies.settings.settings
        directory = settings.uiVisitorDirectory.map { Path($0) }.flatMap { $0.isAbsolute ? $0 : nil }
        volumeLimit = settings.volumeMax == 100 ? Self.suggestedVolumeLimit : settings.volumeMax
        dailyLimit = settings.text(of: Settings.keys.clockDailyLimit.row)
    }

    var content: FormContent {
        let library = dependencies.session.library
        guard library.status.tracks > 0 else {
            return FormContent(
                tr("Set up for a child"), placeholder: SettingsMenu(dependencies).makeNoMusicPlaceholder())
        }
        let limitRow = Settings.keys.clockDailyLimit.row
        let limits: [SettingRow.Choice] = if case .suggestions(let choices) = limitRow.kind { choices } else { [] }
        let directoryRow = FormRow.link(
            "folder", tr("Music folder"), value: directory?.name.description.printable ?? tr("The whole library")
        ) {
            [self] in makeDirectoryPicker(library: library) { [self] in directory = $0 }
        }
        let rows: [FormRow] = [
            directoryRow.help(tr("Each album or story becomes a cover")),
            .slider("limit", tr("Volume limit"), FormNumber(percent: volumeLimit, in: 10...100)) { [self] in
                volumeLimit = $0
            },
            .picker(
                "daily_limit", limitRow.title.localized, FormChoices(limits.map(\.formChoice), selectedID: dailyLimit)
            ) { [self] in dailyLimit = $0 },
        ]
        return FormContent(
            tr("Set up for a child"),
            sections: [FormSection(footer: tr("Start asks for a PIN, which locks the settings."), rows: rows)],
            primaryAction: .action("start", tr("Start")) { [self] in start() })
    }

    private func start() {
        let keys = Settings.keys
        let changes = [
            (keys.uiVisitorDirectory.row, directory?.description ?? "all"), (keys.volumeMax.row, String(volumeLimit)),
            (keys.clockDailyLimit.row, dailyLimit),
        ]
        startVisitorMode(preset: .child, changes: changes, settings: dependencies.settings)
    }
}

extension SettingsMenu {
    func makeNoMusicPlaceholder() -> FormPlaceholder {
        .init(
            icon: .music, title: tr("No music yet"),
            action: .link("message.command", tr("Add music")) { makeAddMusicForm() })
    }
}
