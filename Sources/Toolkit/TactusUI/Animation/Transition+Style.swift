import TactusCore
import TactusGraphics

extension Transition {
    /// The kind of animation from a view's old content to its new content.
    public struct Style: Sendable {
        fileprivate enum Kind {
            /// A horizontal slide. `direction` is 1 for rightward and -1 for leftward.
            case slide(direction: Int)
            case sheet, fade
            case rise(from: Double)
            case grow(from: Rect)
        }

        fileprivate let kind: Kind

        /// The new content slides in from the trailing edge, and the old content slides out.
        public static let forward = Style(kind: .slide(direction: -1))
        /// The new content slides in from the leading edge, and the old content slides out.
        public static let backward = Style(kind: .slide(direction: 1))
        /// The new content slides up from the bottom of the screen, and the old content slides down off it.
        public static let sheet = Style(kind: .sheet)
        /// The old content fades out in front of the new content.
        public static let fade = Style(kind: .fade)

        /// The new content slides up by `depth` points, in front of the old content.
        public static func rise(from depth: Double) -> Style { Style(kind: .rise(from: depth)) }

        /// The new content scales up from `origin`, a rectangle in window coordinates.
        public static func grow(from origin: Rect) -> Style { Style(kind: .grow(from: origin)) }
    }

    /// The renderer of a transition, which combines the old and new layers for each frame.
    struct Effect {
        private let style: Style
        private let old: [Layer]
        private let metrics: Metrics
        private var fader = Fader()
        private var flattened: (layers: [Layer], picture: Surface)?

        init(_ style: Style, from old: [Layer], metrics: Metrics) {
            self.style = style
            self.old = old
            self.metrics = metrics
        }

        mutating func apply(to new: [Layer], at placement: Placement, progress: Double) -> [Layer] {
            func share(of length: Int) -> Int { Int(rounding: Double(length) * progress) }
            let frame = placement.frame
            let screen = PixelRect(size: metrics.panel.pixels)
            switch style.kind {
            case .slide(let unmirroredDirection):
                let direction = placement.isMirrored ? -unmirroredDirection : unmirroredDirection
                let gone = share(of: frame.width)
                let area = frame.intersection(placement.clip)
                return old.moved(x: direction * gone, within: area)
                    + new.moved(x: direction * (gone - frame.width), within: area)
            case .sheet:
                func depth(_ layers: [Layer]) -> Int { screen.maxY - (layers.map(\.clip.y).min() ?? 0) }
                return old.moved(y: share(of: depth(old)), within: screen)
                    + new.moved(y: depth(new) - share(of: depth(new)), within: screen)
            case .rise(let points):
                let depth = metrics.pixels(Point(x: 0, y: points)).y
                return old + new.moved(y: depth - share(of: depth), within: screen)
            case .fade:
                return new + fader.fade(old[...], to: 1 - progress)
            case .grow(let origin):
                guard !frame.isEmpty else { return [] }
                let start = metrics.pixels(origin)
                let now = PixelRect(
                    x: start.x + share(of: frame.x - start.x), y: start.y + share(of: frame.y - start.y),
                    width: start.width + share(of: frame.width - start.width),
                    height: start.height + share(of: frame.height - start.height))
                let stretched = new.compactMap { $0.stretched(from: frame, to: now) }
                if stretched.count == new.count { return stretched.filter { !$0.clip.isEmpty } }
                // Mask layers (text and shapes) cannot be scaled, so the content is flattened into one image.
                let local = new.moved(x: -frame.x, y: -frame.y, within: PixelRect(size: frame.size))
                if flattened?.layers != local { flattened = (local, Surface.flattening(local, size: frame.size)) }
                return flattened.map { Layer.bands(of: $0.picture, in: now) } ?? []
            }
        }
    }
}

extension [Layer] {
    fileprivate func moved(x: Int = 0, y: Int = 0, within area: PixelRect) -> [Layer] {
        compactMap { layer in
            var layer = layer
            layer.move(x: x, y: y)
            layer.clip = layer.clip.intersection(area)
            return layer.clip.isEmpty ? nil : layer
        }
    }
}
