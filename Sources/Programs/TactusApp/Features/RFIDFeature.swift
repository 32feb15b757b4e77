import TactusAutomation
import TactusConfig
import TactusControl
import TactusControlRoutes
import TactusCore
import TactusMedia
import TactusRFID
import TactusRootUI

/// The feature that registers the RFID routes, and monitors PC/SC readers while `cards.pcsc` is on.
final class RFIDFeature: Feature {
    private let rfid: RFIDController
    private let panel: FrontPanel
    private let library: any LibraryBrowsing
    private var monitor: PCSCMonitor?
    private var readerError: TactusError? { didSet { if readerError != oldValue { statusChanges.emit() } } }

    init(rfid: RFIDController, panel: FrontPanel, library: any LibraryBrowsing) {
        self.rfid = rfid
        self.panel = panel
        self.library = library
    }

    override func registerRoutes(in routes: ControlRoutes) {
        routes.addRFIDRoutes(rfid: rfid, library: library) { [panel] in try await panel.presentTag($0) }
    }

    override func update(_ status: inout StatusReply) { status.unattended.readerProblem = readerError?.description }

    override func apply(_ settings: Settings) {
        rfid.apply(settings)
        if !settings.cardsPCSC {
            monitor = nil
            readerError = nil
        } else if monitor == nil {
            monitor = PCSCMonitor()
            monitor?.events.observe(self) { this, event in this.handle(event) }
        }
    }

    private func handle(_ event: PCSCMonitor.Event) {
        switch event {
        case .inserted(let uid): if let id = RFIDTagID(uid) { panel.handleTag(id) }
        case .removed(let uid): if let id = RFIDTagID(uid) { panel.handleTagRemoval(id) }
        case .error(let error):
            readerError = error.map { TactusError("no PC/SC card can be read: \($0)", code: $0.code) }
            if let readerError { Log.warning(readerError.description) }
        }
    }
}
