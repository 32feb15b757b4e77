import TactusCore

/// A headless browser with one page, which resolves no host name.
protocol Browser: AnyObject {
    func navigate(to url: String) throws
    func resize(width: Int, height: Int) throws
    /// Returns the value of the expression `script`, after awaiting it, or null if it throws.
    func evaluate(_ script: String) throws -> JSON
    /// Presses the mouse button at `start`, and releases it at `end`.
    func drag(from start: Point, to end: Point) throws
    /// Replaces the text of the input that the CSS `selector` matches.
    func enter(_ text: String, into selector: String) throws
    /// Chooses `files` in the file input that the CSS `selector` matches.
    func choose(_ files: [Path], in selector: String) throws
    /// Returns a PNG of the viewport, in Base64.
    func captureScreenshot() throws -> String?
}
