import TactusCore
import TactusUI

/// A modal question or notice in the middle of the screen, with a button for each answer.
///
/// Cancelling it, as by a tap outside, runs no action's handler.
public final class Dialog: ModalPanel {
    private static let preferredWidth = 460.0

    private let textColumn = Stack(.vertical, alignment: .fill)
    private let buttonStack = Stack(.horizontal, alignment: .fill)
    private var buttons: [TextButton] = []

    /// Creates a dialog. The first of `actions` is the prominent one.
    /// - Parameter id: The first part of the view ids: `ID.title`, `ID.message`, and `ID.` followed by an action's id.
    public init(title: String, message: String? = nil, actions: [Action], id: String = "dialog") {
        super.init(id: id, title: title)
        buttons = actions.enumerated().map { index, action in
            let prominence: TextButton.Prominence =
                action.isDestructive ? .destructive : index == 0 ? .primary : .secondary
            return TextButton(action.title, prominence: prominence) { [weak self] in
                self?.dismiss()
                action.handler()
            }.id(id + "." + action.id)
        }
        titleLabel.alignment = .center
        textColumn.scene {
            titleLabel
            if let message {
                Label(message, font: .dynamic(size: 16), color: Theme.secondaryText, lineLimit: 40, alignment: .center)
                    .id(id + ".message")
            }
        }
        header.isHidden = true
        content = Stack(.vertical, alignment: .fill) {
            [ScrollView.makeTextScroller(holding: textColumn), buttonStack]
        }
    }

    public override func updateProperties() {
        super.updateProperties()
        let cardWidth = min(
            Self.preferredWidth * textScale.squareRoot(), metrics.size.width - 2 * card.sizing.margin.left)
        card.size(width: cardWidth).aligned(.center, .center)
        titleLabel.lineLimit = 6
        textColumn.spacing = theme.spacing.small
        textColumn.padding = Insets(all: theme.spacing.medium)
        let buttonWidth = (cardWidth - 2 * card.padding.left) / Double(max(1, buttons.count))
        let titlesFit = buttons.allSatisfy { width(of: $0.title, in: $0.font) + theme.spacing.large <= buttonWidth }
        let isRow = titlesFit || !sizeClass.isPortrait && sizeClass.vertical == .compact
        for button in buttons { button.flexible(isRow ? 1 : 0) }
        // The prominent action is at the trailing end of a row, and at the top of a column.
        buttonStack.axis = isRow ? .horizontal : .vertical
        buttonStack.scene { isRow ? buttons.reversed() : buttons }
    }
}
