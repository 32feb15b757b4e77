import TactusCore
import TactusUI
import TactusUIComponents

/// The assignment of playback controls to rows. Touch targets never shrink: secondary controls that do not fit move to
/// an overflow sheet, which the `more` button opens.
struct ControlArrangement {
    enum Item: CaseIterable {
        case volume, previous, back, play, forward, next, library, sleep, queue, lyrics, speed, shuffle, `repeat`
        case more, favourite, about, settings
    }

    /// Groups of adjacent controls, from left to right.
    typealias ControlRow = [[Item]]

    private(set) var width: Double
    /// The row that the layout puts apart from `rows`, above or beside the track's names. It may be empty.
    private(set) var header: ControlRow = []
    private(set) var rows: [ControlRow] = []
    /// The rows of the overflow sheet.
    private(set) var overflow: [ControlRow] = []

    private let target: Double
    private let zoom: Double
    private var playSide: Double
    /// The width of one pixel in points, which keeps adjacent touch areas from overlapping after rounding.
    private let gap: Double

    private init(width: Double, metrics: Metrics) {
        self.width = width
        target = metrics.playbackButtonSide
        zoom = metrics.controlZoom
        gap = 1 / metrics.pixelsPerPoint.width
        playSide = max(metrics.target(millimetres: 15), target, 80 * zoom)
    }

    /// Puts every control in `header` or `rows`. Fails if a row is wider than `width`.
    init?(header: ControlRow, rows: [ControlRow], width: Double, metrics: Metrics, items: Set<Item>) {
        self.init(width: width, metrics: metrics)
        self.header = Self.filter([header], to: items).first ?? []
        self.rows = Self.filter(rows, to: items)
        guard (self.rows + [self.header]).allSatisfy({ minWidth(of: $0) <= width }) else { return nil }
    }

    /// Chooses the first candidate that fits in `space`, or else a single row that exceeds `space.height`.
    /// - Parameter slack: The number of points by which a row may exceed `space.width`.
    init(within space: Size, slack: Double, metrics: Metrics, isBook: Bool, visibleControls: VisibleControls) {
        self.init(width: space.width, metrics: metrics)
        let maxPlaySide = playSide
        let threeRowHeight = 300 * zoom
        // The owner's audiobook rows are derived from those of music, so that the buttons they share do not move.
        let adaptsMusicRows = isBook && !visibleControls.isVisitorMode
        let searchesBookRows = isBook && !adaptsMusicRows
        let preferredCandidates =
            visibleControls.isVisitorMode
            ? Self.makeVisitorCandidates(isTall: space.height > threeRowHeight) : Self.ownerCandidates
        let candidates = (preferredCandidates + Self.makeSheetCandidates(isBook: searchesBookRows)).map {
            Self.filter($0, to: visibleControls.getItems(isBook: searchesBookRows))
        }
        search: for (isTooTall, candidate) in candidates.map({ (false, $0) }) + candidates.map({ (true, $0) }) {
            for side in [maxPlaySide, min(maxPlaySide, max(target, min(space.height, target * 1.25))), target] {
                rows = candidate
                playSide = side
                let fitsDown = isTooTall ? rows.count == 1 : height <= space.height
                if fitsDown, rows.allSatisfy({ minWidth(of: $0) <= width + slack }) { break search }
            }
        }
        width = rows.map(minWidth(of:)).reduce(width, max)

        if adaptsMusicRows { rows = makeBookRows() }
        let remainingItems = visibleControls.getItems(isBook: isBook).subtracting(rows.joined().joined())
        addToSheet(Item.allCases.filter(remainingItems.contains))
    }

    /// Returns `rows`, which are for music, with an audiobook's controls. Where the width is short, the speed replaces
    /// the queue, and then the 30 s jumps replace Previous and Next.
    private func makeBookRows() -> [ControlRow] {
        func replace(_ replacements: [Item: [Item]], in rows: [ControlRow]) -> [ControlRow] {
            rows.map { row in row.map { group in group.flatMap { replacements[$0] ?? [$0] } } }
        }
        let baseRows = replace([.shuffle: [], .repeat: []], in: rows)
        let longRows = replace([.previous: [.previous, .back], .next: [.forward, .next]], in: baseRows)
        let shortRows = replace([.previous: [.back], .next: [.forward]], in: baseRows)
        let speedPositions: [[Item: [Item]]] = [
            [.more: [.speed, .more]], [.sleep: [.speed, .sleep]], [.queue: [.speed]],
        ]
        let candidates = [longRows, shortRows].flatMap { rows in
            speedPositions.map { replace($0, in: rows) }.filter { $0.joined().joined().contains(.speed) }
        }
        return (candidates + [longRows]).first { $0.allSatisfy { minWidth(of: $0) <= width } } ?? shortRows
    }

    /// Whether some controls are in the overflow sheet.
    var hasSheet: Bool { rows.joined().joined().contains(.more) }

    mutating func addToSheet(_ items: [Item]) {

        for item in items {
            if let last = overflow.last, minWidth(of: last + [[item]]) <= sheetWidth {
                overflow[overflow.count - 1].append([item])
            } else {
                overflow.append([[item]])
            }
        }
    }

    /// Returns `candidate` filtered to `requested`. It keeps `.more` only if `candidate` lacks a requested item.
    private static func filter(_ candidate: [ControlRow], to requested: Set<Item>) -> [ControlRow] {
        let companions: [Item: [Item]] = [.library: [.library, .settings], .sleep: [.sleep, .about]]
        let placed = candidate.joined().joined().flatMap { companions[$0] ?? [$0] }
        let included = requested.isSubset(of: placed) ? requested : requested.union([.more])
        return candidate.map { row in
            row.map { $0.flatMap { companions[$0] ?? [$0] }.filter(included.contains) }.filter { !$0.isEmpty }
        }.filter { !$0.isEmpty }
    }

