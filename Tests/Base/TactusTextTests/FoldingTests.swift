import TactusText
import Testing

struct FoldingTests {
    @Test(arguments: [
        ("BJÖRK", "bjork"), ("Bjo\u{308}rk", "bjork"), ("Straße", "strasse"), ("Łódź", "lodz"), ("İÇ", "ic"),
        ("Æon\u{A0}Œuvre", "aeon oeuvre"), ("Ê\u{301}", "e"), ("ÉΩ\u{301}Éか\u{3099}É", "eωeがe"), ("5 µM", "5 μm"),
    ])
    func latinLettersFoldAloneAndBesideOtherScripts(text: String, expected: String) {
        #expect(text.foldedBytes == Array(expected.utf8))
    }
}
