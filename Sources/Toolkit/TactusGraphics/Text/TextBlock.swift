import CPango
import TactusCore

/// A block of shaped text, which is measured when it is created and rasterised when it is first drawn.
package final class TextBlock {
    package let request: TextRequest
    /// The size in points: the width of the widest line, and a whole number of line heights.
    package let size: Size
    package let lineCount: Int
    package let isTruncated: Bool
    /// The number of characters that no installed font has a glyph for.
    package let missingGlyphCount: Int
    /// The bounds of the glyphs, in pixels from the top left corner. They may extend beyond `size`.
    package let inkBounds: PixelRect

    private var layout: OpaquePointer?
    /// The baseline origin of each line, in pixels, before `x` is scaled by `stretch` for non-square pixels.
    private var origins: [Point] = []
    private let stretch: Double

    init(layout: OpaquePointer?, request: TextRequest, pixelsPerPoint: Size) {
        self.layout = layout
        self.request = request
        stretch = pixelsPerPoint.width / pixelsPerPoint.height
        lineCount = Int(pango_layout_get_line_count(layout))
        isTruncated = pango_layout_is_ellipsized(layout) != 0
        missingGlyphCount = Int(pango_layout_get_unknown_glyphs_count(layout))

        let lines = (0..<lineCount).map { index in
            var ink = PangoRectangle()
            var logical = PangoRectangle()
            pango_layout_line_get_extents(pango_layout_get_line_readonly(layout, Int32(index)), &ink, &logical)
            return (ink: Rect(ink), width: Rect(logical).width)
        }
        let width = lines.map(\.width).max() ?? 0
        let isRightToLeft = pango_layout_get_direction(layout, 0) == PANGO_DIRECTION_RTL
        let alignment = request.isCentered ? 0.5 : isRightToLeft ? 1 : 0
        let lineHeight = request.font.lineHeight * pixelsPerPoint.height
        // Capitals are about 0.73 of the font's size, and sit in the middle of the line.
        let baseline = (lineHeight + request.font.size * pixelsPerPoint.height * 0.73) / 2

        var ink = PixelRect(x: 0, y: 0, width: 0, height: 0)
        for (index, line) in lines.enumerated() {
            let origin = Point(
                x: (width - line.width) * alignment, y: (baseline + Double(index) * lineHeight).rounded())
            origins.append(origin)
            var glyphs = line.ink.offset(by: origin).outset(by: Insets(all: 1))
            glyphs.x *= stretch
            glyphs.width *= stretch
            ink = ink.union(PixelRect(enclosing: glyphs))
        }
        // Stacked combining marks have no height limit, so the ink is clipped half a line outside the block.
        let spare = Int(rounding: lineHeight / 2)
        inkBounds = ink.intersection(
            PixelRect(
                x: ink.x, y: -spare, width: min(ink.width, Surface.maxSide), height: spare * 2 * (lineCount + 1)))
        size = Size(width: width / pixelsPerPoint.height, height: Double(lineCount) * request.font.lineHeight)
    }

    deinit { dropLayout() }

    /// The estimated memory use: the mask, plus 2048 bytes for the Pango layout.
    package var byteCount: Int { inkBounds.area + 2048 }

    /// Rasterises the text and releases the thread-confined Pango layout, so the block can pass to another thread.
    package func finished() -> TextBlock {
        _ = mask
        dropLayout()
        return self
    }

    private func dropLayout() { if let layout = layout.take() { g_object_unref(UnsafeMutableRawPointer(layout)) } }

    /// The rasterised glyphs, which cover `inkBounds`.
    package private(set) lazy var mask: Surface = {
        let mask = Surface(size: inkBounds.size, format: .mask)
        mask.draw { pen in
            cairo_translate(pen.context, Double(-inkBounds.x), Double(-inkBounds.y))
            cairo_scale(pen.context, stretch, 1)
            for (index, origin) in origins.enumerated() {
                cairo_move_to(pen.context, origin.x, origin.y)
                pango_cairo_show_layout_line(pen.context, pango_layout_get_line_readonly(layout, Int32(index)))
            }
        }
        return mask
    }()
}

extension Rect {
    fileprivate init(_ rect: PangoRectangle) {
        func pixels(_ units: Int32) -> Double { Double(units) / Double(PANGO_SCALE) }
        self.init(x: pixels(rect.x), y: pixels(rect.y), width: pixels(rect.width), height: pixels(rect.height))
    }
}