    /// The transport controls. Filtering leaves the play modes for music, and the 30 s jumps for a book.
    static let fullTransport: [Item] = [.shuffle, .previous, .back, .play, .forward, .next, .repeat]
    /// The buttons that a header has at its end.
    static let headerEnd: [Item] = [.lyrics, .speed, .sleep, .queue]
    private static let transport: [Item] = [.previous, .back, .play, .forward, .next]
    private static let ownerCandidates: [[ControlRow]] = [
        [[[.library], transport, [.volume], [.queue, .more]]],
        [[fullTransport], [[.library], [.volume], [.queue, .more]]],
    ]

    /// Returns the candidates that have no `.more` button. The later ones are for large targets on a narrow panel.
    private static func makeVisitorCandidates(isTall: Bool) -> [[ControlRow]] {
        let twoRows: [ControlRow] = [[[.library], transport, [.queue]], [[.volume], [.sleep]]]
        let threeRows: [ControlRow] = [[transport], [[.volume]], [[.library], [.sleep], [.queue]]]
        return [
            [[[.library], transport, [.volume], [.sleep, .queue]]],
            isTall ? threeRows : twoRows,
            isTall ? twoRows : threeRows,
            [[transport], [[.library], [.volume], [.sleep, .queue]]],
            [[transport, [.library, .queue]], [[.volume], [.sleep]]],
            [[[.previous, .play, .next]], [[.back, .forward], [.volume]], [[.library], [.sleep], [.queue]]],
            [[[.previous, .play, .next]], [[.back, .forward]], [[.volume]], [[.library], [.sleep], [.queue]]],
        ]
    }

    /// Returns the candidates that have a `.more` button, largest first.
    private static func makeSheetCandidates(isBook: Bool) -> [[ControlRow]] {
        let essentials: [Item] = isBook ? [.back, .play, .next] : [.previous, .play, .next]
        return [
            [[essentials + [.more]], [[.volume]], [[.library], [.sleep], [.queue]]],
            [[transport], [[.library], [.volume], [.more]]],
            [[[.library], transport, [.volume], [.more]]],
            [[[.library], transport, [.more]]],
            [[transport + [.more]]],
            [[essentials + [.more]]],
            [[[.play, .next, .more]]],
            [[[.play, .next]], [[.more]]],
        ]
    }

    var headerSize: Size {
        Size(width: minWidth(of: header), height: header.isEmpty ? 0 : buttonSide)
    }

    var height: Double { height(of: rows) }
    var sheetWidth: Double { width - 16 * zoom }

    func height(of rows: [ControlRow]) -> Double { rows.map(height(of:)).reduce(-rowGap) { $0 + $1 + rowGap } }

    /// Returns the frame of each item, with `rows` filling `area` from the top. A sheet's groups are spaced evenly.
    /// - Parameter isMirrored: Whether x runs from the right. The transport controls keep their order on the screen.
    func frames(of rows: [ControlRow], in area: Rect, isMirrored: Bool, isSheet: Bool = false) -> [Item: Rect] {
        var frames = [Item: Rect]()
        var remaining = area
        for row in rows where !row.isEmpty {
            let strip = remaining.cut(height(of: row), from: .top, gap: rowGap)
            let items = Array(row.joined())
            var spareWidth = max(0, strip.width - minWidth(of: row))
            func allocate(_ requested: Double, each count: Int) -> Double {
                let share = count > 0 ? min(requested, spareWidth / Double(count)) : 0
                spareWidth -= share * Double(count)
                return share
            }
            // Spare width goes to larger buttons first, and then to the volume track and the spacing.
            let growth = allocate(buttonSide - target, each: items.count { $0 != .play && $0 != .volume })
            let sharesWithPlay = items.contains(.play)
            let track = allocate(sharesWithPlay ? spareWidth * 0.3 : .infinity, each: items.count { $0 == .volume })
            let pairs = items.count - row.count
            let innerSpacing = allocate(
                min(row.count == 1 ? 26 * zoom : 12 * zoom, spareWidth / Double(items.count)), each: pairs)
            let groupSpacing = allocate(
                isSheet || row.last?.contains(.play) == true ? spareWidth / Double(row.count) : .infinity,
                each: row.count - 1)

            var x = strip.x + spareWidth / 2
            for group in row {
                for item in isMirrored && group.contains(where: Self.fullTransport.contains) ? group.reversed() : group
                {
                    let width = minWidth(of: item) + (item == .volume ? track : item == .play ? 0 : growth)
                    let size = Size(width: width, height: item == .volume ? buttonSide : width)
                    frames[item] = Rect(center: Point(x: x + width / 2, y: strip.center.y), size: size)
                    x += width + gap + innerSpacing
                }
                x += groupSpacing - innerSpacing
            }
        }
        return frames
    }

    private var buttonSide: Double { max(target, min(playSide, 56 * zoom)) }
    private var rowGap: Double { 4 * zoom }

    private func height(of row: ControlRow) -> Double { row.joined().contains(.play) ? playSide : buttonSide }

    private func minWidth(of row: ControlRow) -> Double {
        row.joined().reduce(-gap) { $0 + minWidth(of: $1) + gap }
    }

    private func minWidth(of item: Item) -> Double {
        switch item {
        case .play: playSide
        case .volume: 2 * target + 90 * zoom  // The mute button, the track, and the thumb's overhang at both ends.
        default: target
        }
    }
}

extension Metrics {
    /// The minimum side of a control: a touch target, or more on a large screen.
    var playbackButtonSide: Double { max(target, 50 * controlZoom) }
}
