import TactusConfig
import TactusCore
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// The view that shows two VU meters or the spectrum analyser. It polls audio samples only while it is in a window.
final class MetersView: View {
    private static let interval = Duration.milliseconds(33)

    let kind: MeterStyle
    private let player: any PlayerControlling
    private let isOnCover: Bool
    private let needles = [VUMeter().id("meter.left"), VUMeter().id("meter.right")]
    private let bars = SpectrumBars().id("meter.spectrum")
    private var analyser = SpectrumAnalyser()
    private let updateTimer = Countdown()

    init(_ kind: MeterStyle, player: any PlayerControlling, isOnCover: Bool) {
        self.kind = kind
        self.player = player
        self.isOnCover = isOnCover
        super.init()
        isInteractive = false
        keepingDarkColors().layoutDirection(.leftToRight)
        id("meters").scene { kind == .vu ? needles : [bars] }
    }

    override func windowDidChange() { window == nil ? updateTimer.cancel() : update() }

    override func draw(on canvas: Canvas) {
        if isOnCover {
            canvas.fill(canvas.bounds, with: Theme.background, shape: .squircle(radius: bounds.width * 0.045))
        }
    }

    override func layoutSubviews() {
        let gap = min(bounds.width, bounds.height) * 0.04
        let area = bounds.inset(by: Insets(all: gap))
        bars.frame = area.inset(by: Insets(all: gap))
        // The meters are side by side or stacked, whichever makes them larger.
        let sideBySideWidth = min((area.width - gap) / 2, area.height * VUMeter.aspect)
        let width = max(sideBySideWidth, min(area.width, (area.height - gap) / 2 * VUMeter.aspect))
        let size = Size(width: width, height: width / VUMeter.aspect)
        let step =
            width == sideBySideWidth ? Point(x: (size.width + gap) / 2, y: 0) : Point(x: 0, y: (size.height + gap) / 2)
        needles[0].frame = Rect(center: area.center - step, size: size)
        needles[1].frame = Rect(center: area.center + step, size: size)
    }

    private func update() {
        guard let window else { return }
        let excerpt =
            alpha == 0
            ? nil : player.recentSamples(seconds: kind == .vu ? Self.interval.seconds : SpectrumAnalyser.seconds)
        if kind == .vu {
            for (side, needle) in needles.enumerated() {
                needle.update(excerpt?.meanLevel(ofChannel: side) ?? 0, for: Self.interval.seconds)
            }
        } else {
            bars.update(analyser.levels(in: excerpt), for: Self.interval.seconds)
        }
        updateTimer.start(Self.interval, on: window.scheduler) { [weak self] in self?.update() }
    }
}

extension Status {
    /// Whether PCM is playing. DSD that is passed through has no readable level.
    var hasMeasurableSound: Bool { nowPlaying.state == .playing && nowPlaying.format?.dsd == nil }
}

extension AudioTapBuffer {
    /// Returns the mean absolute level of `channel`, scaled so that a full-scale sine gives 1. Mono audio gives the
    /// same level for every channel.
    fileprivate func meanLevel(ofChannel channel: Int) -> Double {
        var sum = 0.0
        var index = min(channel, channels - 1)
        while index < samples.count {
            sum += abs(Double(samples[index]))
            index += channels
        }
        return sum / Double(max(1, samples.count / channels)) / 0x1p31 * .pi / 2
    }
}
