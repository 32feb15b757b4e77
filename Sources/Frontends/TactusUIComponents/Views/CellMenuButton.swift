import TactusCore
import TactusGraphics
import TactusUI
import TactusWidgets

/// The button of a `Cell` that opens the same menu as a long press on the cell.
///
/// Keys and the screen reader skip it, since they offer the cell's long press themselves.
final class CellMenuButton: FlatButton {
    let icon = IconView(.verticalDots, side: 22, color: Theme.dimText)
    /// Whether the icon is a plus, for `Cell.onAdd`.
    var showsPlus = false {
        didSet {
            guard showsPlus != oldValue else { return }
            icon.icon = showsPlus ? .plus : .verticalDots
            icon.color = showsPlus ? Theme.accent : Theme.dimText
        }
    }

    override init() {
        super.init()
        accessibilityHidden().addSubview(icon)
    }

    override var touchArea: Rect { omitIfClipped(bounds) }
}

extension View {
    /// Returns the touch area `area`, or an empty one if enclosing lists clip it to less than a touch target.
    func omitIfClipped(_ area: Rect) -> Rect {
        let lists = sequence(first: self) { $0.superview }.filter { $0 is ScrollView }
        let visible = lists.reduce(area) { $0.intersection(convertFromWindow($1.frameInWindow)) }
        let style = style
        let isClipped = [(visible.width, area.width), (visible.height, area.height)].contains { visibleLength, length in
            visibleLength < min(length - style.pixel / 100, style.target + style.pixel)
        }
        return isClipped ? .zero : area
    }
}

extension Icon {
    fileprivate static let verticalDots = Icon(
        .fill(.circle(x: 12, y: 5, radius: 2)), .fill(.circle(x: 12, y: 12, radius: 2)),
        .fill(.circle(x: 12, y: 19, radius: 2)))
}
