import TactusCore
import TactusUI
import TactusUIComponents

/// The frames of the parts of the now-playing screen. Touch areas are allocated first, and the cover gets the rest.
/// Length constants are in points, before `zoom` is applied.
struct NowPlayingLayout {
    private typealias ControlRow = ControlArrangement.ControlRow

    /// The aspect ratios (width over height) that select a layout.
    private enum Aspect {
        static let bar = 2.4
        static let landscape = 1.25
        static let portrait = 0.8
    }

    /// The heights that the controls must leave for the cover and the text.
    private enum Reserve {
        static let onBar = 100.0
        static let textInPortrait = 130.0
        static let beside = 170.0
        /// The height below which the scrubber moves from beside the cover to below it.
        static let forTimeBesideCover = 230.0
        /// The height left for the cover and the text when visitor mode expands the controls to avoid a sheet.
        static let minimum = 90.0
        static let minForTimeBesideCover = 120.0
        /// The height of the names in a column that has a side panel above them.
        static let textBelowPanel = 120.0
        static let minPanelHeight = 170.0
    }

    /// The cover's maximum width, as a fraction of the screen's.
    private enum CoverShare {
        static let landscape = 0.44
        static let compact = 0.52
        /// The minimum fraction at which the portrait layout aligns the text with the cover's edges.
        static let toAlignWith = 0.78
        /// The maximum fraction at which the cover leaves a column for everything else.
        static let besideColumn = 0.5
    }

    private(set) var artwork = Rect.zero
    private(set) var details = Rect.zero
    private(set) var scrubber = Rect.zero
    private(set) var controls = Rect.zero
    /// The frame of `arrangement.header`.
    private(set) var header = Rect.zero
    /// The frame of the next tracks or the lyrics, or `nil` unless the screen is large.
    private(set) var sidePanel: Rect?
    /// The vertical alignment of the names in `details`.
    private(set) var detailsAlignment = Alignment.center
    private(set) var arrangement: ControlArrangement

    private let screen: Rect
    private let zoom: Double
    private let scrubberHeight: Double
    private let controlSide: Double

    /// Whether the cover is large enough for buttons in its corners, which must leave its centre free for taps.
    var hasCoverButtons: Bool { artwork.height >= 2.6 * controlSide }

    /// The part of the cover in which a chip hides no button. It is centred if that leaves enough room.
    var chipArea: Rect {
        guard hasCoverButtons else { return artwork }
        let isCentred = artwork.width - 2 * controlSide >= 170 * zoom
        return artwork.inset(by: Insets(left: isCentred ? controlSide : 0, right: controlSide + 2))
    }

    /// The maximum y coordinate of the touch area of a chip on the cover.
    var chipMaxY: Double {
        scrubber.x < artwork.maxX ? scrubber.y : controls.x < artwork.maxX ? controls.y : screen.maxY
    }

    /// Returns the touch target in millimetres: 10, or in visitor mode the largest size up to 20 at which all controls
    /// fit on `panel`.
    static func target(for visibleControls: VisibleControls, on panel: Panel) -> Double {
        guard visibleControls.isVisitorMode else { return 10 }
        return stride(from: 20.0, to: 10, by: -1).first { millimetres in
            let metrics = Metrics(panel: panel, minimumTarget: millimetres)
            return [false, true].allSatisfy {
                let layout = NowPlayingLayout(
                    size: metrics.size, metrics: metrics, isBook: $0, visibleControls: visibleControls)
                let freeHeight = metrics.size.height - layout.scrubberHeight - layout.arrangement.height
                return !layout.arrangement.hasSheet && layout.controls.x >= 0
                    && layout.controls.maxX <= metrics.size.width
                    && freeHeight >= Reserve.minimum * metrics.controlZoom
            }
        } ?? 10
    }

