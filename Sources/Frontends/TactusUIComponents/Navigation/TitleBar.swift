import TactusCore
import TactusLocalization
import TactusUI
import TactusWidgets

/// The top bar of a page: a back button, a title, and actions. Actions that do not fit go in an overflow menu.
@MainActor
package final class TitleBar: Stack {
    package let heading: Heading
    /// The actions in descending order of priority.
    package var actions: [Action] = [] { didSet { setNeedsLayout() } }

    /// The action that advances to the next step, on a page that is part of a `PageFlow`.
    package var nextAction: Action? { didSet { setNeedsLayout() } }
    /// A button after the actions that never moves to the overflow menu.
    package var pinnedButton: View? { didSet { if pinnedButton !== oldValue { setNeedsLayout() } } }
    package let backButton = GlyphButton(.arrowLeft).id("back").accessibilityLabel(tr("Back"))

    /// The width that the title keeps before actions move to the overflow menu.
    private static let minTitleWidth = 130.0
    /// The width that the back button and the title keep before the next button shows only its icon.
    private static let minWidthBeforeNextButton = 466.0

    private unowned let navigator: Navigator
    private lazy var nextButton = TextButton()
    private let moreButton = GlyphButton(.more).id("page.more").accessibilityLabel(tr("More"))
    private var buttons: [String: GlyphButton] = [:]

    /// Creates a bar. `title` is evaluated again after a change of language, unless `heading.title` has been set.
    package init(_ title: @autoclosure @escaping () -> String, subtitle: String? = nil, in navigator: Navigator) {
        self.navigator = navigator
        var evaluatedTitle = title()
        heading = Heading(evaluatedTitle, subtitle: subtitle).id("page.title").accessibilityRole(.heading)
        super.init(.horizontal, alignment: .fill)
        heading.flexible().bind { heading in
            guard heading.title == evaluatedTitle else { return }
            evaluatedTitle = title()
            heading.title = evaluatedTitle
        }
        heading.keepingSpaceWhenHidden()
        backButton.action = { [weak navigator] in navigator?.goBack() }
        scene { [backButton, heading] }
    }

    package override func updateProperties() { sizing.height = style.bar }

    /// Chooses the actions that fit in the bar's width, and then lays them out as a stack.
    package override func layoutSubviews() {
        let style = style
        padding = Insets(horizontal: style.edge, vertical: 0)
        heading.margin(Insets(left: 4 + (backButton.isHidden ? style.inset : 0)))
        let contentWidth = bounds.inset(by: padding).width - (pinnedButton == nil ? 0 : style.bar)
        let backWidth = heading.sizing.margin.left + (backButton.isHidden ? 0 : style.bar)
        let freeWidth =
            contentWidth - backWidth - updateNextButton(maxWidth: contentWidth - Self.minWidthBeforeNextButton)
            - (heading.isHidden ? 0 : Self.minTitleWidth)
        let actionButtons = updateActionButtons(
            slotCount: max(1, Int(rounding: (freeWidth / style.bar).rounded(.down))))
        let trailingButtons: [View] = actionButtons + (pinnedButton.map { [$0] } ?? [])
        for button in [backButton] + trailingButtons { button.sizing.width = style.bar }
        scene {
            [backButton, heading] + trailingButtons
            if nextAction != nil { nextButton }
        }
        super.layoutSubviews()
    }

    /// Configures the next button, and returns its width, or zero if there is no `nextAction`.
    private func updateNextButton(maxWidth: Double) -> Double {
        guard let nextAction else { return 0 }
        nextButton.id = nextAction.id
        nextButton.title = nextAction.title
        nextButton.action = nextAction.handler
        nextButton.icon = nextAction.icon ?? .arrowRight
        if nextButton.superview == nil { addSubview(nextButton) }
        let width = nextButton.sizeThatFits(Size(width: maxWidth, height: bounds.height)).width
        nextButton.sizing.width = width
        return width
    }

    /// Returns at most `slotCount` buttons, of which the last opens the overflow menu if any action has no button.
    private func updateActionButtons(slotCount: Int) -> [GlyphButton] {
        let iconActions = actions.filter { !$0.isMenuOnly }
        let visibleActions =
            iconActions.count == actions.count && iconActions.count <= slotCount
            ? iconActions : Array(iconActions.prefix(slotCount - 1))
        let overflow = iconActions.dropFirst(visibleActions.count) + actions.filter(\.isMenuOnly)
        moreButton.action = { [weak self] in
            if let self { navigator.present(Array(overflow), title: heading.title) }
        }
        return visibleActions.map { button(for: $0) } + (overflow.isEmpty ? [] : [moreButton])
    }

    private func button(for action: Action) -> GlyphButton {
        let button = buttons[action.id] ?? GlyphButton(action.icon).id("page." + action.id)
        buttons[action.id] = button
        button.icon = action.icon
        button.isOn = action.isOn
        button.caption = action.title
        button.action = action.handler
        return button
    }
}
