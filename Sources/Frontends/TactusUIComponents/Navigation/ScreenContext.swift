import TactusConfig
import TactusCore
import TactusMedia
import TactusPlayerAPI
import TactusServices
import TactusUI

/// The dependencies that all screens share: the touchscreen's service session, covers, the HUD and the undo state.
@MainActor
package final class ScreenContext {
    package let session: ServiceSession
    package let covers: any CoverProviding
    package let thumbnails: ThumbnailCache
    package let hud: PlayerHUD
    package let undo: UndoController
    package var options: ScreenOptions { didSet { if options != oldValue { changes.emit() } } }
    /// Emits when `options` or the access policy changes.
    package let changes = Signal<Void>()
    /// Emits each navigation request that a screen cannot fulfil itself. The root controller observes it.
    package let routes = Signal<Route>()
    /// Emits each setting that a screen outside the settings changes, such as the order of albums, to be saved.
    package let settingRequests = Signal<(row: SettingRow, value: String)>()

    private let tasks = TaskScope()

    package init(
        session: ServiceSession, covers: any CoverProviding, window: Window, hud: PlayerHUD? = nil,
        options: ScreenOptions = ScreenOptions()
    ) {
        self.session = session
        self.covers = covers
        self.hud = hud ?? PlayerHUD(window: window, player: session.queue)
        self.options = options
        thumbnails = ThumbnailCache(covers: covers, renderQueue: window.renderQueue)
        undo = UndoController(player: session.queue, scheduler: window.scheduler)
        session.policyChanges.observe(self) { $0.changes.emit() }
    }

    package var player: QueueService { session.queue }
    package var library: LibraryService { session.library }
    package var settings: Settings { options.settings }

    /// Whether cells have a button for their menu. Visitors get fewer and larger buttons instead.
    package var showsMenuButtons: Bool { !session.policy.isVisitorMode }

    package func allows(_ permission: Permission) -> Bool { session.allows(permission) }

    /// Sends `command` to the player immediately, and shows any error in the HUD.
    /// - Parameter offer: The text of the undo chip, or `nil` if the command is not undoable.
    package func send(_ command: Command, offering offer: UndoOffer? = nil) {
        reportError(of: undo.submit(command, offering: offer))
    }

    /// Sends a change that the queue service prepared, and shows the undo chip if the service made it undoable.
    package func send(_ change: QueueChange) { send(change.command, offering: change.undo.map { UndoOffer($0) }) }

    /// Applies `edit` to the queue, and shows any error in the HUD.
    package func editQueue(_ edit: QueueEdit) { send(player.prepare(edit)) }

    /// Shows the error in the HUD if `result` is rejected.
    package func reportError(of result: Promise<Void>) { perform { try await result.value } }

    /// Runs `work` in a task that outlives the current page, and shows any error in the HUD. Use it for writes.
    package func perform(_ work: @escaping @MainActor () async throws -> Void) {
        tasks.start { [hud] in await hud.reportErrors(of: work) }
    }
}
