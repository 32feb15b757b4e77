import CPango

/// A one-colour vector drawing on a grid of 24 by 24.
public struct Icon: Hashable, Sendable {
    /// A filled or stroked outline of an icon.
    public enum Part: Hashable, Sendable {
        /// A filled outline. It is expanded by `rounding` grid units, with round corners.
        case fill(Outline, rounding: Double = 0)
        /// A line with round ends and joins.
        case stroke(Outline, width: Double = 2)
    }

    static let gridSize = 24.0

    private(set) var parts: [Part]
    /// Whether the icon points along the reading direction, so that a right-to-left view draws it flipped.
    package private(set) var isDirectional = false
    /// Whether the icon is drawn flipped horizontally.
    package var isFlipped = false

    /// Creates an icon from `parts`, which are drawn in order and in one colour.
    public init(_ parts: Part...) { self.parts = parts }

    /// Returns the icon with the parts in `more` drawn on top.
    public func adding(_ more: Part...) -> Icon {
        var icon = self
        icon.parts += more
        return icon
    }

    /// The same icon, marked to be flipped in a right-to-left layout. Use it for arrows, and not for Play or a clock.
    public var directional: Icon {
        var icon = self
        icon.isDirectional = true
        return icon
    }

    func draw(with pen: Pen) {
        if isFlipped {
            cairo_translate(pen.context, Self.gridSize, 0)
            cairo_scale(pen.context, -1, 1)
        }
        for part in parts {
            switch part {
            case .fill(let outline, let rounding):
                pen.fill(outline, with: .color(.white))
                if rounding > 0 { pen.stroke(outline, width: rounding * 2, with: .color(.white)) }
            case .stroke(let outline, let width):
                pen.stroke(outline, width: width, with: .color(.white))
            }
        }
    }
}
