import TactusCore
import TactusDSP

extension ValueFormat<EqualiserSpec> {
    static var equaliser: Self {
        let presets = EqualiserPreset.allCases.map(\.rawValue)
        let choices = EqualiserPreset.allCases.map { SettingRow.Choice($0.rawValue, label: $0.label) }
        return Self(
            expected: translatable("off, one of \(presets.joined(separator: ", ")), or the absolute path of a file"),
            kind: .equaliser([.init("off", label: translatable("Off"))] + choices), choices: ["off"] + presets,
            takesFreeText: true, parse: { EqualiserSpec($0) }, text: { $0.description })
    }
}

extension ValueFormat<Int> {
    static var tone: Self { integer(-12...12, unit: "db").withEditor(.steps(Array(-12...12), unit: "db")) }
}

private let meterChoices = [
    SettingRow.Choice("vu", label: translatable("VU meters")), .init("spectrum", label: translatable("Spectrum")),
]

extension ValueFormat<MeterStyle> {
    static var meters: Self { choice.withEditor(.choice(meterChoices)) }
}

extension ValueFormat<IdleScreen> {
    static var idle: Self {
        let screens: [SettingRow.Choice] = [
            .init("blank", label: translatable("Screen off")), .init(word: "clock"),
            .init("attract", label: translatable("Welcome screen")),
        ]
        return choice.withEditor(.choice(screens + meterChoices))
    }
}
