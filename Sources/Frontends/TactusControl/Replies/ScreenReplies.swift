import TactusCore

/// The result of `ui`.
package struct ViewsReply: Reply {
    package var views: [ViewReply] = []

    package init() {}
}

/// A view on the screen. A rectangle is x, y, width and height, in pixels.
package struct ViewReply: Reply {
    package var id = ""
    package var frame: [Int] = []
    @Nullable package var hit: [Int]?
    package var visible = false
    package var alpha = 0.0
    @Nullable package var value: Double?
    @Nullable package var text: String?
    package var role = ""
    @Nullable package var label: String?

    package init() {}
}

/// The result of `screenshot`, whose attachment is the PNG image.
package struct ScreenshotReply: Reply {
    package var frames = 0
    package var width = 0
    package var height = 0

    package init() {}
}
