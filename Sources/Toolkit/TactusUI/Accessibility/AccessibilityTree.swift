import TactusCore

/// A snapshot of the elements that a screen reader can reach in a window, in reading order.
@MainActor
package struct AccessibilityTree {
    package private(set) var elements: [AccessibilityElement] = []
    /// The frontmost dialog or page, or else the window's root.
    private(set) var screen: View?
    /// The frontmost dialog's description.
    private(set) var dialog: Accessibility?

    private var screenLabel: String?
    private let metrics: Metrics
    private let secureFieldActions: [AccessibilityAction]

    /// Reads `window`, which must have been laid out.
    ///
    /// - Parameter secureFieldActions: The actions that are added to each password field.
    package init(of window: Window, secureFieldActions: [AccessibilityAction] = []) {
        metrics = window.metrics
        screen = window.root
        self.secureFieldActions = secureFieldActions
        visit(window.stage, at: Placement(screen: metrics), scrollView: nil, includesText: true)
    }

    /// The name of `screen`: its label, or else the first heading that does not scroll.
    package var title: String? { screenLabel ?? titleIndex.flatMap { elements[$0].accessibility.label } }

    package var hasSecureField: Bool { elements.contains { $0.accessibility.isSecure } }

    /// The index of the element that takes the focus on a new screen: the first visible one after the title. A screen
    /// without a title starts at its text field, if it has one.
    var initialIndex: Int? {
        let candidates = elements.indices.filter { index in
            elements[index].isVisible && elements[index].view.selfAndAncestors.contains { $0 === screen }
        }
        if title == nil, let index = candidates.first(where: { elements[$0].accessibility.role == .textField }) {
            return index
        }
        let repeatsTitle = titleIndex.map { elements[$0].accessibility.label == title } ?? false
        return candidates.first { !repeatsTitle || $0 > titleIndex ?? -1 } ?? elements.indices.first
    }

    /// Returns the index of the frontmost element at `pixel`, or else of `control`'s element.
    func findIndex(at pixel: Point, control: View?) -> Int? {
        let indices = elements.indices.filter { elements[$0].actionIndex == nil }
        return indices.last { Rect(elements[$0].visibleFrame).contains(pixel) }
            ?? indices.last { elements[$0].view === control }
    }

    /// Returns the index of the nearest element that starts a group, from `index` in `direction`, wrapping around.
    func findGroupStart(from index: Int, direction: Int) -> Int? {
        let starts = elements.indices.filter {
            $0 != index && ($0 == 0 || elements[$0].startsGroup(after: elements[$0 - 1]))
        }
        return direction > 0 ? starts.first { $0 > index } ?? starts.first : starts.last { $0 < index } ?? starts.last
    }

    private var titleIndex: Int? { elements.firstIndex { $0.accessibility.role == .heading && $0.scrollView === nil } }

    /// - Parameter includesText: False inside a button, whose label already has the text of its subviews.
    private mutating func visit(_ view: View, at placement: Placement, scrollView: ScrollView?, includesText: Bool) {
        guard !view.isHidden, view.alpha > 0, !view.staysInFront, !isCovered(view, in: scrollView) else { return }
        let accessibility = view.resolvedAccessibility
        guard !accessibility.isHidden else { return }
        let element = AccessibilityElement(
            view: view, accessibility: accessibility, visibleFrame: placement.frame.intersection(placement.clip),
            scrollView: scrollView, action: view.actionForKeys)
        let isContainer = accessibility.role.isContainer
        let isReachable = !placement.frame.isEmpty && (element.isVisible || scrollView != nil)
        var actions = accessibility.actions

        if isContainer {
            if !isReachable, view.clipsToBounds { return }
            enterContainer(element)
        } else {
            guard isReachable, element.isSpeakable, includesText || element.isOperable else { return }
            elements.append(element)
            if accessibility.isSecure, accessibility.role == .textField { actions += secureFieldActions }
        }
        // A button may contain further controls. The parts of any other element are not visited.
        if isContainer || accessibility.role == .button {
            for subview in view.subviews {
                visit(
                    subview, at: placement.placing(subview, metrics: metrics),
                    scrollView: view as? ScrollView ?? scrollView, includesText: includesText && isContainer)
            }
        }
        if screen === view || dialog == nil || !isContainer { elements += element.makeElements(for: actions) }
    }

    private mutating func enterContainer(_ container: AccessibilityElement) {
        let role = container.accessibility.role
        if role == .dialog {
            elements = []
            dialog = container.accessibility
        }
        guard role == .dialog || dialog == nil && (role == .page || container.view.superview is PageStack) else {
            return
        }
        screen = container.view
        screenLabel = container.accessibility.label
    }

    /// Returns whether `view` has controls that are switched off, as beneath an overlay. A partly visible cell is not
    /// interactive either, but focusing it scrolls it into view.
    private func isCovered(_ view: View, in scrollView: ScrollView?) -> Bool {
        guard !view.isInteractive, view.superview !== scrollView?.content else { return false }
        return view.isControl || view.descendants.contains(where: \.isControl)
    }
}
