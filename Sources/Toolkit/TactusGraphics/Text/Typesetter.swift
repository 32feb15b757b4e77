import CPango
import TactusCore

/// A text shaper on Pango, which selects a font for each script and orders right-to-left runs.
final class Typesetter {
    private let context: OpaquePointer?
    private let pixelsPerPoint: Size

    init(pixelsPerPoint: Size, language: String?) {
        self.pixelsPerPoint = pixelsPerPoint
        context = pango_font_map_create_context(pango_cairo_font_map_get_default())

        // Overrides the system's font settings. Subpixel antialiasing is off, since it depends on the rotation.
        let options = cairo_font_options_create()
        cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY)
        cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE)
        cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF)
        pango_cairo_context_set_font_options(context, options)
        cairo_font_options_destroy(options)
        pango_context_set_round_glyph_positions(context, 0)
        if let language { pango_context_set_language(context, pango_language_from_string(language)) }
    }

    deinit { g_object_unref(UnsafeMutableRawPointer(context)) }

    func typeset(_ request: TextRequest) -> TextBlock {
        let block = shape(request)
        guard block.isTruncated, request.dispensableStart > 0 else { return block }
        let start = TextRequest(String(request.text.prefix(request.dispensableStart)), font: request.font)
        guard shape(start).size.width > request.width / 2 else { return block }
        var rest = request
        rest.text = "…" + request.text.dropFirst(request.dispensableStart)
        return shape(rest)
    }

    private func shape(_ request: TextRequest) -> TextBlock {
        let layout = pango_layout_new(context)
        let unitsPerPoint = pixelsPerPoint.height * Double(PANGO_SCALE)
        let font = pango_font_description_new()
        pango_font_description_set_family(font, request.font.family)
        pango_font_description_set_weight(font, PangoWeight(UInt32(request.font.weight.rawValue)))
        pango_font_description_set_absolute_size(font, (request.font.size * unitsPerPoint).clamped(to: 1024...1e6))
        pango_layout_set_font_description(layout, font)
        pango_font_description_free(font)

        let attributes = pango_attr_list_new()
        if request.font.hasTabularDigits { pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum")) }
        if let tracking = Self.tracking(for: request) {
            pango_attr_list_insert(
                attributes, pango_attr_letter_spacing_new(Int32(clamping: Int(rounding: tracking * unitsPerPoint))))
        }
        pango_layout_set_attributes(layout, attributes)
        pango_attr_list_unref(attributes)

        if request.width.isFinite {
            pango_layout_set_width(layout, Int32(clamping: max(1, Int(rounding: request.width * unitsPerPoint))))
            pango_layout_set_height(layout, -Int32(clamping: max(1, request.lineLimit)))
            pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR)
            pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END)
        }
        pango_layout_set_text(
            layout, String(request.text.unicodeScalars.prefix(request.maxCharacterCount)).printable, -1)
        return TextBlock(layout: layout, request: request, pixelsPerPoint: pixelsPerPoint)
    }

    /// Returns the tighter letter spacing, in points, for a Latin, Greek or Cyrillic headline, or nil for other text.
    private static func tracking(for request: TextRequest) -> Double? {
        guard request.font.size >= 24, request.font.weight == .bold else { return nil }
        let isAlphabetic = request.text.unicodeScalars.prefix(request.maxCharacterCount).allSatisfy {
            $0.value < 0x530 || (0x2000..<0x2070).contains($0.value)
        }
        return isAlphabetic ? -0.018 * request.font.size : nil
    }
}

/// The text to shape, with its font and limits. It is also the key of the text cache.
package struct TextRequest: Hashable, Sendable {
    package var text: String
    package var font: Font
    /// The width in points at which the text wraps. Beyond `lineLimit` lines it ends in an ellipsis.
    package var width: Double
    package var lineLimit: Int
    package var isCentered: Bool
    /// The number of leading characters that are elided first when a single line is too long.
    package var dispensableStart = 0

    /// The limit on the characters that are shaped. It exceeds what the lines can show, and keeps a huge tag from
    /// stalling a frame.
    var maxCharacterCount: Int { 150 * lineLimit.clamped(to: 4...100) }

    package init(_ text: String, font: Font, width: Double = .infinity, lineLimit: Int = 1, isCentered: Bool = false) {
        self.text = text
        self.font = font
        self.width = width
        self.lineLimit = lineLimit
        self.isCentered = isCentered
    }
}
