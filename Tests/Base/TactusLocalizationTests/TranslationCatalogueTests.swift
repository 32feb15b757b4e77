import TactusCore
import TactusLocalization
import Testing

/// `Scripts/lint` holds the template to the sources, and these hold each catalogue to the template.
@Suite struct TranslationCatalogueTests {
    private static let translated = Language.all.filter { $0 != .en }

    private func placeholders(in text: String) -> Set<Template.Piece> {
        Set(Template(text).pieces.filter { if case .text = $0 { false } else { true } })
    }

    @Test(arguments: translated) func allThatIsMarkedIsTranslated(language: Language) throws {
        let done = try POFile(at: language.catalogueFile).entries.filter(\.isTranslated)
        let keys = Set(done.map { [$0.sourceText, $0.plural] })
        let marked = try POFile(at: Language.directory / "tactus.pot").entries
        #expect(marked.count > 300)
        #expect(marked.filter { !keys.contains([$0.sourceText, $0.plural]) }.map(\.sourceText) == [])
    }

    @Test(arguments: translated) func placeholdersAndPluralFormsMatch(language: Language) throws {
        let catalogue = try POFile(at: language.catalogueFile)
        let forms = Set((0...200).map(try #require(catalogue.pluralRule).form))
        for entry in catalogue.entries where entry.isTranslated {
            let expected = placeholders(in: entry.plural ?? entry.sourceText)
            #expect(entry.translations.allSatisfy { placeholders(in: $0) == expected }, "\(entry.sourceText)")
            #expect(Set(entry.translations.indices) == (entry.plural == nil ? [0] : forms), "\(entry.sourceText)")
        }
    }
}
