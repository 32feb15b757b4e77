import TactusCore
import TactusLocalization

/// The parser and formatter of one type of setting value. Parsing is lenient, and formatting is canonical.
package struct ValueFormat<Value>: Sendable {
    package let expected: Message
    var kind = SettingRow.Kind.text
    /// The keywords that are suggested for a misspelt value.
    var choices: [String] = []
    /// Whether a value is arbitrary text, rather than a number or a keyword.
    var takesFreeText = false
    package let parse: @Sendable (String) -> Value?
    let text: @Sendable (Value) -> String

    /// Returns a format that also accepts the keyword `word`, such as `auto`, and parses it as nil.
    func or(_ word: String) -> ValueFormat<Value?> {
        let spellings = word == "off" ? ["off", "no", "false", "never", "none", "disabled", "0"] : [word, ""]
        var kind = SettingRow.Kind.text
        if case .choice(let others) = self.kind { kind = .choice([SettingRow.Choice(word: word)] + others) }
        if self.kind == .toggle { kind = .choice([word, "on", "off"].map(SettingRow.Choice.init)) }
        // TRANSLATORS: What a setting takes: a word such as "auto", or else values of some kind.
        let expected = translatable("\(word), or \(expected)")
        return ValueFormat<Value?>(
            expected: expected, kind: kind, choices: [word] + choices, takesFreeText: takesFreeText,
            parse: { spellings.contains($0.lowercased()) ? .some(nil) : parse($0).map { .some($0) } },
            text: { $0.map(text) ?? word })
    }

    /// Returns the format with the editor `kind` in place of its type's default.
    func withEditor(_ kind: SettingRow.Kind) -> Self {
        var format = self
        format.kind = kind
        return format
    }

    func suggesting(_ values: String...) -> Self { withEditor(.suggestions(values.map(SettingRow.Choice.init))) }
}

extension ValueFormat<Bool> {
    package static var toggle: Self {
        let words = [true: ["on", "yes", "true", "1", "enabled"], false: ["off", "no", "false", "0", "disabled"]]
        return Self(
            expected: translatable("on or off"), kind: .toggle, choices: ["on", "off"],
            parse: { input in words.first { $0.value.contains(input.lowercased()) }?.key }, text: { $0 ? "on" : "off" })
    }
}

extension ValueFormat<Int> {
    /// Returns the format of an integer in `range`. The screen offers tenths of the range, and `finerSteps`.
    static func integer(_ range: ClosedRange<Int>, unit: String, finerSteps: [Int] = []) -> Self {
        let steps = Set((1...10).map { range.upperBound * $0 / 10 } + finerSteps + [range.lowerBound])
        return Self(
            expected: translatable("a whole number from \(range.lowerBound) to \(range.upperBound)"),
            kind: .steps(steps.filter(range.contains).sorted(), unit: unit),
            parse: { input in
                guard let (number, suffix) = parseQuantity(input), suffix.isEmpty || suffix == unit else { return nil }
                return Int(exactly: number).flatMap { range.contains($0) ? $0 : nil }
            }, text: { String($0) })
    }
}

extension ValueFormat<Double> {
    static func number(_ range: ClosedRange<Double>, unit: String = "") -> Self {
        Self(
            expected: translatable(
                "a number from \(JSON.number(range.lowerBound)) to \(JSON.number(range.upperBound))"),
            parse: {
                parseQuantity($0).flatMap {
                    ["", unit].contains($0.unit) && range.contains($0.number) ? $0.number : nil
                }
            },
            text: { JSON.number($0).description })
    }
}

