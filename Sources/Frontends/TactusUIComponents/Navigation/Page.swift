import TactusCore
import TactusUI

/// A full-screen view on the `Navigator`'s stack. Its subscriptions and tasks exist only while it is visible.
///
/// The explicit `@MainActor` stops subclasses from inheriting `@preconcurrency`, with which the compiler can give one
/// method different symbol names in different files.
@MainActor open class Page: View {
    package unowned let navigator: Navigator
    package let context: ScreenContext
    /// The page's tasks, which are cancelled when it disappears.
    package let tasks = TaskScope()

    private var subscriptions: [Subscription] = []

    /// Creates a page for `navigator`. Initializers of open classes are `public`, because a `package` one makes the
    /// compiler warn of an infinite recursion in each subclass (swiftlang/swift#92023).
    public init(in navigator: Navigator) {
        self.navigator = navigator
        context = navigator.context
    }

    /// Whether the navigator restores this page when the user returns to the library from the now-playing screen.
    open var isRestorable: Bool { false }

    /// Whether the mini player is displayed below this page.
    open var showsMiniPlayer: Bool { true }

    /// Called each time the page becomes visible, and again after a change of language. Subclasses set their text,
    /// and start loading and observing, here.
    /// - Returns: The subscriptions to retain until the page disappears.
    open func didAppear() -> [Subscription] { [] }

    /// Runs `work` in `tasks`, and shows any error in the HUD. Use it for reads; writes use `ScreenContext.perform`.
    package func load(_ work: @escaping @MainActor () async throws -> Void) {
        tasks.start { [hud = context.hud] in await hud.reportErrors(of: work) }
    }

    open override func windowDidChange() {
        if window == nil { tasks.cancelAll() }
        subscriptions = []
        if window != nil { subscriptions = didAppear() }
    }

    /// Ends the page's tasks and subscriptions, and calls `didAppear()` if it is in a window.
    func reappear() {
        tasks.cancelAll()
        windowDidChange()
    }
}

/// A sequence of steps that replace each other as the navigator's first page, such as the setup guide.
@MainActor
package protocol PageFlow: AnyObject {
    /// Creates the page of the current step.
    func makePage() -> Page

    /// Returns to the previous step, if there is one.
    func goBack()
}
