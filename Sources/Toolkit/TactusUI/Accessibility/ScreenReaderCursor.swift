/// A screen reader's focus, which follows changes of the screen and returns with each page.
@MainActor
struct ScreenReaderCursor {
    /// A page or dialog, with the element that last had the focus in it.
    private struct Visit {
        weak var screen: View?
        var title: String?
        var focus: AccessibilityElement.Identity?
    }

    private static let maxHistoryCount = 16

    /// Whether the focus or the title has changed since `takeUnspokenTitle()`.
    private(set) var hasUnspokenMove = false
    private var isTitleUnspoken = false
    private var current = Visit()
    private var history: [Visit] = []
    /// The index of the focused element, at which the focus stays if that element is removed.
    private var lastIndex: Int?

    var view: View? { current.focus?.view.flatMap { $0.window === nil ? nil : $0 } }

    func isOnScreen(of tree: AccessibilityTree) -> Bool { tree.screen === current.screen }

    func findIndex(in tree: AccessibilityTree) -> Int? { current.focus?.findIndex(in: tree.elements) }

    func findElement(in tree: AccessibilityTree) -> AccessibilityElement? {
        findIndex(in: tree).map { tree.elements[$0] }
    }

    mutating func move(to index: Int?, in tree: AccessibilityTree) {
        current.focus = index.map { AccessibilityElement.Identity(tree.elements[$0]) }
        lastIndex = index
    }

    /// Moves the focus if `tree` shows another screen, or no longer has the focused element.
    mutating func follow(_ tree: AccessibilityTree) {
        if !isOnScreen(of: tree) {
            history = (history + [current]).filter { $0.screen !== nil }.suffix(Self.maxHistoryCount)
            current = Visit(screen: tree.screen, focus: history.last { $0.screen === tree.screen }?.focus)
            lastIndex = nil
            hasUnspokenMove = true
        }
        if tree.title != current.title {
            current.title = tree.title
            lastIndex = nil
            isTitleUnspoken = true
            hasUnspokenMove = true
        }
        if let index = findIndex(in: tree) { return move(to: index, in: tree) }
        move(to: lastIndex.flatMap { tree.elements.indices.prefix($0 + 1).last } ?? tree.initialIndex, in: tree)
        hasUnspokenMove = hasUnspokenMove || current.focus != nil
    }

    /// Marks the focus as spoken, and returns the screen's title if it is new.
    mutating func takeUnspokenTitle() -> String? {
        defer { isTitleUnspoken = false }
        hasUnspokenMove = false
        return isTitleUnspoken ? current.title : nil
    }
}
