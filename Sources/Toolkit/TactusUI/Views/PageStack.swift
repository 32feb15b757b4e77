/// A navigation stack, which shows one page at a time and slides pages in and out.
///
/// A page keeps its state while it is covered, but leaves the window. A swipe from the leading edge goes back.
@MainActor
public final class PageStack: View {
    /// The duration of a page's slide.
    public var transitionDuration = Duration.milliseconds(250)
    /// Whether a swipe from the leading edge goes back one page.
    public var allowsBackSwipe = true
    /// Called after ``pages`` has changed.
    public var onChange: () -> Void = {}
    /// The pages, from the first to the visible one.
    public private(set) var pages: [View] = [] {
        didSet {
            window?.guardAgainstDoubleTap()
            scene { if let page = pages.last { page } }
            onChange()
        }
    }

    /// Returns the view to animate for a change to the given pages, if that is an ancestor and not the stack itself.
    package var findTransitionView: ([View]) -> View? = { _ in nil }

    private var backSwipe: BackSwipe?

    /// Creates a stack with the root page `first`, which cannot be popped.
    public convenience init(_ first: View) {
        self.init()
        clipsToBounds = true
        setPages([first])
        backSwipe = BackSwipe(on: self) { [weak self] in self?.popRevertibly() }
        backSwipe?.isPossible = { [weak self] in self.map { $0.allowsBackSwipe && $0.pages.count > 1 } ?? false }
    }

    /// Creates an empty stack with no back swipe, for an owner that provides its own.
    package override init() {}

    /// Slides `page` in from the trailing edge. It does nothing if that page is already in the stack.
    public func push(_ page: View) {
        if findIndex(of: page) == nil { setPages(pages + [page], transition: .forward) }
    }

    /// Goes back one page.
    public func pop() { pop(keeping: pages.count - 1) }

    /// Goes back to the first page in one movement.
    public func popToFirst() { pop(keeping: 1) }

    /// Goes back to `page`, if it is in the stack.
    public func pop(to page: View) { if let index = findIndex(of: page) { pop(keeping: index + 1) } }

    /// Closes `page` and the pages above it, unless it is the first page.
    public func dismiss(_ page: View) { if let index = findIndex(of: page) { pop(keeping: index) } }

    /// Replaces all the pages, with a transition in `style` if there is one and a page is visible.
    ///
    /// - Returns: The running transition, or nil if the change was immediate.
    @discardableResult
    public func setPages(_ newPages: [View], transition style: Transition.Style? = nil) -> Transition? {
        guard let style, !pages.isEmpty else {
            pages = newPages
            return nil
        }
        let movingView = findTransitionView(newPages) ?? self
        return movingView.transition(style, over: transitionDuration) { self.pages = newPages }
    }

    /// Goes back one page, and returns a step that a back swipe can revert, or nil on the first page.
    package func popRevertibly() -> BackSwipe.Step? {
        guard pages.count > 1 else { return nil }
        let previousPages = pages
        return BackSwipe.Step(pop(keeping: pages.count - 1)) { [self] in pages = previousPages }
    }

    private func findIndex(of page: View) -> Int? { pages.firstIndex { $0 === page } }

    @discardableResult
    private func pop(keeping count: Int) -> Transition? {
        count >= 1 && count < pages.count ? setPages(Array(pages.prefix(count)), transition: .backward) : nil
    }
}
