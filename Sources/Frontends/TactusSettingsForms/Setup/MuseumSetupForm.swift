import TactusConfig
import TactusCore
import TactusLocalization
import TactusViewModels

/// The flow that turns the device into a listening station. Nothing changes until Start is chosen and a PIN is set.
@MainActor final class MuseumSetupForm: Form {
    let state = FormState()
    private let dependencies: SettingsDependencies
    private var directory: Path?
    private var title: String
    private var volume: Int

    init(_ dependencies: SettingsDependencies) {
        self.dependencies = dependencies
        let settings = dependencies.settings.settings
        title = settings.exhibitTitle
        volume = settings.playerStartVolume ?? 40
    }

    var content: FormContent {
        let library = dependencies.session.library
        guard library.status.tracks > 0 else {
            return FormContent(
                tr("Set up a museum station"), placeholder: SettingsMenu(dependencies).makeNoMusicPlaceholder())
        }
        let directoryRow = FormRow.link(
            "folder", tr("Exhibit folder"), value: directory?.name.description.printable ?? tr("Choose it first")
        ) {
            [self] in makeDirectoryPicker(library: library) { [self] in try await selectDirectory($0) }
        }
        let rows: [FormRow] = [
            directoryRow.help(tr("Recordings, pictures and texts")),
            .text("exhibit_title", tr("Exhibit title"), FormText(title, kind: .name)) { [self] in try setTitle($0) },
            .slider("level", tr("Start volume"), FormNumber(percent: volume, in: 20...100)) { [self] in volume = $0 },
        ]
        return FormContent(
            tr("Set up a museum station"),
            sections: [FormSection(footer: tr("Start asks for a PIN, which locks the settings."), rows: rows)],
            primaryAction: .action("start", tr("Start")) { [self] in try start() })
    }

    private func selectDirectory(_ newDirectory: Path) async throws {
        guard try await !dependencies.session.library.exhibit(in: newDirectory).editions.isEmpty else {
            throw TactusError(
                translatable("This folder has no recordings"), code: .notFound,
                screenAdvice: translatable("Choose another folder."))
        }
        if title.isEmpty || title == directory?.name.description { try? setTitle(newDirectory.name.description) }
        directory = newDirectory
    }

    private func setTitle(_ text: String) throws {
        guard let checked = try? Settings.keys.exhibitTitle.row.check(text) else {
            throw TactusError.usage(translatable("That name is too long"))
        }
        title = checked
    }

    private func start() throws {
        guard let directory else { throw TactusError.usage(translatable("Choose the exhibit folder first")) }
        let keys = Settings.keys
        let changes = [
            (keys.uiVisitorDirectory.row, directory.description), (keys.exhibitTitle.row, title),
            (keys.playerStartVolume.row, String(volume)), (keys.displayIdle.row, IdleScreen.attract.rawValue),
            (keys.displayBlankAfter.row, "2min"),
        ]
        startVisitorMode(preset: .museum, changes: changes, settings: dependencies.settings)
    }
}
