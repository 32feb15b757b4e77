import TactusCore
import TactusUI
import TactusWidgets
import Testing

@MainActor @Suite struct TextFieldTests {
    private func openEditor(of field: TextField, on panel: Panel = .sevenInch, language: String? = nil) throws
        -> WidgetFixture
    {
        let fixture = WidgetFixture(field.id("original"), on: panel)
        fixture.window.language = language
        try fixture.tap("original")
        return fixture
    }

    /// Returns the visible keys of each alphabet, by cycling through them with the layout key.
    private func listAlphabets(in fixture: WidgetFixture) throws -> [[ViewDescription]] {
        var alphabets: [[ViewDescription]] = []
        while true {
            let keys = fixture.window.describeViews().filter { $0.id.hasPrefix("key.") }
            if keys.map(\.id) == alphabets.first?.map(\.id) { return alphabets }
            alphabets.append(keys)
            try #require(alphabets.count < 10)
            try fixture.tap("key.layout")
        }
    }

    @Test(arguments: Panel.all) func textIsTypedByTouchAndByKeys(panel: Panel) throws {
        var submissions: [String] = []
        let field = TextField("Name") { submissions.append($0) }
        let fixture = try openEditor(of: field, on: panel)
        try fixture.tap("key.shift", "key.a", "key.b", "key./", "key..", "key.x", "key.delete")
        try fixture.select("key.c", "key.done")
        #expect(submissions == ["Ab/.c"] && fixture["original"]?.text == "Ab/.c" && !field.isEditing)
    }

