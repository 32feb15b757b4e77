import TactusCore

/// Translates `key` into the current language, for the screen only. Terminals, logs and protocols use English.
///
/// Each `%s` takes the next argument, and `%2$s` the second. Arguments are neither translated nor searched for `%`.
/// `Scripts/update-languages` collects the text, so it must be one literal. For a `Message`, use `localized`.
package func tr(_ key: StaticString, _ arguments: String...) -> String {
    let text = key.description
    let translation = Language.current.translations?.translation(of: text) ?? text
    return arguments.isEmpty ? translation : Template(translation).filled(with: arguments)
}

/// Translates into the plural form for `count`. `%d` is replaced by `count`, and consumes none of `arguments`.
package func tr(_ singular: String, plural: String, count: Int, _ arguments: String...) -> String {
    let translation = Language.current.translations?.translation(of: singular, count: count)
    return Template(translation ?? (count == 1 ? singular : plural)).filled(with: arguments, count: count.localized)
}

extension Int {
    /// The number with the current language's thousands separator.
    package var localized: String {
        guard magnitude >= 1000 else { return String(self) }
        // TRANSLATORS: Ten thousand. Only the mark between the digits is used.
        return grouped(by: tr("10,000").filter { !$0.isNumber })
    }
}

extension Double {
    package static var decimalMark: String {
        // TRANSLATORS: A half. Only the mark between the digits is used.
        tr("0.5").filter { !$0.isNumber }
    }

    package func localized(decimals: Int) -> String {
        formatted(decimals: decimals).replacing(".", with: Self.decimalMark)
    }
}
