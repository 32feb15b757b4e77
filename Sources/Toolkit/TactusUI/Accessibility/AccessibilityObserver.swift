import TactusCore

/// The interface through which a window passes touches, changes and announcements to its screen reader.
@MainActor
protocol AccessibilityObserver: AnyObject {
    func handle(_ event: TouchEvent)
    func cancelTouches()
    /// Called after each frame that changed pixels.
    func windowDidRender()
    func announce(_ text: String)
}
