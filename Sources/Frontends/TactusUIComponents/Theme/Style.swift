import TactusCore
import TactusGraphics
import TactusUI

/// The layout metrics that all pages share, in points.
package struct Style {
    /// The minimum width of a column in a multi-column list.
    package static let columnWidth = 340.0

    /// The minimum side of a control: 10 mm, or in visitor mode up to `Metrics.minimumTarget` if the panel has room.
    package let target: Double
    /// The longer side of one pixel, in points.
    package let pixel: Double
    /// The scale of text in rows and tiles, which follows the larger targets of visitor mode.
    let textScale: Double
    /// The theme's `textScale`, which is the user's text size.
    private let themeTextScale: Double
    private let isNarrow: Bool

    package init(_ metrics: Metrics, textScale: Double = 1) {
        target = metrics.controlSide
        themeTextScale = textScale
        pixel = metrics.pixelSide
        self.textScale = metrics.controlTextScale
        isNarrow = metrics.size.width < 560
    }

    /// The height of a bar, and the width of a button in it.
    package var bar: Double { max(target, 62, twoLineHeight) }
    package var row: Double { max(target, 64, twoLineHeight + 8) }
    /// The margin between the screen's edge and a cell or button.
    package var edge: Double { isNarrow ? 4 : 18 }
    /// The padding between a cell's edge and its content.
    package var inset: Double { 12 }
    package var icon: Double { max(26, target * 0.36) }

    package func font(_ size: Double, _ weight: Font.Weight = .regular) -> Font {
        Font(size: Theme.scaleFontSize(size, by: themeTextScale), weight: weight)
    }

    /// The height of a title above a subtitle.
    private var twoLineHeight: Double { themeTextScale == 1 ? 0 : font(21).lineHeight + font(15).lineHeight }

    package func cellFont(_ size: Double, _ weight: Font.Weight = .regular) -> Font { font(size * textScale, weight) }

    /// Returns a grid whose `count` rows grow to fill `size`, up to a maximum row height.
    package func cardGrid(_ count: Int, in size: Size, width: Double = columnWidth) -> Grid {
        let maxRowHeight = 84.0
        var grid = rowGrid(across: size.width, width: width)
        let lines = max(1, (count + grid.columns - 1) / grid.columns)
        grid.rowHeight = max(
            grid.rowHeight, min((size.height - grid.padding.bottom) / Double(lines) - pixel, maxRowHeight))
        return grid
    }

    /// Returns a grid with as many columns of at least `width` as fit in `space`.
    package func rowGrid(across space: Double, width: Double = .infinity) -> Grid {
        let columns = max(1, Int(rounding: (space / (width * textScale * themeTextScale)).rounded(.down)))
        return Grid(columns: columns, rowHeight: row, padding: Insets(left: edge, bottom: 8, right: edge))
    }
}

extension View {
    package var style: Style { Style(metrics, textScale: textScale) }
}

extension ListView {
    /// Sets the list's frame and grid, and the scrolling options that all pages share.
    package func arrange(in area: Rect, grid: Grid) {
        frame = area
        self.grid = grid
        minimumTouchableHeight = style.target
        keepsIndicator = showsIndicator
        prefetchesCells = true
    }
}