    @Test(arguments: Panel.all, [KeyboardType.number, .decimal]) func keypadHasOnlyLargeNumericKeys(
        panel: Panel, type: KeyboardType
    ) throws {
        let field = TextField("Number", keyboardType: type)
        let fixture = try openEditor(of: field, on: panel)
        let keys = fixture.window.describeViews().filter { $0.isVisible && $0.role == .key }
        let density = panel.pixelsPerMillimetre
        #expect(keys.count == (type == .number ? 12 : 14))
        #expect(
            keys.allSatisfy {
                Double($0.frame.width) / density.width > 9.9 && Double($0.frame.height) / density.height > 9.9
            })
        try fixture.tap("key.4", "key.0")
        #expect(field.text == "40")
    }

    @Test(arguments: ["en", "de", "fr", "es", "ja", "ar"], [KeyboardType.url, .password])
    func everyPrintableASCIICharacterHasOneKey(language: String, type: KeyboardType) throws {
        let alphabets = try listAlphabets(in: openEditor(of: TextField("", keyboardType: type), language: language))
        let ids = Set(alphabets.joined().map(\.id))
        let characters = (UInt8(0x21)...0x7E).map { String(Unicode.Scalar($0)).lowercased() }
        #expect(characters.filter { !ids.contains("key." + $0) } == [])
        #expect(alphabets.allSatisfy { Set($0.map(\.id)).count == $0.count })
        #expect(["key.a", "key.shift", "key..", "key./"].allSatisfy(alphabets[0].map(\.id).contains))
    }

    @Test(arguments: Panel.all, [KeyboardType.text, .url]) func sharedKeysKeepTheirFramesInEveryAlphabet(
        panel: Panel, type: KeyboardType
    ) throws {
        let alphabets = try listAlphabets(in: openEditor(of: TextField("", keyboardType: type), on: panel))
        let sharedIDs = ["layout", "/", ".", "space", "done"] + (type == .url ? [":", "-"] : [])
        for id in sharedIDs + ["delete"] {
            let frames = try alphabets.map { keys in try #require(keys.first { $0.id == "key." + id }).frame }
            // Backspace grows to the left and upwards where a row has few characters.
            let corners = frames.map { [$0.x + $0.width, $0.y + $0.height] }
            #expect(corners.allSatisfy { $0 == corners[0] }, "\(id)")
            #expect(id == "delete" || frames.allSatisfy { $0 == frames[0] }, "\(id)")
        }
    }

    @Test(arguments: Panel.all) func standardRowsCanBeKeptOnEveryPanel(panel: Panel) {
        let keyboard = OnScreenKeyboard(.url)
        keyboard.keepsStandardRows = true
        let keys = WidgetFixture(keyboard, on: panel).window.describeViews().filter { $0.id.hasPrefix("key.") }
        #expect(keys.filter { $0.frame.y == keys[0].frame.y }.map { $0.id.dropFirst(4) }.joined() == "qwertyuiop")
    }

    @Test func arabicKeyboardHasEveryLetterAndIsNotMirrored() throws {
        let field = TextField("")
        let fixture = try openEditor(of: field, language: "ar")
        fixture.window.layoutDirection = .rightToLeft
        try fixture.tap("key.س", "key.ل", "key.ا", "key.م")
        #expect(field.text == "سلام")
        #expect(try fixture.getPoint(in: "key.ض").x < fixture.getPoint(in: "key.ج").x)
        let ids = Set(try listAlphabets(in: fixture).joined().map(\.id))
        let letters = Array(0x621...0x63A) + Array(0x641...0x64A)
        #expect(letters.compactMap(Unicode.Scalar.init).filter { !ids.contains("key.\($0)") } == [])
    }

    @Test func doubleTapLocksShiftAndTheLettersKeyLeavesTheDigits() throws {
        let field = TextField("", keyboardType: .password)
        let fixture = try openEditor(of: field)
        fixture.tap(at: try fixture.getPoint(in: "key.shift"), thenWait: 0.2)
        try fixture.tap(
            "key.shift", "key.a", "key.b", "key.shift", "key.c", "key.layout", "key.1", "key.letters", "key.d")
        #expect(field.text == "ABc1d")
    }

    @Test(arguments: [(TextField.Capitalization.none, "a b. c"), (.words, "A B. C"), (.sentences, "A b. C")])
    func capitalizationEngagesShift(capitalization: TextField.Capitalization, expected: String) throws {
        let field = TextField("")
        field.capitalization = capitalization
        try openEditor(of: field).tap("key.a", "key.space", "key.b", "key..", "key.space", "key.c")
        #expect(field.text == expected)
    }

    @Test func tapMovesTheCaretAndMaxLengthLimitsTyping() throws {
        let field = TextField("", text: "bc")
        field.maxLength = 4
        let fixture = try openEditor(of: field)
        fixture.tap(at: try fixture.getPoint(in: "field", across: 0.005))
        try fixture.tap("key.delete", "key.a")
        fixture.tap(at: try fixture.getPoint(in: "field", across: 0.6))
        try fixture.tap("key.d", "key.e")
        #expect(field.text == "abcd")
        try fixture.tap("field.clear")
        #expect(field.text == "")
    }

    @Test func heldBackspaceRepeats() throws {
        let field = TextField("", text: "abcdefgh")
        let fixture = try openEditor(of: field)
        let point = try fixture.getPoint(in: "key.delete")
        fixture.touch(.down, at: point)
        fixture.advance(0.65)
        fixture.touch(.up, at: point)
        fixture.advance(1)
        #expect(field.text == "abcde")
    }

    @Test func passwordIsNeverDescribedEvenWhileItIsRevealed() throws {
        let fixture = try openEditor(of: TextField("Password", text: "hunter", keyboardType: .password))
        func listDrawnTexts() -> [String] { fixture.window.describeTexts().filter { $0.id == "field" }.map(\.text) }
        try fixture.tap("key.x")
        #expect(listDrawnTexts() == ["••••••x"] && fixture["field"]?.text == "•••••••")
        fixture.advance(0.5)
        #expect(listDrawnTexts() == ["•••••••"])
        try fixture.tap("field.reveal")
        #expect(listDrawnTexts() == ["hunterx"])
        let accessibilities = fixture.window.stage.descendants.map(\.resolvedAccessibility)
        let texts =
            fixture.window.describeViews().flatMap { [$0.text, $0.label] }
            + accessibilities.flatMap { [$0.label, $0.value] }
        #expect(!texts.contains { $0?.contains("hunter") == true } && accessibilities.count(where: \.isSecure) == 2)
    }

    @Test func editorClosesWithItsFieldAndCancellingDoesNotSubmit() throws {
        let field = TextField("") { _ in Issue.record("the field was submitted") }
        let fixture = try openEditor(of: field)
        try fixture.tap("key.a", "editor.close", "original")
        #expect(field.text == "a" && field.isEditing)
        fixture.window.root = TextButton("Next").id("next")
        #expect(fixture["keyboard"] == nil && fixture["next"]?.hit != nil)
    }
}