extension ValueFormat<Duration> {
    /// Returns the format of a duration. A number with no unit counts as `bareUnit`, and `words` name fixed durations.
    package static func time(
        from minimum: Duration = .zero, upTo limit: Duration, bareUnit: String = "s", words: [String: Duration] = [:]
    ) -> Self {
        let units: [(names: [String], seconds: Double)] = [
            (["h", "hr", "hour", "hours"], 3600), (["min", "m", "mins", "minute", "minutes"], 60),
            (["s", "sec", "secs", "second", "seconds"], 1), (["ms"], 0.001),
        ]
        let text: @Sendable (Duration) -> String = { time in
            let unit = units.first { time.seconds >= $0.seconds && time.seconds.remainder(dividingBy: $0.seconds) == 0 }
            return "\(JSON.number(time.seconds / (unit?.seconds ?? 1)))\(unit?.names[0] ?? "s")"
        }
        return Self(
            expected: translatable("a time from \(text(minimum)) to \(text(limit)), in ms, s, min or h"),
            choices: words.keys.sorted(),
            parse: { input in
                if let fixed = words[input.lowercased()] { return fixed }
                guard let (number, name) = parseQuantity(input),
                    let unit = units.first(where: { $0.names.contains(name.isEmpty ? bareUnit : name) }),
                    (minimum...limit).contains(Duration(clampingSeconds: number * unit.seconds))
                else { return nil }
                return Duration(clampingSeconds: number * unit.seconds)
            }, text: text)
    }
}

extension ValueFormat<String> {
    static func choice(_ words: [String]) -> Self {
        Self(
            expected: translatable("one of \(words.joined(separator: ", "))"),
            kind: .choice(words.map(SettingRow.Choice.init)),
            choices: words,
            parse: { input in words.first { $0 == input.lowercased() } }, text: { $0 })
    }

    static func text(
        _ expected: Message, choices: [String] = [], isValid: @escaping @Sendable (String) -> Bool = { !$0.isEmpty }
    ) -> Self {
        Self(
            expected: expected, choices: choices, takesFreeText: true,
            parse: { choices.contains($0.lowercased()) ? $0.lowercased() : isValid($0) ? $0 : nil }, text: { $0 })
    }
}

extension ValueFormat where Value: CaseIterable & RawRepresentable<String> & Sendable {
    static var choice: Self {
        let words = ValueFormat<String>.choice(Value.allCases.map(\.rawValue))
        return Self(
            expected: words.expected, kind: words.kind, choices: words.choices,
            parse: { words.parse($0).flatMap(Value.init) }, text: { $0.rawValue })
    }
}

extension SettingRow.Choice {
    /// The labels that `init(word:)` derives at run time, listed so that they are extracted for translation.
    private static let wordLabels = [
        translatable("On"), translatable("Off"), translatable("Clock"), translatable("Keys"),
        translatable("Knob"), translatable("Track"), translatable("Album"), translatable("Hardware"),
        translatable("Software"), translatable("Fixed"), translatable("Pages"),
        translatable("Wall"), translatable("Exhibit"), translatable("Loop"), translatable("Wait"), translatable("None"),
    ]

    /// The label in the current language. Unlike `label.localized`, it also translates numbers and units of time.
    package var screenLabel: String {
        let words = label.description.split(separator: " ").map(String.init)
        guard let number = words.first, Double(number) != nil else { return label.localized }
        let localized = number.replacing(".", with: Double.decimalMark)
        return switch words.dropFirst() {
        case []: localized
        case ["s"]: tr("%s s", localized)
        case ["min"]: tr("%s min", localized)
        case ["h"]: tr("%s h", localized)
        default: label.localized
        }
    }

    init(word: String) {
        let number = word.prefix { $0.isNumber || $0 == "." }
        let label =
            number.isEmpty
            ? word.prefix(1).uppercased() + word.dropFirst() : "\(number) \(word.dropFirst(number.count))".trimmed
        self.init(word, label: word == "auto" ? translatable("Automatic") : Message(key: label))
    }
}

