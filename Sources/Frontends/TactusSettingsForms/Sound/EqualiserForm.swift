import TactusConfig
import TactusCore
import TactusDSP
import TactusLocalization
import TactusViewModels

/// The form that edits `audio.eq` with a response curve, presets, and a row for each band.
@MainActor final class EqualiserForm: Form {
    private static let row = Settings.keys.audioEQ.row

    let state = FormState()
    private let settings: any SettingsControlling
    private let preview: SettingPreview
    /// The bands that are being dragged or saved, which replace those of the setting until the save ends.
    private var pendingEqualisation: Equalisation?

    init(_ dependencies: SettingsDependencies) {
        settings = dependencies.settings
        preview = SettingPreview(dependencies)
    }

    var equalisation: Equalisation { pendingEqualisation ?? settings.settings.equaliser }

    func activate() -> [Subscription] { [refresh(on: settings.changes)] }

    var content: FormContent {
        let bands = equalisation.bands
        let curve = FormRow.equaliser("eq.curve", tr("Equaliser"), equalisation) { [self] in
            try await save(Equalisation($0) ?? Equalisation())
        }
        let bandRows = bands.enumerated().map { index, band in
            FormRow.link(
                "band.\(index)", band.frequency.hertzText, value: band.kind.hasGain ? band.gain.decibelText : nil
            ) {
                [self] in makeBandForm(at: index)
            }
        }
        let add = FormRow.action("band.add", tr("Add a band")) { [self] in
            try await editBands { $0.append(EqualiserBand(.peak, frequency: 1000, q: 1)) }
            open(makeBandForm(at: bands.count))
        }
        let sections = [
            FormSection(rows: [curve.previewing { [self] in previewBands($0) }, makePresetPicker()]),
            FormSection(rows: bandRows + [add.icon(.add).enabled(bands.count < Equalisation.maxBands)]),
        ]
        return FormContent(
            tr("Equaliser"), subtitle: bands.isEmpty ? tr("Drag the line to shape the sound") : nil, sections: sections)
    }

    func editBands(_ edit: (inout [EqualiserBand]) -> Void) async throws {
        var edited = equalisation
        edit(&edited.bands)
        try await save(edited)
    }

    private func makePresetPicker() -> FormRow {
        let current = settings.settings
        let choices = FormChoices(
            Settings.equaliserPresets.map(\.formChoice), selectedID: current.text(of: Self.row),
            text: current.equaliserName)
        let picker = FormRow.picker("eq.presets", tr("Presets"), choices) { [self] in
            pendingEqualisation = nil
            try await settings.set(Self.row, to: $0)
        }
        guard case .bands = current.audioEQ else { return picker }
        return picker.confirming(
            tr("Presets"), message: tr("A preset replaces these bands"), button: tr("Replace them"))
    }

    private func previewBands(_ value: FormValue) {
        guard case .text(let text) = value, let dragged = Equalisation(text) else { return }
        pendingEqualisation = dragged
        preview.apply(text, to: Self.row)
        refresh()
    }

    private func save(_ edited: Equalisation) async throws {
        preview.cancel()
        pendingEqualisation = edited
        defer { if pendingEqualisation == edited { pendingEqualisation = nil } }
        try await settings.set(Self.row, to: edited.bands.isEmpty ? "off" : edited.description)
    }
}

extension Settings {
    fileprivate static var equaliserPresets: [SettingRow.Choice] {
        if case .equaliser(let choices) = keys.audioEQ.row.kind { choices } else { [] }
    }

    /// The localized name of the preset or the file in `audio.eq`.
    var equaliserName: String {
        let value = text(of: Self.keys.audioEQ.row)
        return Self.equaliserPresets.first { $0.value == value }?.screenLabel
            ?? (value.hasPrefix("/") ? Path(value).stem.description : tr("Custom"))
    }
}

extension Double {
    /// The gain with its sign and unit, such as "+3.5 dB".
    package var decibelText: String {
        (self > 0 ? "+" : self < 0 ? "−" : "") + abs(self).localized(decimals: self == rounded() ? 0 : 1) + " dB"
    }

    /// The frequency with its unit, such as "1.4 kHz".
    var hertzText: String {
        self < 1000 ? "\(localized(decimals: 0)) Hz" : "\((self / 1000).localized(decimals: 1)) kHz"
    }
}
