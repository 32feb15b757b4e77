import TactusCore

extension Message {
    /// The text in the current language, looked up by `key`. A key with no translation stays English.
    package var localized: String {
        guard let key, let translation = Language.current.translations?.translation(of: key) else {
            return joined(with: arguments.map(\.localized))
        }
        return arguments.isEmpty ? translation : Template(translation).filled(with: arguments.map(\.localized))
    }
}

extension UserFacingError {
    /// The screen's message and advice, in the current language.
    package var screenText: String {
        let text = screenMessage.localized
        // A message that starts with an argument, such as a file name, keeps that argument's case.
        let startsWithArgument = screenMessage.key?.hasPrefix("%s") == true && screenMessage.arguments.first?.key == nil
        let sentence = startsWithArgument ? text : text.prefix(1).uppercased() + text.dropFirst()
        // TRANSLATORS: Joins two sentences: what is wrong, and what to do about it.
        return screenAdvice.map { tr("%1$s. %2$s", sentence, $0.localized) } ?? sentence
    }
}
