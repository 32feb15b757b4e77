import CEvdev
import TactusInput
import TestSupport
import Testing

@testable import TactusKiosk

private let hasKeymapLibrary = (try? Keymap(names: KeymapNames(parsing: ""))) != nil

@MainActor @Suite(.enabled(if: hasKeymapLibrary, "needs libxkbcommon0")) struct HardwareTypingTests {
    /// Returns a kiosk in which `field` is being edited, and whose keyboard layout file has `layoutText`.
    private func makeFixture(editing field: TextField, layoutText: String = "", in directory: TemporaryDirectory) throws
        -> KioskFixture
    {
        let fixture = try KioskFixture()
        try directory.write(layoutText.utf8, to: "keyboard")
        fixture.kiosk.textInput.layoutFile = directory.path / "keyboard"
        fixture.kiosk.window.root = field
        field.beginEditing()
        return fixture
    }

    /// Presses and releases each of `codes` while `modifier` is held, and waits until the keymap has loaded.
    private func type(
        _ codes: Int32..., holding modifier: Int32? = nil, on device: String = "keyboard", into fixture: KioskFixture
    ) async {
        func send(_ code: Int32?, isDown: Bool) {
            if let code { fixture.kiosk.handle(.key(code: Int(code), isDown: isDown, device: device)) }
        }
        send(modifier, isDown: true)
        for code in codes { for isDown in [true, false] { send(code, isDown: isDown) } }
        send(modifier, isDown: false)
        await fixture.kiosk.textInput.loadTask?.value
    }

    @Test func keysEditAndSubmitTheField() async throws {
        let directory = try TemporaryDirectory()
        var submissions: [String] = []
        let fixture = try makeFixture(editing: TextField("Name") { submissions.append($0) }, in: directory)
        await type(KEY_A, KEY_2, holding: KEY_LEFTSHIFT, into: fixture)
        await type(KEY_SPACE, KEY_KP7, KEY_X, KEY_BACKSPACE, KEY_LEFT, KEY_B, KEY_RIGHT, KEY_DOT, into: fixture)
        await type(KEY_ENTER, KEY_C, into: fixture)
        #expect(submissions == ["A@ b7."])
    }

    @Test(arguments: [
        ("# comment\nXKBMODEL=\"pc105\"\nXKBLAYOUT=\"de\"\n", "zéö@"), ("XKBLAYOUT='de'\r\nXKBLAYOUT=us", "y=e;q"),
        ("XKBLAYOUT=no-such-layout", ""),
    ])
    func layoutFileSelectsLettersAndDeadKeys(layoutText: String, expected: String) async throws {
        let directory = try TemporaryDirectory()
        let field = TextField("Name")
        let fixture = try makeFixture(editing: field, layoutText: layoutText, in: directory)
        await type(KEY_Y, KEY_EQUAL, KEY_E, KEY_SEMICOLON, into: fixture)
        await type(KEY_Q, holding: KEY_RIGHTALT, into: fixture)
        #expect(field.text == expected)
    }

    @Test func keypadTakesOnlyDigitsAndHeldBackspaceRepeats() async throws {
        let directory = try TemporaryDirectory()
        let field = TextField("Number", text: "1234", keyboardType: .number)
        let fixture = try makeFixture(editing: field, in: directory)
        await type(KEY_A, KEY_5, KEY_SPACE, KEY_6, into: fixture)
        #expect(field.text == "123456")
        fixture.kiosk.handle(.key(code: Int(KEY_BACKSPACE), isDown: true, device: "keyboard"))
        fixture.clock.advance(by: .milliseconds(550))
        fixture.kiosk.handle(.key(code: Int(KEY_BACKSPACE), isDown: false, device: "keyboard"))
        fixture.clock.advance(by: .seconds(5))
        #expect(field.text == "123")
    }

    @Test func readersRemotesAndAssignedButtonsDoNotType() async throws {
        let directory = try TemporaryDirectory()
        let field = TextField("Name") { _ in Issue.record("the field was submitted") }
        let fixture = try makeFixture(editing: field, in: directory)
        fixture.kiosk.cardReaders = ["reader"]
        fixture.kiosk.onCard = { _, _ in }
        fixture.kiosk.onButton = { $0 == "KEY_P" }
        await type(KEY_1, KEY_2, KEY_ENTER, on: "reader", into: fixture)
        await type(KEY_A, KEY_P, into: fixture)
        await type(KEY_SPACE, KEY_ENTER, on: "remote", into: fixture)
        #expect(field.text == "a")
    }

    @Test func arrowGivesEnterBackToTheFocus() async throws {
        let directory = try TemporaryDirectory()
        let field = TextField("Name") { _ in Issue.record("the field was submitted") }
        let fixture = try makeFixture(editing: field, in: directory)
        fixture.kiosk.options.keysMoveFocus = true
        await type(KEY_A, KEY_LEFT, KEY_ENTER, KEY_B, into: fixture)
        #expect(field.text == "ab")
    }

    @Test func coveredFieldTakesNoKeysAndLoadsNoKeymap() async throws {
        let directory = try TemporaryDirectory()
        let field = TextField("Name")
        let fixture = try makeFixture(editing: field, in: directory)
        Dialog(title: "Question", actions: []).show(in: fixture.kiosk.window)
        await type(KEY_A, into: fixture)
        #expect(field.text == "" && fixture.kiosk.textInput.loadTask == nil)
    }
}
