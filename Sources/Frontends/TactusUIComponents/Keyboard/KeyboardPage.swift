import TactusCore
import TactusLocalization
import TactusUI
import TactusWidgets

/// A page with a text field, a keyboard, and a `body` view between them.
open class KeyboardPage: Page {
    /// The greatest length of a name or a search, in characters.
    private static let maxNameLength = 60
    /// The ratio of width to height above which the keyboard is beside `body`, and its share of the width there.
    private static let barPanel = (aspectRatio: 2.4, keyboardShare: 0.64)

    package let field: TextField

    package var text: String {
        get { field.text }
        set {
            field.text = newValue
            showsKeyboard = true
            textDidChange()
        }
    }

    package var showsKeyboard: Bool {
        get { field.isEditing }
        set { newValue ? field.beginEditing() : field.endEditing() }
    }

    /// Whether the text is masked on the screen, in speech and in `tactus ui`.
    package var isSecret: Bool {
        get { field.isSecure }
        set { field.isSecure = newValue }
    }

    private let body: View
    private let keyboard: OnScreenKeyboard
    /// The spacing keeps the field's own buttons from overlapping their neighbour by a rounded pixel.
    private let topBar = Stack(.horizontal, spacing: 2, alignment: .fill)
    private let workArea = Stack(.vertical, alignment: .fill).flexible()

    /// Creates a page whose empty text field shows `prompt`, and whose done key is labelled `doneTitle`.
    public init(
        prompt: @autoclosure @escaping () -> String, doneTitle: @autoclosure @escaping () -> String,
        keyboardType: KeyboardType = .text, body: View, in navigator: Navigator
    ) {
        self.body = body
        field = TextField(prompt(), keyboardType: keyboardType).id("field").flexible().bind { $0.label = prompt() }
        keyboard = OnScreenKeyboard(keyboardType).id("keyboard").bind { $0.doneTitle = doneTitle() }
        super.init(in: navigator)
        if keyboardType == .text { field.maxLength = Self.maxNameLength }
        field.keyboard = keyboard
        field.onChange = { [weak self] _ in self?.textDidChange() }
        field.onSubmit = { [weak self] _ in self?.doneKeyWasPressed() }
        let backButton = GlyphButton(.arrowLeft).id("back").accessibilityLabel(tr("Back"))
        backButton.action = { [unowned navigator] in navigator.goBack() }
        let volumeButton = VolumeButton(context: navigator.context).id("page.volume")
        for button: View in [backButton, volumeButton] { button.bind { $0.size(width: $0.style.bar) } }
        topBar.scene { [backButton, field, volumeButton] }
        workArea.scene { [body.flexible(), keyboard] }
        addSubview(Stack(.vertical, alignment: .fill) { [topBar, workArea] })
    }

    // MARK: For subclasses

    /// Adds `button` to the top bar, after the text field.
    package func addBarButton(_ button: View) {
        topBar.scene { topBar.subviews.flatMap { $0 === field ? [$0, button] : [$0] } }
    }

    /// Called after each change of `text`.
    open func textDidChange() {}
    /// Called when the user presses the done key.
    open func doneKeyWasPressed() {}

    open override var showsMiniPlayer: Bool { false }

    open override func updateProperties() {
        super.updateProperties()
        let isBarPanel = metrics.size.width > Self.barPanel.aspectRatio * metrics.size.height
        keyboard.keepsStandardRows = context.settings.uiKeyboard == .standard
        topBar.size(height: style.bar).padding(Insets(horizontal: style.edge, vertical: 0))
        workArea.axis = isBarPanel ? .horizontal : .vertical
        keyboard.size(width: isBarPanel ? metrics.size.width * Self.barPanel.keyboardShare : nil)
        // One row of `body` stays visible above the keyboard.
        body.minSize(height: isBarPanel ? 0 : style.row + 2 * style.pixel)
    }
}
