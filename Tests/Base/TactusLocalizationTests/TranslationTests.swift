import TactusCore
import TactusLocalization
import Testing

@Suite struct TranslationTests {
    private func file(_ text: String) throws -> POFile { try POFile(Array(text.utf8)) }

    @Test func argumentsStayText() {
        #expect(tr("%2$s, 100% %1$s", "%s", "%d %1$s") == "%d %1$s, 100% %s")
        #expect(Language.de.withCurrent { tr("Added to “%s”", "Settings") } == "Zu „Settings“ hinzugefügt")
    }

    @Test func arabicHasSixPluralForms() throws {
        let rule = try #require(try POFile(at: Language.ar.catalogueFile).pluralRule)
        #expect([0, 1, 2, 3, 10, 11, 99, 100, 102, 103, 111].map(rule.form) == [0, 1, 2, 3, 3, 4, 4, 5, 5, 3, 4])
        #expect(Language.ar.withCurrent { tr("%d album", plural: "%d albums", count: 3) } == "3 ألبومات")
    }

    @Test func argumentsKeepTheirDirectionInArabic() {
        let texts = Language.ar.withCurrent { ["Help!", "أغنية", "12"].map { tr("%s added", $0) } }
        #expect(texts == ["أُضيف \u{200F}\u{200E}Help!\u{200E}\u{200F}", "أُضيف \u{200F}أغنية\u{200F}", "أُضيف 12"])
        #expect(texts.map(\.printable) == texts)
    }

    @Test func pluralsAndNumbersFollowTheLanguage() {
        func albums(_ language: Language) -> [String] {
            language.withCurrent { [0, 1, 20_000].map { tr("%d album", plural: "%d albums", count: $0) } }
        }
        #expect(albums(.en) == ["0 albums", "1 album", "20,000 albums"])
        #expect(albums(.de) == ["0 Alben", "1 Album", "20.000 Alben"])
        #expect(albums(.fr) == ["0 album", "1 album", "20\u{A0}000 albums"])
        #expect(albums(.ja) == ["0枚のアルバム", "1枚のアルバム", "20,000枚のアルバム"])
        #expect(Language.es.withCurrent { 44.1.localized(decimals: 1) } == "44,1")
    }

    @Test func theRulesOfOtherLanguagesAreUnderstood() throws {
        let polish = try #require(PluralRule("(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2)"))
        #expect([0, 1, 2, 5, 12, 22, 112].map(polish.form) == [2, 0, 1, 2, 2, 1, 2])
        for broken in ["", "n ==", "(n", "n ? 1", "n + 1"] { #expect(PluralRule(broken) == nil, "\(broken)") }
    }

    @Test func anErrorIsTranslatedByKeyAfterCrossingAProcessBoundary() throws {
        // The name holds the template's own separator, and a word that has a translation.
        let path: Path = "/music/Off: Sound"
        let reason: Message = "the file is empty"
        let sent = TactusError("cannot play \(path): \(reason)", code: .invalidData)
        let error = try #require(TactusError.read(jsonText: sent.jsonText.utf8))
        #expect(error.code == .invalidData)
        Language.de.withCurrent {
            #expect(error.screenText == "/music/Off: Sound ist nicht abspielbar: die Datei ist leer")
            #expect(error.description == "cannot play /music/Off: Sound: the file is empty")
        }
    }

    @Test func verbatimAndUnmarkedTextIsNotTranslated() {
        Language.de.withCurrent {
            #expect(Message(verbatim: "Settings").localized == "Settings")
            #expect(Message(key: "Settings").localized == "Einstellungen")
            #expect(("nobody marked 100%s of \("Settings")" as Message).localized == "nobody marked 100%s of Settings")
        }
    }

    @Test func aLocaleNamesItsLanguage() {
        #expect(["de_AT.UTF-8", "ja", "C.UTF-8", "fil_PH"].map(Language.init(locale:)) == [.de, .ja, nil, nil])
    }

    @Test(arguments: ["\n", "\r\n"]) func aCatalogueIsReadAsEditorsSaveIt(lineEnd: String) throws {
        let text = #"""
            # A comment with a " in it.
            #, fuzzy
            msgid ""
            msgstr ""
            "Plural-Forms: nplurals=2; "
            "plural=n>1;\n"

            msgid "One "
            "line"
            msgstr ""
            "A \"quoted\" "
            "\\ line"

            #, fuzzy
            #| msgid "Gues"
            msgid "Guess"
            msgstr "Wrong"

            msgid "%d cat"
            msgid_plural "%d cats"
            msgstr[0] "chat"
            msgstr[1] "chats"

            msgid "Empty"
            msgstr ""

            #~ msgid "Old"
            #~ msgstr "Vieux"
            """#
        let translations = Translations(try file("\u{FEFF}" + text.replacing("\n", with: lineEnd)))
        #expect(translations.translation(of: "One line") == #"A "quoted" \ line"#)
        #expect([0, 2].map { translations.translation(of: "%d cat", count: $0) } == ["chat", "chats"])
        #expect(["Guess", "Empty", "Old"].compactMap(translations.translation(of:)).isEmpty)
    }

    @Test(arguments: ["msgid \"a\"\nmsgstr \"b", "msgid \"a\"\nmsgstr[1] \"b\"", "\nmsgstr \"b\"", "\nhello"])
    func aDamagedCatalogueIsRefusedByItsLine(text: String) {
        #expect { try file(text) } throws: { "\($0)" == "line 2 is not part of a gettext catalogue" }
    }
}
