import TactusCore
import TactusLocalization

/// The screen reader's responses to gestures, keys and a knob.
extension ScreenReader {
    /// The id of the finger with which a control that is not `Focusable` is tapped.
    private static let syntheticFinger = Int.max

    /// Handles a key or a knob step. Returns false for a request to go back, which the caller must handle.
    package func handle(_ input: FocusNavigator.Input) -> Bool {
        speech.stop()
        let tree = beginInput()
        // The first key on a screen that has not been spoken only speaks it.
        guard let index = cursor.findIndex(in: tree), !cursor.hasUnspokenMove || input == .back else {
            speakFocus(in: tree)
            return input != .back
        }
        let element = tree.elements[index]
        switch input {
        case .turn(let step) where ring.isAdjusting: adjust(at: index, in: tree, by: step)
        case .turn(let step): moveFocus(to: wrap(index + step, in: tree), in: tree)
        case .arrow(let edge): move(from: index, toward: edge, in: tree)
        case .press where element.adjustment != nil, .back where ring.isAdjusting, .hold where ring.isAdjusting:
            ring.isAdjusting.toggle()
            // TRANSLATORS: Spoken when the knob starts to change a value instead of moving the focus.
            ring.isAdjusting
                ? speech.interrupt(with: formatter.localize(translatable("adjusting"))) : speakFocus(in: tree)
        case .press: activate(element, in: tree)
        case .hold: return performHold(of: element) || dismissDialog(in: tree)
        case .back: return dismissDialog(in: tree)
        }
        return true
    }

    func handle(_ gesture: ScreenReaderGestureDetector.Gesture) {
        let tree = beginInput()
        let index = cursor.findIndex(in: tree)
        switch gesture {
        case .began:
            wasSpeaking = isSpeaking
            speech.stop()
        case .explore(let pixel, let isFirst):
            guard let target = tree.findIndex(at: pixel, control: window.hitTest(pixel)), isFirst || target != index
            else { return }
            moveFocus(to: target, in: tree, scrolls: false)
        case .swipe(let edge): _ = handle(.arrow(edge))
        case .doubleTap:
            guard let index, !cursor.hasUnspokenMove else { return speakFocus(in: tree) }
            activate(tree.elements[index], in: tree)
        case .doubleTapAndHold: if index.map({ performHold(of: tree.elements[$0]) }) != true { speakFocus(in: tree) }
        case .twoFingerTap: if !wasSpeaking { repeatLastUtterance() }
        case .twoFingerSwipe(.top): scrollPage(by: 1, in: tree)
        case .twoFingerSwipe(.bottom): scrollPage(by: -1, in: tree)
        case .twoFingerSwipe(let edge): if edge == forwardEdge, !dismissDialog(in: tree) { onBack() }
        }
    }

    /// The edge toward which a swipe moves to the next element.
    private var forwardEdge: Rect.Edge { window.layoutDirection == .rightToLeft ? .left : .right }

    private func beginInput() -> AccessibilityTree {
        recordInput()
        let tree = readTree(includesAdjacentRows: true)
        cursor.follow(tree)
        if cursor.findElement(in: tree)?.adjustment == nil { ring.isAdjusting = false }
        return tree
    }

    private func wrap(_ index: Int, in tree: AccessibilityTree) -> Int {
        (index + tree.elements.count) % tree.elements.count
    }

    /// Moves to the adjacent element for a horizontal `edge`. For a vertical one, adjusts a value or skips a group.
    private func move(from index: Int, toward edge: Rect.Edge, in tree: AccessibilityTree) {
        let direction = edge == .bottom || edge == forwardEdge ? 1 : -1
        let isVertical = edge == .top || edge == .bottom
        if let kind = tree.elements[index].adjustment?.kind, isVertical || ring.isAdjusting {
            return adjust(at: index, in: tree, by: isVertical && kind == .level ? -direction : direction)
        }
        let groupStart = isVertical ? tree.findGroupStart(from: index, direction: direction) : nil
        moveFocus(to: groupStart ?? wrap(index + direction, in: tree), in: tree)
    }