    init(size: Size, metrics: Metrics, isBook: Bool, visibleControls: VisibleControls) {
        screen = Rect(origin: .zero, size: size)
        zoom = metrics.controlZoom
        controlSide = metrics.playbackButtonSide
        scrubberHeight = max(metrics.target, 60 * zoom)
        let aspect = size.width / max(1, size.height)
        let availableHeight = size.height - scrubberHeight
        func arrange(width: Double, height: Double, slack: Double = 0) -> ControlArrangement {
            func arrangement(height: Double) -> ControlArrangement {
                ControlArrangement(
                    within: Size(width: width, height: height), slack: slack, metrics: metrics, isBook: isBook,
                    visibleControls: visibleControls)
            }
            let standard = arrangement(height: height)
            guard visibleControls.isVisitorMode, standard.hasSheet else { return standard }
            let expanded = arrangement(height: availableHeight - Reserve.minimum * metrics.controlZoom)
            return expanded.hasSheet ? standard : expanded
        }

        // The owner's controls hide, so they surround the names. The screen is then balanced with and without them.
        func arrange(header: ControlRow, rows: [ControlRow], width: Double) -> ControlArrangement? {
            guard !visibleControls.isVisitorMode else { return nil }
            let items = visibleControls.getItems(isBook: isBook)
            return ControlArrangement(header: header, rows: rows, width: width, metrics: metrics, items: items)
        }
        func arrangeColumn(width: Double, textHeight: Double) -> ControlArrangement? {
            let headerEnd = ControlArrangement.headerEnd
            let transport = [ControlArrangement.fullTransport]
            // A large screen has the volume in the header, which leaves more height for the side panel.
            let isLarge = SizeClass(size).horizontal == .large && SizeClass(size).vertical == .large
            let arrangement =
                isLarge && aspect >= Aspect.landscape
                ? arrange(header: [[.library], [.volume], headerEnd], rows: [transport], width: width)
                : arrange(header: [[.library], headerEnd], rows: [transport, [[.volume]]], width: width)
            return arrangement.flatMap { $0.height + $0.headerSize.height + textHeight <= availableHeight ? $0 : nil }
        }
        let coverSide = min(size.height - 72 * zoom, size.width * CoverShare.besideColumn - 28 * zoom)

        if aspect >= Aspect.bar {
            let margin = min(26 * zoom, size.height * 0.08)
            let width = size.width - size.height - margin
            let row: ControlRow = [[.library], ControlArrangement.fullTransport, [.volume]]
            arrangement =
                arrange(header: [ControlArrangement.headerEnd], rows: [row], width: width)
                ?? arrange(width: width, height: min(availableHeight - Reserve.onBar * zoom, 100 * zoom))
            layOutBar(margin: margin)
        } else if aspect >= Aspect.landscape,
            let column = arrangeColumn(
                width: size.width - coverSide - 72 * zoom, textHeight: Reserve.textInPortrait * zoom)
        {
            arrangement = column
            layOutColumn(coverSide: coverSide)
        } else if aspect <= Aspect.portrait,
            let column = arrangeColumn(
                width: size.width - 20 * zoom, textHeight: size.width * 0.6 + Reserve.textInPortrait * zoom)
        {
            arrangement = column
            layOutPortrait()
        } else if aspect <= Aspect.portrait {
            // The cover and the text take priority over another row of controls.
            let reservedHeight = min(size.width * 0.95, size.height * 0.42) + Reserve.textInPortrait * zoom
            arrangement = arrange(
                width: size.width - 36 * zoom, height: availableHeight - reservedHeight, slack: 28 * zoom)
            layOutPortrait()
        } else {
            let margins = (aspect >= Aspect.landscape ? 48 : 20) * zoom
            arrangement = arrange(
                width: size.width - margins, height: availableHeight - max(Reserve.beside * zoom, size.height * 0.5),
                slack: visibleControls.isVisitorMode ? margins - 4 * zoom : 0)
            let freeHeight = (availableHeight - arrangement.height) / zoom
            let needed = visibleControls.isVisitorMode ? Reserve.minForTimeBesideCover : Reserve.forTimeBesideCover
            if aspect >= Aspect.landscape, freeHeight >= needed {
                layOutLandscape(spacing: freeHeight >= Reserve.forTimeBesideCover ? 1 : 0.33)
            } else {
                layOutCompact()
            }
        }
    }

    /// Puts the cover at nearly full height on the left, and everything else in a column beside it: the header, any
    /// side panel, the text, the scrubber and the controls.
    private mutating func layOutColumn(coverSide: Double) {
        var remaining = screen.inset(by: Insets(left: 36 * zoom, right: 32 * zoom))
        artwork = remaining.cut(coverSide, from: .left, gap: 32 * zoom).placing(Size(square: coverSide))
        remaining = remaining.inset(by: Insets(horizontal: 0, vertical: max(12 * zoom, artwork.y - 32 * zoom)))
        layOutHeader(in: remaining.cut(arrangement.headerSize.height, from: .top))
        layOutControls(in: remaining.cut(arrangement.height, from: .bottom, gap: 10 * zoom))
        scrubber = remaining.cut(scrubberHeight, from: .bottom, gap: 6 * zoom)
        if case let spareHeight = remaining.height - Reserve.textBelowPanel * zoom,
            spareHeight >= Reserve.minPanelHeight
        {
            sidePanel = remaining.cut(spareHeight, from: .top).outset(by: Insets(left: 12, bottom: -14, right: 12))
        }
        details = remaining
        detailsAlignment = .end
    }

