import TactusCore
import TactusLibraryModels
import TactusPlayerAPI
import TactusUI

/// The state of the undo chip: the one command that can currently be undone. All screens share one controller.
@MainActor
package final class UndoController {
    private static let timeout = Duration.seconds(8)
    /// A seek over more than this many seconds is undoable.
    private static let minUndoableSeek = 10.0
    /// A seek to within this many seconds of the end is undoable too, because the next track starts immediately.
    private static let trackEndMargin = 1.0

    /// The text of the chip, or `nil` if there is nothing to undo.
    package private(set) var offer: UndoOffer? { didSet { changes.emit() } }
    package let changes = Signal<Void>()

    private let player: any PlayerControlling
    private let scheduler: any Scheduler
    private let expiryTimer = Countdown()
    private let commandTask = TaskSlot()
    private var subscription: Subscription?

    package init(player: any PlayerControlling, scheduler: any Scheduler) {
        self.player = player
        self.scheduler = scheduler
    }

    /// Sends `command` to the player. If `newOffer` is not `nil`, the command is undoable and the chip appears.
    package func submit(_ command: Command, offering newOffer: UndoOffer?) -> Promise<Void> {
        guard let newOffer else { return player.submit(command) }
        // `status.canUndo` is stale until the player has processed `command`, so it cannot hide the chip before that.
        var isProcessed = false
        subscription = player.statusChanges.observe { [weak self] status in
            if isProcessed, !status.canUndo { self?.hideChip() }
            isProcessed = isProcessed || status.canUndo
        }
        offer = newOffer
        expiryTimer.start(Self.timeout, on: scheduler) { [weak self] in
            self?.hideChip()
            self?.player.send(.discardUndo)
        }
        let result = player.submit(.undoable(command))
        commandTask.start { [self] in
            try await result.waitUntilSettled()
            isProcessed = true
            if !player.status.canUndo { hideChip() }
        }
        return result
    }

    /// Seeks to `target`, which is `distance` seconds from the position `origin`. A long seek is undoable.
    @discardableResult
    package func seek(to target: Command.SeekTarget, from origin: Double, by distance: Double) -> Promise<Void> {
        let reachesEnd = origin + distance > (player.status.duration ?? .infinity) - Self.trackEndMargin
        let isUndoable = abs(distance) > Self.minUndoableSeek || reachesEnd
        return submit(.seek(target), offering: isUndoable ? UndoOffer(returningTo: origin) : nil)
    }

    /// Sends `.next` or `.previous`, which is undoable in an audiobook.
    /// - Parameter isAlwaysUndoable: Pass `true` for a gesture that may be accidental.
    @discardableResult
    package func skip(_ command: Command, isAlwaysUndoable: Bool = false) -> Promise<Void> {
        let status = player.status
        let isUndoable = isAlwaysUndoable || status.isBook
        return submit(command, offering: isUndoable ? UndoOffer(returningTo: status.position) : nil)
    }

    func performUndo() {
        hideChip()
        player.send(.undo)
    }

    private func hideChip() {
        expiryTimer.cancel()
        subscription = nil
        offer = nil
    }
}

extension Promise<Void> {
    /// Waits until the promise is resolved or rejected. Throws only `CancellationError`.
    @MainActor
    package func waitUntilSettled() async throws {
        try? await value
        try Task.checkCancellation()
    }
}