    private func moveFocus(to index: Int, in tree: AccessibilityTree, scrolls: Bool = true) {
        let element = tree.elements[index]
        ring.isAdjusting = false
        cursor.move(to: index, in: tree)
        if scrolls { element.view.scrollIntoView() }
        speakFocus(in: tree)
        // A row that is still loading is spoken again when it has its content.
        changeDetector.watch(
            element.view.isPlaceholder ? [element] : [], formatter: formatter, at: window.scheduler.now)
    }

    private func speakFocus(in tree: AccessibilityTree) { speech.interrupt(with: describeFocus(in: tree)) }

    private func activate(_ element: AccessibilityElement, in tree: AccessibilityTree) {
        guard element.accessibility.isEnabled, element.isOperable, element.adjustment == nil else {
            return speakFocus(in: tree)
        }
        let related = tree.elements.filter {
            $0.view !== element.view && [.textField, .heading].contains($0.accessibility.role)
        }
        changeDetector.watch([element] + related, formatter: formatter, at: window.scheduler.now)
        // A password field's value is never spoken, so the key is confirmed instead.
        if element.accessibility.role == .key || element.isCharacterKey, tree.hasSecureField {
            // TRANSLATORS: Spoken when a character of a password has been typed.
            let confirmation = formatter.localize(translatable("typed"))
            speech.interrupt(with: element.isCharacterKey ? confirmation : formatter.describe(element))
        }
        if case .press(let action, _)? = element.action { action() } else { tap(element.view) }
    }

    private func tap(_ view: View) {
        view.scrollIntoView()
        window.settle()
        window.expectDeliberateTap()
        let center = Rect(view.placement.frame).center
        for phase in [TouchEvent.Phase.down, .up] {
            window.route(TouchEvent(phase, finger: Self.syntheticFinger, at: center))
        }
    }

    /// Runs the long-press action of `element`. Returns false if it has none.
    private func performHold(of element: AccessibilityElement) -> Bool {
        guard case .press(_, let hold?)? = element.action else { return false }
        hold()
        return true
    }

    /// Dismisses the frontmost dialog. Returns false if there is none that can be dismissed.
    private func dismissDialog(in tree: AccessibilityTree) -> Bool {
        tree.dialog?.dismiss?()
        return tree.dialog?.dismiss != nil
    }

    private func adjust(at index: Int, in tree: AccessibilityTree, by direction: Int) {
        guard let (kind, step) = tree.elements[index].adjustment else { return }
        var target = index
        if kind == .order {
            // Cells keep their positions in a list, so the focus follows the row to the adjacent handle.
            let handles = tree.elements.indices.filter { tree.elements[$0].adjustment?.kind == .order }
            guard
                let adjacent = direction > 0
                    ? handles.first(where: { $0 > index }) : handles.last(where: { $0 < index })
            else { return speakFocus(in: tree) }
            target = adjacent
            cursor.move(to: target, in: tree)
            tree.elements[target].view.scrollIntoView()
        }
        changeDetector.watch(
            [tree.elements[target]], formatter: formatter, at: window.scheduler.now, reportsUnchanged: true)
        step(direction)
    }

    /// Scrolls the vertical list around the focus, or else the first one, and focuses its first visible element.
    private func scrollPage(by direction: Int, in tree: AccessibilityTree) {
        let views = [cursor.view].compactMap { $0 } + tree.elements.map(\.view)
        let scrollView = views.lazy.flatMap(\.enclosingScrollViews).first { $0.axis == .vertical }
        guard let scrollView else { return speakFocus(in: tree) }
        scrollView.scroll(to: scrollView.position + Double(direction) * scrollView.viewportLength)
        let scrolledTree = readTree()
        let index = scrolledTree.elements.firstIndex { element in
            element.isVisible && element.view.enclosingScrollViews.contains { $0 === scrollView }
        }
        if let index { moveFocus(to: index, in: scrolledTree, scrolls: false) }
    }
}
