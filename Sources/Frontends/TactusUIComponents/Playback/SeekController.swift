import TactusCore
import TactusLocalization
import TactusPlayerAPI
import TactusUI

/// The controller that connects the scrubber to the player, and owns its bubble, undo chip and hint.
@MainActor
package final class SeekController {
    /// The distance along the track, in millimetres, from which a touch counts as a drag.
    private static let minDragDistance = 2.0

    package let scrubber: LabelScrubber
    package let bubble = ScrubBubble().id("scrubber.bubble").hidden()
    package let undoChip: UndoChip
    package let hint = ScrubHint().id("hint").hidden().layoutDirection(.leftToRight)

    package var isHintEnabled = false { didSet { if !isHintEnabled { hint.dismiss() } } }
    /// Whether taps on the track are ignored. Visitor mode sets it, to prevent accidental seeks.
    package var seeksOnlyByDrag = false
    /// Emits while the user touches the scrubber.
    package let interactions = Signal<Void>()

    private let player: any PlayerControlling
    private let undo: UndoController
    private let label = TimeLabel()
    private var lastStatus: Status?
    private var hasShownHint = false
    /// The target of the seek in progress. Until that completes, the player's position is stale.
    private var pendingPosition: Double?
    private let seekTask = TaskSlot()

    private var slider: Slider { scrubber.slider }

    package init(context: ScreenContext) {
        player = context.player
        undo = context.undo
        undoChip = UndoChip(undo).id("undo")
        let thumb = View().background(Theme.text, shape: .capsule)
        scrubber = LabelScrubber(label: label, slider: Slider(thumb: thumb)).id("scrubber")
        slider.rateForDistance = { [weak self] in self?.speeds.rate(atDistance: $0) ?? 1 }
        slider.keyStep = 10
        scrubber.accessibility { [label] in
            $0.label = tr("Position")
            $0.value = label.accessibilityLabel
        }
        slider.shouldCommit = { [weak self] in self?.isIntentional($0) ?? false }
        slider.onCommit = { [weak self] in self?.seek(to: $0) }
        slider.onCancel = { [weak self] in self?.restoreThumb() }
        scrubber.onTracking = { [weak self] in self?.trackingChanged() }
    }

    package func show(_ status: Status) {
        let previous = lastStatus
        lastStatus = status
        if previous.map(status.isSameEntry) != true {
            pendingPosition = nil
            hasShownHint = false
            slider.cancelTracking()
        }

        let duration = status.duration.flatMap { $0 > 0 && $0.isFinite ? $0 : nil }
        let position = pendingPosition ?? status.position
        scrubber.isHidden = status.track == nil || isCovered
        scrubber.isEnabled = duration != nil && status.capabilities.contains(.seek)
        // The range is fixed during a drag, so that a revised `duration` estimate does not move the thumb.
        if !slider.isTracking { slider.range = 0...(duration ?? 1) }
        slider.value = duration == nil ? 0 : position
        label.show(position, of: duration)

        if !scrubber.isEnabled || scrubber.isShowingSlider || isCovered {
            hint.dismiss()
        } else if isHintEnabled, !hasShownHint {
            hasShownHint = true
            hint.show(beside: label)
        }
    }

    /// Shows the slider after a seek by key or remote. The scrubber's own seek is ignored, as it would restart the
    /// slider's auto-hide timeout.
    package func playerDidSeek() { if pendingPosition == nil { scrubber.reveal() } }

    /// Clears `lastStatus`, so that the next status counts as a new track. Call it when the view's window changes.
    package func resetStatus() { lastStatus = nil }

    /// Whether a sheet covers the scrubber, which hides it.
    package var isCovered = false { didSet { if isCovered != oldValue { refresh() } } }

    package func arrange(in frame: Rect) {
        let zoom = scrubber.metrics.controlZoom
        scrubber.frame = frame
        hint.frame = frame
        slider.track.thickness = 8 * zoom
        slider.thumb.size(width: 8 * zoom, height: 36 * zoom)
    }

    private var speeds: ScrubSpeeds {
        ScrubSpeeds(track: scrubber.frameInWindow, metrics: scrubber.metrics, duration: slider.range.upperBound)
    }

    private func refresh() { if let lastStatus { show(lastStatus) } }

    private func trackingChanged() {
        guard slider.isTracking else {
            bubble.isHidden = true
            return
        }
        bubble.show(slider.value.clockTime, caption: ScrubSpeeds.name(of: slider.rate), aboveTouchOn: slider)
        interactions.emit()
    }

    /// Whether `stroke` should seek. False for a tap on the time label, and for a vertical swipe across the scrubber.
    private func isIntentional(_ stroke: Slider.Stroke) -> Bool {
        if stroke.reach >= Self.minDragDistance { return true }
        guard !seeksOnlyByDrag else { return false }
        let digitsEnd = label.frameInWindow.x + label.textFrame.maxX
        return !stroke.hasSnapped || !stroke.touch.hasExceededSlop && stroke.touch.start.x > digitsEnd
    }

    private func restoreThumb() {
        slider.glide(to: pendingPosition ?? lastStatus?.position ?? 0)
        refresh()
    }

    private func seek(to position: Double) {
        let origin = pendingPosition ?? player.status.position
        pendingPosition = position
        refresh()
        let result = undo.seek(to: .seconds(position), from: origin, by: position - origin)
        seekTask.start { [self] in
            try await result.waitUntilSettled()
            pendingPosition = nil
            show(player.status)
        }
    }
}

extension Status {
    /// Whether `other` describes the same queue entry, even if a stream's title changed or the queue was edited.
    fileprivate func isSameEntry(as other: Status) -> Bool {
        (nowPlaying.track?.isSame(as: other.track) ?? (other.track == nil))
            && (queueIndex == other.queueIndex || queueVersion != other.queueVersion)
    }
}
