import TactusCore
import TactusUI

/// A grid cell with a cover above a title and a subtitle.
package final class Tile: Cell {
    /// The list width above which tiles stay small, so that a large panel shows at least six across.
    private static let minLargeListWidth = 950.0
    private static let margin = 8.0
    private static let preferredWidths = 160.0...210
    /// The width that the subtitle leaves for the icon of the menu button.
    private static let menuIconWidth = 10.0

    /// The area beside the menu button. It passes taps to the tile, whose own touch area is a rectangle above both.
    private lazy var captionArea = View().aligned(.fill, .end).gesture(
        TapGestureRecognizer { [weak self] _ in self?.action() })

    /// Returns the grid with the largest covers that shows one whole row in `size` and, if possible, part of the next.
    package static func grid(in size: Size, style: Style, trailingPadding: Double) -> Grid {
        let padding = Insets(left: style.edge + style.inset - margin, bottom: 4, right: trailingPadding)
        let space = size.width - padding.left - padding.right
        let maxCoverHeight = size.height - captionHeight(style)
        let widths = size.width > minLargeListWidth ? preferredWidths.lowerBound...165 : preferredWidths
        let maxTileWidth = min(maxCoverHeight, (maxCoverHeight - size.height / 10).clamped(to: widths))
        let minTileWidth = max(style.target + style.pixel, getMinWidth(style: style))
        let maxColumnCount = max(1, Int(rounding: (space / minTileWidth).rounded(.down)))
        let columns = Int(rounding: (space / max(1, maxTileWidth)).rounded(.up)).clamped(to: 1...maxColumnCount)
        return Grid(columns: columns, rowHeight: space / Double(columns) + captionHeight(style), padding: padding)
    }

    /// Returns the width that a tile needs for the start of its title, which matters when the text is enlarged.
    package static func getMinWidth(style: Style) -> Double { 5 * style.font(16).size }

    /// Returns the height of a tile that is `width` wide.
    package static func getHeight(forWidth width: Double, style: Style) -> Double { width + captionHeight(style) }

    package override func updateProperties() {
        super.updateProperties()
        cover.margin(Insets(top: Self.margin, left: Self.margin, right: Self.margin)).aspectRatio(1).aligned(
            .center, .start)
        guard let menuButton else { return }
        menuButton.size(width: menuButtonSide, height: menuButtonSide).aligned(.end, .end)
        menuButton.icon.side = 19
        menuButton.icon.aligned(.end, .end).margin(Insets(bottom: Self.margin, right: 2))
        if captionArea.superview == nil { addSubview(captionArea, at: 0) }
        captionArea.size(height: menuButtonSide + style.pixel)
    }

    package override var touchArea: Rect {
        guard showsMenuButton else { return bounds }
        // A very small tile keeps its upper half, where the menu button then takes precedence.
        let menuHeight = min(menuButtonSide + style.pixel, bounds.height / 2 - style.pixel)
        return omitIfClipped(bounds.inset(by: Insets(bottom: menuHeight)))
    }

    package override func sizeThatFits(_ available: Size) -> Size {
        let width = min(available.width, Self.preferredWidths.lowerBound)
        return Size(width: width, height: Self.getHeight(forWidth: width, style: style))
    }

    package override func draw(on canvas: Canvas) {
        super.draw(on: canvas)
        guard let content else { return }
        if let progress = content.progress {
            canvas.drawProgress(
                progress, in: Rect(x: cover.frame.x, y: cover.frame.maxY + 2, width: cover.frame.width, height: 3))
        }
        let titleFont = style.cellFont(16, .semibold)
        let subtitleFont = style.cellFont(14.5)
        var caption = Rect(
            x: cover.frame.x, y: cover.frame.maxY + 6, width: cover.frame.width,
            height: titleFont.lineHeight + subtitleFont.lineHeight)
        canvas.draw(
            lines: [(content.title, titleFont, content.titleColor)], in: caption.cut(titleFont.lineHeight, from: .top),
            dispensableStart: content.sharedPrefixLength)
        canvas.draw(
            lines: [(content.subtitle, subtitleFont, Theme.dimText)],
            in: caption.inset(by: Insets(right: showsMenuButton ? Self.menuIconWidth : 0)))
    }

    package static func captionHeight(_ style: Style) -> Double {
        style.cellFont(16).lineHeight + style.cellFont(14.5).lineHeight + margin
    }
}
