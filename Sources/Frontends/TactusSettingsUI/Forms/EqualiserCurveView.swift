import Glibc
import TactusCore
import TactusDSP
import TactusGraphics
import TactusLocalization
import TactusSettingsForms
import TactusUI
import TactusUIComponents

/// A plot of an equaliser's frequency response, with a handle for each band. A drag moves the nearest handle, or adds a
/// band if none is near.
@MainActor final class EqualiserCurveView: View {
    private static let frequencies = 20.0...20000
    /// The largest boost or cut that the plot shows, in decibels.
    private static let maxGain = 15.0

    var equalisation = Equalisation() { didSet { if equalisation != oldValue { setNeedsDisplay() } } }
    /// Called each time a drag changes `equalisation`.
    var onDrag: (Equalisation) -> Void = { _ in }
    /// Called when a drag ends.
    var onCommit: (Equalisation) -> Void = { _ in }
    var isDragging: Bool { drag != nil }

    /// The index of the band that was last touched.
    private var selection: Int? { didSet { if selection != oldValue { setNeedsDisplay() } } }
    private var drag: (touch: Touch, band: Int?, origin: Point)?

    override init() {
        super.init()
        // The screen reader skips the curve, since the rows below it edit the same bands.
        layoutDirection(.leftToRight).accessibilityLabel(tr("Equaliser")).accessibilityHidden()
    }

    override var isControl: Bool { true }
    override var touchArea: Rect { bounds }
    override var accessibilityLabel: String? { equalisation.bands.isEmpty ? "" : equalisation.description }

    private var plot: Rect { bounds.inset(by: Insets(horizontal: 16, vertical: 14)) }

    private func point(frequency: Double, gain: Double) -> Point {
        let xFraction = log(frequency / Self.frequencies.lowerBound) / log(1000)
        return Point(
            x: plot.x + plot.width * xFraction.clamped(to: 0...1),
            y: plot.center.y - plot.height / 2 * gain / Self.maxGain)
    }

    private func handle(of band: EqualiserBand) -> Point {
        point(frequency: band.frequency, gain: band.gain.clamped(to: -Self.maxGain...Self.maxGain))
    }

    // MARK: Touch

    override func touchBegan(_ touch: Touch) {
        guard drag == nil else { return }
        let location = touch.location(in: self)
        let distances = equalisation.bands.map { (handle(of: $0) - location).length }
        let nearest = distances.indices.min { distances[$0] < distances[$1] }.flatMap {
            distances[$0] < style.target * 0.75 ? $0 : nil
        }
        drag = (touch, nearest, nearest.map { handle(of: equalisation.bands[$0]) } ?? location)
        selection = nearest
        touch.claim(for: self)
    }

    override func touchMoved(_ touch: Touch) {
        guard var current = drag, current.touch === touch, touch.hasExceededSlop else { return }
        if current.band == nil, equalisation.bands.count < Equalisation.maxBands {
            current.band = equalisation.bands.count
            equalisation.bands.append(EqualiserBand(.peak, frequency: 1000, q: 1))
            drag = current
            selection = current.band
        }
        guard let index = current.band else { return }
        let location = current.origin + touch.translation
        let frequency = Self.frequencies.lowerBound * pow(1000, ((location.x - plot.x) / plot.width).clamped(to: 0...1))
        // The frequency is rounded to two significant digits, and the gain to 0.5 dB.
        let unit = pow(10, log10(frequency).rounded(.down) - 1)
        equalisation.bands[index].frequency = (frequency / unit).rounded() * unit
        if equalisation.bands[index].kind.hasGain {
            let gain = ((plot.center.y - location.y) / (plot.height / 2)).clamped(to: -1...1) * Self.maxGain
            equalisation.bands[index].gain = (2 * gain).rounded() / 2
        }
        onDrag(equalisation)
    }

    override func touchEnded(_ touch: Touch) {
        guard let current = drag, current.touch === touch else { return }
        drag = nil
        if touch.hasExceededSlop { onCommit(equalisation) }
    }

    override func touchCancelled(_ touch: Touch) { touchEnded(touch) }

    // MARK: Drawing

    override func draw(on canvas: Canvas) {
        let font = style.font(13)
        canvas.drawCard(in: style)
        for (frequency, name) in [(100.0, "100 Hz"), (1000, "1 kHz"), (10000, "10 kHz")] {
            let x = point(frequency: frequency, gain: 0).x
            canvas.fill(Rect(x: x, y: plot.y, width: style.pixel, height: plot.height), with: Theme.fieldBackground)
            let area = Rect(x: x - 75, y: plot.maxY - font.lineHeight, width: 70, height: font.lineHeight)
            canvas.draw(name, in: area, font: font, color: Theme.dimText, alignment: .end)
        }
        for gain in [-10, 0, 10] {
            let y = point(frequency: 1000, gain: Double(gain)).y
            canvas.fill(
                Rect(x: plot.x, y: y, width: plot.width, height: style.pixel),
                with: Theme.text.opacity(gain == 0 ? 0.25 : 0.08))
            let area = Rect(x: plot.x, y: y - font.lineHeight, width: 70, height: font.lineHeight)
            if gain != 0 { canvas.draw(Double(gain).decibelText, in: area, font: font, color: Theme.dimText) }
        }
        // Each band's centre frequency is sampled too, or a narrow band could fall between the grid's points.
        let grid = (0...120).map { Self.frequencies.lowerBound * pow(1000, Double($0) / 120) }
        let frequencies = (grid + equalisation.bands.map(\.frequency).filter(Self.frequencies.contains)).sorted()
        let sides: [EqualiserBand.Side] = equalisation.bands.contains { $0.side != nil } ? [.right, .left] : [.left]
        let picture = Surface(size: metrics.pixels(bounds).size, extent: bounds.size) { pen in
            for side in sides {
                let points = zip(frequencies, equalisation.response(at: frequencies, on: side)).map {
                    point(frequency: $0, gain: $1.clamped(to: -Self.maxGain...Self.maxGain))
                }
                pen.stroke(
                    .through(points), width: 3, with: .color(side == .left ? Theme.accent : Color(hex: 0x6CB8FF))
                )
            }
        }
        canvas.draw(picture, in: canvas.bounds)
        for (index, band) in equalisation.bands.enumerated() {
            let dot = Rect(center: handle(of: band), size: Size(square: (index == selection ? 22 : 14)))
            canvas.fill(dot.outset(by: Insets(all: 2)), with: Theme.background, shape: .capsule)
            canvas.fill(dot, with: index == selection ? Theme.accent : Theme.text, shape: .capsule)
        }
    }
}
