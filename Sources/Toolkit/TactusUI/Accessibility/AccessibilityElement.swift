import TactusCore

/// One stop of a screen reader: a view, or one of a view's named actions.
@MainActor
package struct AccessibilityElement {
    /// The identity of an element. Scrolling recreates cells, so a cell is also matched by its scroll view and id.
    @MainActor struct Identity {
        private(set) weak var view: View?
        private weak var scrollView: ScrollView?
        private let id: String?
        private let label: String?
        private let actionIndex: Int?

        init(_ element: AccessibilityElement) {
            view = element.view
            scrollView = element.scrollView
            id = element.view.id
            label = element.accessibility.label
            actionIndex = element.actionIndex
        }

        /// Returns the index of the element with the same view, or else of the one that has replaced it.
        func findIndex(in elements: [AccessibilityElement]) -> Int? {
            elements.firstIndex { $0.actionIndex == actionIndex && $0.view === view }
                ?? elements.firstIndex {
                    $0.actionIndex == actionIndex && $0.scrollView === scrollView && $0.view.id == id
                        && (id != nil || $0.accessibility.label == label)
                }
        }
    }

    package let view: View
    package let accessibility: Accessibility
    /// The part of the view's frame that is on the screen, in pixels.
    let visibleFrame: PixelRect
    /// The innermost enclosing scroll view.
    let scrollView: ScrollView?
    let action: FocusAction?
    /// The index among the view's named actions, or nil for the view itself.
    var actionIndex: Int?

    /// Whether the element can be activated or adjusted.
    package var isOperable: Bool { action != nil || view.isControl }

    /// Whether the element may type a character. Any control that one character names counts, whatever its role.
    var isCharacterKey: Bool { isOperable && accessibility.label?.count == 1 }

    var isVisible: Bool { !visibleFrame.isEmpty }

    var adjustment: (kind: FocusAction.Adjustment, step: (Int) -> Void)? {
        if case .adjust(let kind, let step)? = action { (kind, step) } else { nil }
    }

    /// The value as text. A slider or progress bar that has none gives its `accessibilityValue` as a percentage.
    var valueText: String? {
        guard accessibility.value == nil, [.slider, .progress].contains(accessibility.role) else {
            return accessibility.value
        }
        return view.accessibilityValue.map { "\(Int(rounding: $0.clampedToUnit * 100))%" }
    }

    /// Whether the element has anything to speak. Text without a letter or digit is a separator.
    var isSpeakable: Bool {
        isOperable || accessibility.isSecure
            || [accessibility.label, valueText].contains { $0?.contains { $0.isLetter || $0.isNumber } == true }
    }

    /// Returns an element for each of `actions`, at this element's position.
    func makeElements(for actions: [AccessibilityAction]) -> [AccessibilityElement] {
        actions.enumerated().map { index, action in
            AccessibilityElement(
                view: view, accessibility: Accessibility(role: .button, label: action.name), visibleFrame: visibleFrame,
                scrollView: scrollView, action: .press(action.handler), actionIndex: index)
        }
    }

    /// Returns whether this element, which follows `previous`, begins a section, a list or a row of keys.
    func startsGroup(after previous: AccessibilityElement) -> Bool {
        guard previous.accessibility.role != .heading else { return false }
        let startsKeyRow = accessibility.role == .key && visibleFrame.y != previous.visibleFrame.y
        return accessibility.role == .heading || scrollView !== previous.scrollView || startsKeyRow
    }
}
