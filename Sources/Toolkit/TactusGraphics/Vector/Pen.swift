import CPango
import TactusCore

/// A fill or stroke style. The colours of a gradient are evenly spaced.
public enum Paint {
    /// A flat colour.
    case color(Color)
    /// A gradient along a line.
    case linear([Color], from: Point, to: Point)
    /// A gradient outward from a centre.
    case radial([Color], center: Point, radius: Double)
}

/// A drawing context for antialiased vector paths. It is valid only inside the closure that receives it.
public struct Pen {
    let context: OpaquePointer?

    /// Paints the inside of an outline.
    public func fill(_ outline: Outline, with paint: Paint) {
        trace(outline, paint)
        cairo_fill(context)
    }

    /// Strokes `outline` with round caps and joins.
    public func stroke(_ outline: Outline, width: Double, with paint: Paint) {
        trace(outline, paint)
        cairo_set_line_width(context, width)
        cairo_set_line_cap(context, CAIRO_LINE_CAP_ROUND)
        cairo_set_line_join(context, CAIRO_LINE_JOIN_ROUND)
        cairo_stroke(context)
    }

    private func trace(_ outline: Outline, _ paint: Paint) {
        use(paint)
        for segment in outline.segments {
            switch segment {
            case .move(let point): cairo_move_to(context, point.x, point.y)
            case .line(let point): cairo_line_to(context, point.x, point.y)
            case .curve(let a, let b, let end): cairo_curve_to(context, a.x, a.y, b.x, b.y, end.x, end.y)
            case .arc(let center, let radius, let start, let end):
                (end < start ? cairo_arc_negative : cairo_arc)(context, center.x, center.y, radius, start, end)
            case .close: cairo_close_path(context)
            }
        }
    }

    private func use(_ paint: Paint) {
        switch paint {
        case .color(let color):
            cairo_set_source_rgba(context, color.red, color.green, color.blue, color.alpha)
        case .linear(let colors, let start, let end):
            use(cairo_pattern_create_linear(start.x, start.y, end.x, end.y), colors)
        case .radial(let colors, let center, let radius):
            use(cairo_pattern_create_radial(center.x, center.y, 0, center.x, center.y, radius), colors)
        }
    }

    private func use(_ gradient: OpaquePointer?, _ colors: [Color]) {
        for (index, color) in colors.enumerated() {
            let offset = Double(index) / Double(max(1, colors.count - 1))
            cairo_pattern_add_color_stop_rgba(gradient, offset, color.red, color.green, color.blue, color.alpha)
        }
        cairo_set_source(context, gradient)
        cairo_pattern_destroy(gradient)
    }
}

extension Surface {
    /// Draws a picture of `size` pixels, in coordinates that run from zero to `extent`.
    public convenience init(size: PixelSize, extent: Size, isOpaque: Bool = false, drawing: (Pen) -> Void) {
        self.init(size: size, format: isOpaque ? .opaque : .translucent)
        draw(extent: extent, drawing)
    }

    package func draw(extent: Size? = nil, _ drawing: (Pen) -> Void) {
        withCairoSurface { surface in
            let context = cairo_create(surface)
            if let extent {
                cairo_scale(context, Double(size.width) / extent.width, Double(size.height) / extent.height)
            }
            drawing(Pen(context: context))
            cairo_destroy(context)
        }
    }

    func withCairoSurface(_ body: (OpaquePointer?) -> Void) {
        let code =
            switch format {
            case .opaque: CAIRO_FORMAT_RGB24
            case .translucent: CAIRO_FORMAT_ARGB32
            case .mask: CAIRO_FORMAT_A8
            }
        let surface = cairo_image_surface_create_for_data(
            memory.assumingMemoryBound(to: UInt8.self), code, Int32(size.width), Int32(size.height), Int32(bytesPerRow))
        withExtendedLifetime(self) {
            body(surface)
            cairo_surface_destroy(surface)
        }
    }
}
