import TactusCore
import TactusGraphics
import TactusUI
import TactusUIComponents

/// The three lines of `TrackDetails`, and their layout in the largest fonts that fit.
struct TrackText: Equatable, Sendable {
    /// The shaped text and frame of one line.
    struct LaidOutLine {
        let block: TextBlock
        let frame: Rect
    }

    private typealias Sizes = (title: Double, titleLines: Int, small: Double)

    /// The candidate font sizes, largest first. The first that truncates no title, artist or warning is used.
    private static let sizes: [Sizes] = [
        (40, 1, 24), (34, 1, 23), (34, 2, 23), (29, 2, 21), (29, 3, 21), (25, 2, 19), (25, 3, 19), (22, 1, 17),
        (22, 2, 17), (22, 4, 17),
    ]

    var title = ""
    var artist = ""
    /// The album, the chapter, or a warning.
    var note = ""
    var isWarning = false
    var isEmptyState = false
    /// The vertical alignment of the lines in the available space.
    var alignment = Alignment.center
    /// The theme's `textScale`. The lines are enlarged as far as they fit.
    var textScale = 1.0

    /// Returns the layout of each of the three lines, or `nil` for one that is empty or does not fit. It shapes the
    /// text many times, so call it on the render thread.
    func layOut(in availableSize: Size, metrics: Metrics, with rasterizer: Rasterizer) -> [LaidOutLine?] {
        let gap = 5 * metrics.controlZoom
        var blocks: [TextRequest: TextBlock] = [:]
        func block(_ request: TextRequest) -> TextBlock {
            let block = blocks[request] ?? rasterizer.paragraph(request)
            blocks[request] = block
            return block
        }
        func height(of lines: [TextRequest?]) -> Double {
            lines.compactMap { $0 }.reduce(-gap) { $0 + gap + metrics.roundedUp(block($1).size).height }
        }

        var lines = requests(at: (22, 1, 17), width: availableSize.width, zoom: metrics.controlZoom)
        var bestScore = 0.0
        let enlargedSizes: [Sizes] = Self.sizes.prefix(textScale > 1 ? 5 : 0).map {
            (Theme.scaleFontSize($0.title, by: textScale), $0.titleLines, Theme.scaleFontSize($0.small, by: textScale))
        }
        for sizes in enlargedSizes + Self.sizes {
            let candidate = requests(at: sizes, width: availableSize.width, zoom: metrics.controlZoom)
            guard height(of: candidate) <= availableSize.height else { continue }
            let isComplete = candidate.prefix(isWarning ? 3 : 2).allSatisfy { $0.map(block)?.isTruncated != true }
            let score = isComplete ? .infinity : Double(sizes.titleLines) / sizes.title
            if score > bestScore {
                lines = candidate
                bestScore = score
            }
            if isComplete { break }
        }

        // If the smallest size is still too tall, secondary lines are shortened and then removed.
        while case let visibleIndexes = lines.indices.filter({ lines[$0] != nil }), visibleIndexes.count > 1,
            height(of: lines) > availableSize.height
        {
            if let multilineIndex = visibleIndexes.last(where: { lines[$0]?.lineLimit != 1 }) {
                lines[multilineIndex]?.lineLimit -= 1
            } else {
                lines[visibleIndexes[isWarning && visibleIndexes.count > 2 ? 1 : visibleIndexes.count - 1]] = nil
            }
        }
        var remaining = Rect(origin: .zero, size: availableSize).placing(
            Size(width: availableSize.width, height: height(of: lines)), vertically: isEmptyState ? .center : alignment)
        return lines.map { line in
            line.map {
                LaidOutLine(block: block($0).finished(), frame: remaining.cut(height(of: [$0]), from: .top, gap: gap))
            }
        }
    }

    private func requests(at sizes: Sizes, width: Double, zoom: Double) -> [TextRequest?] {
        let small = max(16, sizes.small * zoom)
        let artistFont = isEmptyState ? Font(size: small * 0.85) : Font(size: small, weight: .medium)
        let lines: [(text: String, font: Font, limit: Int)] = [
            (title, Font(size: max(19, sizes.title * zoom), weight: .bold), sizes.titleLines),
            (artist, artistFont, isEmptyState ? 6 : sizes.titleLines > 2 ? 2 : 1),
            (
                note, Font(size: small * 0.82, weight: isWarning ? .medium : .regular),
                isWarning ? 3 : width < 14 * small ? 2 : 1
            ),
        ]
        return lines.map {
            $0.text.isEmpty ? nil : TextRequest($0.text, font: $0.font, width: width, lineLimit: $0.limit)
        }
    }
}
