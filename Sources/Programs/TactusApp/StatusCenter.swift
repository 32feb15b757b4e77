import TactusConfig
import TactusControl
import TactusCore
import TactusLocalization
import TactusPlayerAPI
import TactusReplyMapping

/// The collector of every feature's status, warnings and errors, for `tactus status` and the on-screen warning.
@MainActor
final class StatusCenter {
    /// Emits when any part of the status changes, other than the player's.
    let changes = Signal<Void>()
    /// Emits when the list of warnings changes.
    let warningChanges = Signal<Void>()

    private let player: any PlayerControlling
    private var features: [Feature] = []
    private var warnings: [Warning] = []
    private var warningDescriptions: [String] = []

    init(player: any PlayerControlling) { self.player = player }

    /// Starts collecting from `features`, whose order is the priority of their warnings.
    func observe(_ features: [Feature]) {
        self.features = features
        for feature in features { feature.statusChanges.observe(self) { $0.update() } }
        update()
    }

    func makeStatus() -> StatusReply {
        var status = StatusReply(player.status)
        for feature in features { feature.update(&status) }
        status.problems = warningDescriptions + features.flatMap(\.errors).map(\.description)
        return status
    }

    /// Returns the first warning as localized text for the screen, or `nil` if there is none.
    func makeHeadline(isVisitorMode: Bool) -> String? {
        guard let warning = warnings.first(where: { $0.audience != .nobody }) else { return nil }
        guard isVisitorMode, warning.audience == .owner else { return warning.error.screenText.printable }
        guard let error = warning.error as? Settings.ParseError else {
            return tr("The device needs its owner's attention")
        }
        let location = error.file.name.description + (error.line.map { ":\($0)" } ?? "")
        return tr("There is an error in %s", location.printable)
    }

    /// Collects the warnings again, logs the new ones, and emits `changes`.
    func update() {
        warnings = features.flatMap(\.warnings).sorted { $0.takesPriority && !$1.takesPriority }
        let descriptions = warnings.map(\.error.description)
        if descriptions != warningDescriptions {
            for description in descriptions where !warningDescriptions.contains(description) { Log.error(description) }
            warningDescriptions = descriptions
            warningChanges.emit()
        }
        changes.emit()
    }
}
