import TactusCore
import TactusUI
import TactusUIComponents

/// A grid of `PictureTile`s that are as large as their number allows. It scrolls only if they would be too small.
final class PictureGrid: View {
    /// The minimum width of a tile in millimetres, on a display that has room for two.
    private static let preferredSide = 30.0
    private static let captionLineCounts = 2...4
    /// The minimum widths of a caption that are tried in turn, as multiples of its font size.
    private static let captionWidthsInEms = [5.0, 8, 11, 16, 24]
    /// The number of titles, longest first, that are measured to choose the number of caption lines.
    private static let measuredTitleCount = 6

    var count: Int {
        get { list.count }
        set {
            list.count = newValue
            setNeedsLayout()
        }
    }
    /// The titles of all tiles, for which the captions must have room. With nil the tiles have no captions.
    var titles: [String]? { didSet { setNeedsLayout() } }
    /// Configures the tile for the item at `index`.
    var update: (PictureTile, _ index: Int) -> Void = { _, _ in }
    let list: ListView<PictureTile>

    private var captionLineCount = 0 { didSet { if captionLineCount != oldValue { list.reload() } } }

    init(thumbnails: ThumbnailCache) {
        list = ListView { PictureTile(thumbnails: thumbnails) }.id("list")
        super.init()
        list.alwaysBounces = false
        list.setTouchSlop(millimetres: PictureTile.touchSlop)
        list.update = { [unowned self] tile, index in
            tile.id = "item.\(index)"
            tile.captionLineCount = captionLineCount
            update(tile, index)
        }
        addSubview(list)
    }

    override func layoutSubviews() {
        let arrangement = findArrangement()
        captionLineCount = arrangement.lineCount
        list.arrange(in: bounds, grid: arrangement.grid)
    }

    /// Returns the first grid that truncates no title, trying more caption lines and then wider tiles. If there is
    /// none, it returns the last one tried.
    private func findArrangement() -> (grid: Grid, lineCount: Int) {
        var arrangement = (grid: makeGrid(captionSize: .zero), lineCount: 0)
        guard let titles else { return arrangement }
        let longestTitles = titles.sorted { $0.utf8.count > $1.utf8.count }.prefix(Self.measuredTitleCount)
        let font = PictureTile.getCaptionFont(style)
        // A caption may take at most 40% of the height, so that the picture stays recognisable.
        let maxLineCount = Int(rounding: (0.4 * bounds.height / font.lineHeight).rounded(.down)).clamped(
            to: Self.captionLineCounts)
        for widthInEms in Self.captionWidthsInEms {
            for lineCount in Self.captionLineCounts.lowerBound...maxLineCount {
                let height = PictureTile.getCaptionHeight(lineCount: lineCount, style: style)
                let grid = makeGrid(captionSize: Size(width: widthInEms * font.size, height: height))
                let tileWidth = bounds.inset(by: grid.padding).width / Double(grid.columns)
                let captionWidth = tileWidth - 2 * (PictureTile.captionMargin + style.pixel)
                arrangement = (grid, lineCount)
                let truncatesTitle = longestTitles.contains {
                    isTruncated($0, in: font, width: captionWidth, lineLimit: lineCount)
                }
                if !truncatesTitle { return arrangement }
            }
        }
        return arrangement
    }

    /// Returns the grid with the largest tiles that all fit. If those would be too small, it returns a scrolling grid
    /// that shows part of the next row.
    /// - Parameter captionSize: The minimum width of a caption, and its height.
    private func makeGrid(captionSize: Size) -> Grid {
        let captionHeight = captionSize.height
        let style = style
        let size = bounds.size
        let width = size.width - 2 * style.edge
        let minSide = min(
            metrics.points(millimetres: Self.preferredSide) * metrics.scale.squareRoot(), width / 2,
            (size.height - captionHeight) * 0.8)
        let minWidth = max(minSide, style.target + style.pixel, captionSize.width)
        let maxColumnCount = max(1, Int(rounding: (width / minWidth).rounded(.down)))
        func countRows(columnCount: Int) -> Double { Double((max(1, count) + columnCount - 1) / columnCount) }
        func getSide(columnCount: Int) -> Double {
            min(
                width / Double(columnCount),
                size.height / countRows(columnCount: columnCount) - captionHeight - style.pixel)
        }
        let bestColumnCount = (1...maxColumnCount).max { getSide(columnCount: $0) < getSide(columnCount: $1) } ?? 1
        let side = getSide(columnCount: bestColumnCount)
        guard side >= max(minSide, style.target) else {
            return Grid(
                columns: maxColumnCount,
                rowHeight: min(width / Double(maxColumnCount) + captionHeight, size.height * 0.85),
                padding: Insets(horizontal: style.edge, vertical: 0))
        }
        let columnCount = min(bestColumnCount, max(1, count))
        let rowHeight = side + captionHeight
        let spareHeight = size.height - countRows(columnCount: columnCount) * (rowHeight + style.pixel)
        // A title may be wider than its picture.
        let usedWidth = min(width, Double(columnCount) * max(minWidth, side * (captionHeight > 0 ? 1.5 : 1)))
        let margin = (size.width - usedWidth) / 2
        return Grid(
            columns: columnCount, rowHeight: rowHeight,
            padding: Insets(top: max(0, spareHeight / 2), left: margin, right: margin))
    }
}
