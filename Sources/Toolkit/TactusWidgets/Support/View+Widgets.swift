import TactusCore
import TactusUI

extension View {
    /// The opacity of a disabled control's own drawing, which matches that of a disabled button's subviews.
    static let disabledOpacity = 0.35

    /// Returns `duration`, or zero if the window's animations are disabled.
    func limitAnimation(_ duration: Duration) -> Duration { window?.allowsMotion == true ? duration : .zero }

    /// Returns the id of the subview `name`, which is the view's own id, a dot and `name`. It is nil if `id` is.
    func makePartID(_ name: String) -> String? { id.map { $0 + "." + name } }

    /// Returns the visible part of a control in `bounds`, which leaves a gap to the controls above and below it.
    func makeFaceRect(in bounds: Rect) -> Rect {
        let height = max(min(46, bounds.height - theme.spacing.small), bounds.height - 16)
        return bounds.placing(Size(width: bounds.width, height: height))
    }
}

extension Collection where Index == Int {
    /// Returns the element at `index`, or nil if `index` is nil or out of bounds.
    func getElement(at index: Int?) -> Element? { index.flatMap { indices.contains($0) ? self[$0] : nil } }
}

extension ScrollView {
    /// Returns a scroll view for the text of a modal panel. While `text` fits, a drag is left to the panel.
    static func makeTextScroller(holding text: View) -> ScrollView {
        let scrollView = ScrollView(holding: text)
        scrollView.alwaysBounces = false
        scrollView.keepsIndicator = true
        return scrollView
    }
}
