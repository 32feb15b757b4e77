import TactusCore
import TactusGraphics
import TactusLocalization
import TactusPlayerAPI
import TactusUI
import TactusUIComponents

/// A view with a mute button and a volume slider. Only a drag of the thumb changes the volume, so an accidental touch
/// cannot raise it. The level is displayed above the thumb, and a tap on the thumb opens the `VolumePanel`. A touch
/// on the rest of the track shows a hint at the thumb.
final class VolumeSlider: View {
    /// The distance from the track, in millimetres, beyond which the thumb moves at a quarter of the touch's speed.
    private static let fullSpeedDistance = 10.0
    private static let hintDuration = Duration.seconds(2)

    var iconSide: Double {
        get { muteButton.iconView.side }
        set { muteButton.iconView.side = newValue }
    }

    private let player: any PlayerControlling
    private let muteButton = IconButton(.muted, color: Theme.secondaryText).id("mute")
    /// The icon that replaces the mute button if muting is not allowed.
    private let speakerIcon = IconView(.volume(1), color: Theme.tertiaryText)
    private let slider = Slider().id("volume")
    private let hud: PlayerHUD
    private let level = Readout(color: Theme.secondaryText, alignment: .center).id("volume.number")
    private let bubble = ScrubBubble().id("volume.bubble").hidden()
    private let hintTimer = Countdown()
    private var hudSuppression: Subscription?
    private var allowsMute = true { didSet { if allowsMute != oldValue { setNeedsLayout() } } }
    private var lastSent: Int?
    private let commandTask = TaskSlot()
    /// Whether a `.setVolume` command is pending, in which case `show(_:)` ignores the stale `status.volume`.
    private var isCommandPending = false

    init(player: any PlayerControlling, hud: PlayerHUD) {
        self.player = player
        self.hud = hud
        super.init()
        scene { [muteButton, speakerIcon, slider.accessibilityLabel(tr("Volume")), level.accessibilityHidden()] }
        muteButton.describeAsMuteToggle(of: player)
        muteButton.action = { player.send(.setMuted(!player.status.isMuted)) }
        slider.rateForDistance = { $0 > Self.fullSpeedDistance ? 0.25 : 1 }
        slider.keyStep = 1
        slider.onChange = { [weak self] in self?.drag(to: Int(rounding: $0)) }
        slider.shouldCommit = { [weak self] stroke in
            if !stroke.touch.hasExceededSlop, self?.hudSuppression == nil {
                VolumePanel(player: player, hud: hud).show(in: self?.window)
            }
            return true
        }
        slider.onCommit = { [weak self] _ in self?.endDrag() }
        slider.onCancel = { [weak self] in self?.endDrag() }
        // The recognisers also keep these touches from the screen's background, where a tap hides the controls.
        gesture(TapGestureRecognizer { [weak self] _ in self?.showHint() })
        let pan = PanGestureRecognizer(axis: .horizontal) { [weak self] phase, _ in
            if phase == .began { self?.showHint() }
        }
        pan.accepts = { !$0.view.isControl && !($0.view is Slider) }
        gesture(pan)
    }

    override func windowDidChange() { if window == nil { hideBubble() } }

    func show(_ status: Status) {
        muteButton.iconView.icon = status.volumeIcon
        slider.track.color = Theme.text.opacity(status.isMuted ? 0.4 : 1)
        slider.isInteractive = !status.isVolumeFixed
        slider.alpha = status.isVolumeFixed ? 0.35 : 1
        slider.range = status.volumeRange
        allowsMute = player.allows(.setMuted(true))
        let allowsChange = player.allows(.changeVolume(by: 1))
        slider.isHidden = !allowsChange
        level.isHidden = !allowsChange
        guard !isCommandPending else { return }
        slider.value = Double(status.volume)
        lastSent = status.volume
        layOutLevel()
    }

    override func layoutSubviews() {
        let target = metrics.playbackButtonSide
        let side = 20 * metrics.controlZoom
        var remaining = bounds
        let minTrackWidth = 60 * metrics.controlZoom
        let fitsButton = remaining.width >= 2 * target + minTrackWidth
        muteButton.isHidden = !fitsButton || !allowsMute
        speakerIcon.isHidden = !fitsButton || allowsMute
        if fitsButton { muteButton.frame = remaining.cut(target, from: .left).placing(Size(square: target)) }
        speakerIcon.frame = muteButton.frame
        speakerIcon.side = iconSide
        muteButton.iconView.offset.x = target * 0.1  // Moves the icon closer to the track.
        // The thumb's touch area overhangs the track by half a target at each end.
        slider.frame = remaining.inset(
            by: Insets(horizontal: target / 2 + 2 / metrics.pixelsPerPoint.width, vertical: 0))
        slider.thumb.size(width: side, height: side)
        slider.track.thickness = 6 * metrics.controlZoom
        level.font = Font(size: max(11, 13 * metrics.controlZoom), weight: .semibold)
        let height = level.font.lineHeight
        level.frame = Rect(
            x: slider.frame.x - side, y: bounds.center.y - side / 2 - height, width: 2 * side, height: height)
        layOutLevel()
    }

    private func layOutLevel() {
        level.text = String(Int(rounding: slider.value))
        level.offset.x = slider.fraction * slider.frame.width
    }

    /// Hides the bubble, and shows the player's volume, which a remote client may have changed during the drag.
    private func endDrag() {
        hudSuppression = nil
        hideBubble()
        show(player.status)
    }

    /// Shows how the volume is changed, for `hintDuration`.
    private func showHint() {
        guard !slider.isHidden, !slider.isTracking else { return }
        showBubble(caption: player.status.isVolumeFixed ? tr("Set on the amplifier") : tr("Drag to change"))
        hintTimer.start(Self.hintDuration, on: window?.scheduler) { [weak self] in self?.hideBubble() }
    }

    private func showBubble(caption: String?) {
        hintTimer.cancel()
        if bubble.window == nil { window?.root?.addSubview(bubble) }
        bubble.show(level.text, caption: caption, aboveTouchOn: slider)
    }

    private func hideBubble() {
        hintTimer.cancel()
        bubble.removeFromSuperview()
    }

    private func drag(to volume: Int) {
        layOutLevel()
        guard volume != lastSent else { return }
        lastSent = volume
        // The finger covers the `level` label, so `bubble` shows the volume during a drag, instead of the HUD.
        hudSuppression = hudSuppression ?? hud.suppressVolume()
        showBubble(caption: slider.rate < 1 ? tr("Fine") : nil)
        isCommandPending = true
        let result = player.submit(.setVolume(volume))
        commandTask.start { [self] in
            try await result.waitUntilSettled()
            isCommandPending = false
            show(player.status)
        }
    }
}
