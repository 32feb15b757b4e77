import TactusCore
import TactusUI
import TactusWidgets

/// The player's frame around a `PageStack`: the top page, the mini player below it, and any sheet over both.
public final class Navigator: View {
    package let context: ScreenContext
    /// Emits `false` when the front screen should replace the navigator, and `true` when a cancelled back swipe
    /// requires the navigator again.
    package let visibilityRequests = Signal<Bool>()
    /// Emits the frame from which the now-playing cover should grow, when the mini player is tapped.
    package let miniCoverDepartures = Signal<Rect>()

    package private(set) var pages: [Page] {
        get { stack.pages.compactMap { $0 as? Page } }
        set { stack.setPages(newValue) }
    }
    /// The running flow, whose current step is the first page. It hides the mini player.
    package private(set) var flow: (any PageFlow)?

    /// The restorable pages from when the navigator last closed.
    private var savedPages: [Page] = []
    /// Whether closing updates `savedPages`. False for pages that a link on the now-playing screen opened.
    private var savesPagesOnClose = false
    private var sheet: ModalPanel? { didSet { updateSubviews() } }
    private let stack = PageStack().flexible()
    private let column = Stack(.vertical, alignment: .fill)
    private let miniPlayer: MiniPlayer
    private let undoChip: UndoChip

    package init(context: ScreenContext) {
        self.context = context
        miniPlayer = MiniPlayer(context: context)
        undoChip = UndoChip(context.undo).id("undo")
        super.init()
        background(Theme.background)
        stack.transitionDuration = Transition.duration
        stack.onChange = { [unowned self] in updateSubviews() }
        // The transition includes the mini player only if `showsMiniPlayer` differs between the two top pages.
        stack.findTransitionView = { [unowned self] newPages in
            pages.last?.showsMiniPlayer == (newPages.last as? Page)?.showsMiniPlayer ? nil : self
        }

        miniPlayer.trackRow.action = { [weak self] in self?.showNowPlaying() }
    }

    // MARK: The stack

    /// Restores the pages from when the navigator last closed, or starts at `makeRoot()` if none were saved.
    package func restorePages(orStartAt makeRoot: () -> Page) {
        savesPagesOnClose = true
        pages = savedPages.isEmpty ? [makeRoot()] : savedPages
    }

    /// Replaces the stack with the current step of `flow`.
    package func start(_ flow: any PageFlow) {
        self.flow = flow
        pages = [flow.makePage()]
    }

    package func push(_ page: Page) { setPages(pages + [page], transition: .forward) }

    /// Closes `page` and the pages above it, unless it is the first page.
    package func dismiss(_ page: Page) { stack.dismiss(page) }

    /// Closes the pages above `page`.
    package func pop(to page: Page) { stack.pop(to: page) }

    /// Removes the pages below `page` without a transition, and discards the saved pages.
    package func removePages(before page: Page) {
        pages = Array(pages.drop { $0 !== page })
        savedPages = []
    }

    /// Replaces the stack. Returns the running transition, or `nil` if the change was immediate.
    @discardableResult
    package func setPages(_ newPages: [Page], transition style: Transition.Style) -> Transition? {
        // The first page appears with the navigator's own transition.
        if pages.isEmpty { savesPagesOnClose = false }
        return stack.setPages(newPages, transition: style)
    }

    package var canSwipeBack: Bool { window != nil && sheet == nil && (flow == nil || pages.count > 1) }

    /// Closes the top page, or the navigator if that is the only page. A back swipe can revert the returned step.
    @discardableResult
    package func goBack() -> BackSwipe.Step {
        if let flow, pages.count == 1 {
            flow.goBack()
            return BackSwipe.Step(nil) {}
        }
        if let step = stack.popRevertibly() { return step }
        let previous = (pages: pages, savedPages: savedPages)
        return BackSwipe.Step(close(.backward)) { [self] in
            pages = previous.pages
            savedPages = previous.savedPages
            visibilityRequests.emit(true)
        }
    }

    /// Saves the restorable pages, empties the stack, and requests the front screen.
    @discardableResult
    package func close(_ style: Transition.Style) -> Transition? {
        superview?.transition(style) { [self] in
            let restorablePages = Array(pages.prefix(while: \.isRestorable))
            if savesPagesOnClose, !restorablePages.isEmpty { savedPages = restorablePages }
            removeAllPages()
            visibilityRequests.emit(false)
        }
    }

    /// Closes the navigator with a transition that slides the now-playing screen up from the mini player.
    package func showNowPlaying() {
        let coverFrame = miniPlayer.superview == nil ? nil : miniPlayer.coverFrame
        let distance = coverFrame == nil ? frame.height : miniPlayer.frame.y
        close(.rise(from: distance))
        // The transition initially offsets the screen by `distance`, so that is subtracted from `coverFrame`.
        if let coverFrame { miniCoverDepartures.emit(coverFrame.offset(by: Point(x: 0, y: -distance))) }
    }

    /// Shows the pages in the current language. A covered page follows when it appears again.
    package func reloadForLanguageChange() {
        sheet = nil
        if let flow, !pages.isEmpty { pages[0] = flow.makePage() }
        pages.last?.reappear()
    }

    /// Empties the stack and discards the saved pages.
    package func reset() {
        removeAllPages()
        savedPages = []
    }

    // MARK: Sheets

    /// Presents a sheet of `actions` over the page, until one is chosen or the sheet is dismissed.
    @discardableResult
    package func present(_ actions: [Action], title: String, subtitle: String? = nil) -> Sheet {
        present(Sheet(title: title, subtitle: subtitle, actions: actions))
    }

    @discardableResult
    package func present<Modal: ModalPanel>(_ newSheet: Modal) -> Modal {
        newSheet.dismissals.observe(self) { $0.sheet = nil }
        sheet = newSheet
        return newSheet
    }

    // MARK: Layout

    public override func windowDidChange() { if window == nil { context.thumbnails.removeAll() } }

    public override func layoutSubviews() {
        column.frame = bounds
        let pageArea = bounds.inset(by: Insets(bottom: miniPlayer.superview == nil ? 0 : style.bar))
        undoChip.layOut(on: pageArea, above: pageArea.maxY)
        sheet?.frame = bounds
    }

    private func removeAllPages() {
        flow = nil
        sheet = nil
        pages = []
    }

    private func updateSubviews() {
        window?.guardAgainstDoubleTap()
        let showsMiniPlayer = flow == nil && pages.last?.showsMiniPlayer == true
        undoChip.isCovered = sheet != nil || !showsMiniPlayer
        for view: View? in [pages.last, miniPlayer] { view?.isInteractive = sheet == nil }

        column.scene {
            stack
            if showsMiniPlayer { miniPlayer }
        }
        setNeedsLayout()
        scene {
            column
            undoChip
            if let sheet { sheet }
        }
    }
}
