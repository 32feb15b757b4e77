import TactusCore
import TactusDSP
import TactusLocalization
import TactusViewModels

/// The editor of one equaliser band.
extension EqualiserForm {
    /// The centre frequencies of the third-octave bands, in hertz.
    private static let frequencySteps: [Double] = [
        20, 25, 32, 40, 50, 63, 80, 100, 125, 160, 200, 250, 315, 400, 500, 630, 800, 1000, 1250, 1600, 2000, 2500,
        3150,
        4000, 5000, 6300, 8000, 10000, 12500, 16000, 20000,
    ]
    private static let gainSteps = Array(stride(from: -15.0, through: 15, by: 0.5))
    private static let qSteps: [Double] = [0.2, 0.3, 0.5, 0.7, 1, 1.4, 2, 2.8, 4, 5.6, 8, 11, 16, 20]

    func makeBandForm(at index: Int) -> any Form {
        BasicForm { [self] form in
            guard let band = equalisation.bands.dropFirst(index).first else {
                return FormContent(tr("Equaliser"), rows: [])
            }
            let rows = [
                makeKindPicker(for: band, at: index),
                makeStepper(
                    "frequency", tr("Frequency"), band.frequency.hertzText, \.frequency, Self.frequencySteps, at: index),
                makeStepper("gain", tr("Gain"), band.gain.decibelText, \.gain, Self.gainSteps, at: index).enabled(
                    band.kind.hasGain),
                makeStepper("q", "Q", band.q.localized(decimals: 1), \.q, Self.qSteps, at: index).help(
                    tr("Higher is narrower")),
            ]
            let remove = FormRow.action("remove", tr("Remove")) { [self] in
                try await editBands { if $0.indices.contains(index) { $0.remove(at: index) } }
                form.close()
            }
            let confirmedRemove = remove.destructive().confirming(tr("Remove this band?"), button: tr("Remove"))
            return FormContent(
                band.frequency.hertzText, sections: [FormSection(rows: rows), FormSection(rows: [confirmedRemove])])
        }
    }

    private func makeKindPicker(for band: EqualiserBand, at index: Int) -> FormRow {
        let kinds = EqualiserBand.Kind.editableKinds
        let choices = FormChoices(kinds.map { FormChoice($0.kind.rawValue, $0.title) }, selectedID: band.kind.rawValue)
        return .picker("kind", tr("Filter type"), choices) { [self] id in
            guard let kind = EqualiserBand.Kind(rawValue: id) else { return }
            try await editBands {
                $0[index] = EqualiserBand(
                    kind, frequency: band.frequency, gain: kind.hasGain ? band.gain : 0, side: band.side)
            }
        }
    }

    /// Creates a stepper whose value is the index of the element of `steps` that is nearest to the band's `property`.
    private func makeStepper(
        _ id: String, _ title: String, _ text: String, _ property: WritableKeyPath<EqualiserBand, Double>,
        _ steps: [Double], at index: Int
    ) -> FormRow {
        let value = equalisation.bands[index][keyPath: property]
        let nearestIndex = steps.indices.min { abs(steps[$0] - value) < abs(steps[$1] - value) } ?? 0
        return .stepper(id, title, FormNumber(nearestIndex, in: 0...steps.count - 1, text: text)) { [self] stepIndex in
            try await editBands { $0[index][keyPath: property] = steps[stepIndex] }
        }
    }
}
