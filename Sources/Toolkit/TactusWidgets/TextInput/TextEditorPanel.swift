import TactusCore
import TactusUI

/// The modal panel that a `TextField` opens: a keyboard at the bottom of the screen, below a copy of the field.
///
/// The copy keeps the text visible wherever the original field is, and on a panel that the keyboard nearly fills.
final class TextEditorPanel: ModalPanel {
    init(editing original: TextField) {
        let keyboard = OnScreenKeyboard(original.keyboardType, doneTitle: original.doneTitle)
        let field = TextField(
            original.label, text: original.text, placeholder: original.placeholder, keyboardType: original.keyboardType)
        super.init(id: "editor", title: original.label, content: keyboard.id("keyboard"))
        field.isSecure = original.isSecure
        field.maxLength = original.maxLength
        field.capitalization = original.capitalization
        field.keyboard = keyboard
        field.onChange = { [weak original] text in
            original?.text = text
            original?.onChange(text)
        }
        field.onSubmit = { [weak self, weak original] text in
            self?.dismiss()
            original?.onSubmit(text)
        }
        closeButton.icon = .chevronDown
        header.scene { [field.id("field").flexible(), closeButton] }
    }

    override func updateProperties() {
        super.updateProperties()
        header.padding = Insets(left: theme.spacing.small)
        card.background(Theme.raisedBackground).margin(.zero).padding(.zero).aligned(.fill, .end)
    }
}