extension ValueFormat<Size> {
    package static func size(_ range: ClosedRange<Double>, example: String) -> Self {
        Self(
            expected: translatable(
                "WIDTHxHEIGHT such as \(example), each from \(Int(range.lowerBound)) to \(Int(range.upperBound))"),
            parse: { input in
                let sides = input.split(omittingEmptySubsequences: false) { "xX×*".contains($0) }.map {
                    parseQuantity($0.trimmed)
                }
                let lengths = sides.compactMap { $0 }.filter {
                    range.contains($0.number) && ["", "mm"].contains($0.unit)
                }
                return sides.count == 2 && lengths.count == 2
                    ? Size(width: lengths[0].number, height: lengths[1].number) : nil
            }, text: { "\(JSON.number($0.width))x\(JSON.number($0.height))" })
    }
}

extension ValueFormat<Rotation> {
    package static var rotation: Self {
        Self(
            expected: translatable("0, 90, 180 or 270"),
            kind: .choice(Rotation.allCases.map { SettingRow.Choice("\($0.rawValue)", label: "\($0.rawValue)°") }),
            parse: { ValueFormat<Int>.integer(0...270, unit: "°").parse($0).flatMap(Rotation.init) },
            text: { String($0.rawValue) })
    }
}

extension ValueFormat<WeeklySchedule> {
    static var hours: Self {
        Self(
            expected: translatable("hours such as 19:30-7:00, or Mon-Fri 9:00-17:00, Sat 10:00-14:00"),
            parse: WeeklySchedule.init(parsing:), text: { $0.description })
    }
}

extension ValueFormat<UInt32> {
    /// The format of an RGB colour. It is written without `#`, which would start a comment.
    static var colour: Self {
        Self(
            expected: translatable("a colour in hexadecimal, such as FFB35C"),
            parse: { input in
                let digits = input.trimmingPrefix("#")
                let hexDigits = digits.count == 3 ? digits.map { "\($0)\($0)" }.joined() : String(digits)
                return hexDigits.count == 6 && hexDigits.allSatisfy(\.isHexDigit) ? UInt32(hexDigits, radix: 16) : nil
            }, text: { String(String($0 | 1 << 24, radix: 16, uppercase: true).dropFirst()) })
    }
}

extension SettingRow.Kind {
    static let colours = Self.suggestions([
        .init("auto", label: translatable("Automatic")), .init("FF7A70", label: translatable("Red")),
        .init("FFD84D", label: translatable("Yellow")), .init("6FDC8C", label: translatable("Green")),
        .init("6CB8FF", label: translatable("Blue")), .init("C9A0FF", label: translatable("Purple")),
    ])
}

extension ValueFormat<[Path]> {
    /// The format of a list of directories. A comma separates two only before a slash, so names may contain commas.
    static var directories: Self {
        Self(
            expected: translatable("absolute folders, with commas between them and no quotes"), takesFreeText: true,
            parse: { input in
                var names: [String] = []
                for piece in input.split(separator: ",") where !piece.trimmed.isEmpty {
                    let startsDirectory = piece.trimmed.hasPrefix("/") || names.isEmpty
                    names.append(startsDirectory ? String(piece) : names.removeLast() + "," + piece)
                }
                let directories = names.map { Path($0.trimmed).normalized }
                // A list with quoted items or semicolons would otherwise be accepted as one path.
                let hasWrongSeparators = input.contains("\",") || input.replacing(" ", with: "").contains(";/")
                return directories.allSatisfy(\.isAbsolute) && !hasWrongSeparators ? directories : nil
            }, text: { $0.map(\.description).joined(separator: ", ") })
    }
}

/// Parses a number with a decimal point or comma, and the unit after it. `1,000` is ambiguous, and is rejected.
private func parseQuantity(_ input: String) -> (number: Double, unit: String)? {
    let digits = input.prefix { $0.isASCII && ($0.isNumber || ".,+-".contains($0)) }
    guard digits.drop(while: { $0 != "," }).count != 4, let number = Double(digits.replacing(",", with: ".")),
        number.isFinite
    else { return nil }
    return (number, input.dropFirst(digits.count).trimmed.lowercased())
}
