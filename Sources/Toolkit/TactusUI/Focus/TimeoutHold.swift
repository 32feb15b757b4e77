/// A set of open interactions, which keep controls from hiding and pages from timing out while a focus is in use.
@MainActor
final class TimeoutHold {
    private var heldInteractions: [Interactions] = []

    deinit { MainActor.assumeIsolated { release() } }

    /// Shows and holds every auto-hiding view of `window`, and holds `focusedView` and its ancestors.
    func update(in window: Window, focusedView: View?) {
        let autoHidingViews = window.stage.descendants.filter { $0.timeoutHost != nil }
        for view in autoHidingViews where view.timeoutHost?.isShown == false { view.timeoutHost?.show() }
        hold((autoHidingViews + (focusedView.map { Array($0.selfAndAncestors) } ?? [])).map(\.interactions))
    }

    func release() { hold([]) }

    private func hold(_ interactions: [Interactions]) {
        for interaction in interactions { interaction.begin() }
        for interaction in heldInteractions { interaction.end() }
        heldInteractions = interactions
    }
}