    /// Puts the cover on the left, the text and scrubber beside it, and the controls along the bottom.
    /// - Parameter spacing: The factor applied to the vertical margins.
    private mutating func layOutLandscape(spacing: Double) {
        var remaining = screen.inset(
            by: Insets(top: 36 * zoom * spacing, left: 40 * zoom, bottom: 22 * zoom * spacing, right: 40 * zoom))
        layOutControls(in: remaining.cut(arrangement.height, from: .bottom, gap: 26 * zoom * spacing))
        let side = min(remaining.height, remaining.width * CoverShare.landscape)
        remaining = remaining.placing(Size(width: remaining.width, height: side))
        artwork = remaining.cut(side, from: .left, gap: 38 * zoom)
        remaining.cut(8 * zoom * spacing, from: .bottom)
        scrubber = remaining.cut(scrubberHeight, from: .bottom, gap: 4 * zoom)
        details = remaining
    }

    /// Puts the cover at full height, and everything else in a column beside it.
    private mutating func layOutBar(margin: Double) {
        var remaining = screen.inset(by: Insets(all: margin))
        artwork = remaining.cut(remaining.height, from: .left, gap: margin * 1.5)
        remaining = remaining.outset(by: Insets(top: margin / 3, bottom: margin / 2, right: -margin / 2))
        layOutControls(in: remaining.cut(arrangement.height, from: .bottom, gap: 10 * zoom))
        scrubber = remaining.cut(scrubberHeight, from: .bottom)
        if !arrangement.header.isEmpty {
            let size = arrangement.headerSize
            header = remaining.cut(size.width, from: .right).placing(size, vertically: .start)
        }
        details = remaining
    }

    /// Puts the text beside the cover, and the scrubber across the full width. Square and very small panels use this.
    private mutating func layOutCompact() {
        let margin = min(30 * zoom, max(4, screen.height - scrubberHeight - arrangement.height) * 0.12)
        var remaining = screen.inset(by: Insets(top: margin, left: 30 * zoom, bottom: margin / 2, right: 30 * zoom))
        layOutControls(in: remaining.cut(arrangement.height, from: .bottom, gap: margin / 3))
        scrubber = remaining.cut(scrubberHeight, from: .bottom, gap: margin / 4)
        let side = min(remaining.height, remaining.width * CoverShare.compact)
        remaining = remaining.placing(Size(width: remaining.width, height: side))
        artwork = remaining.cut(side, from: .left, gap: 22 * zoom)
        details = remaining
    }

    /// Puts everything in one column, and distributes the spare height between the parts.
    private mutating func layOutPortrait() {
        let margin = min(32 * zoom, screen.width * 0.075)
        var remaining = screen.inset(by: Insets(top: margin, left: margin, bottom: margin / 2, right: margin))
        if !arrangement.header.isEmpty {
            remaining = remaining.outset(by: Insets(top: margin / 2))
            layOutHeader(in: remaining.cut(arrangement.headerSize.height, from: .top, gap: 12 * zoom))
        }
        let free = max(0, remaining.height - arrangement.height - scrubberHeight - 10 * zoom)
        let textHeight = min(free, (free * 0.28).clamped(to: 84 * zoom...220 * zoom))
        let side = min(remaining.width, max(0, free - textHeight - 24 * zoom))
        let spacing = (free - textHeight - side) / 5
        // The text aligns with the cover's edges, unless that would make it too narrow.
        if side >= remaining.width * CoverShare.toAlignWith {
            remaining = remaining.placing(Size(width: side, height: remaining.height))
        }
        remaining.cut(max(0, spacing * 2 - 12 * zoom), from: .top)
        artwork = remaining.cut(side, from: .top, gap: spacing / 2 + 12 * zoom).placing(Size(square: side))
        details = remaining.cut(textHeight, from: .top)
        scrubber = remaining.cut(scrubberHeight, from: .top, gap: spacing + 10 * zoom)
        layOutControls(in: remaining.cut(arrangement.height, from: .top))
    }

    private mutating func layOutHeader(in strip: Rect) {
        header = strip.placing(Size(width: arrangement.width, height: strip.height))
    }

    private mutating func layOutControls(in strip: Rect) {
        controls = strip.placing(Size(width: arrangement.width, height: strip.height))
    }
}
