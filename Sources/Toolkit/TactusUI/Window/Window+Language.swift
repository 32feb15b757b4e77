import TactusLocalization

extension Window {
    /// Sets the glyph variants and the layout direction that `language` is written with.
    package func setLanguage(_ language: Language) {
        self.language = language.glyphForms
        layoutDirection = language.isRightToLeft ? .rightToLeft : .leftToRight
    }
}
