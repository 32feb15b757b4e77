import FoundationEssentials
import TactusCore
import TactusHost

/// The persistent record of a panel profile that was selected by touch. The profile takes effect at the next boot, and
/// is then rolled back unless the user confirms it on the screen. Every call blocks.
package struct PanelTrial: Codable, Equatable, Sendable {
    /// The application or removal of a packaged profile, by name.
    package enum Operation: Equatable, Sendable {
        case apply(String)
        case remove(String)
    }

    private enum CodingKeys: String, CodingKey {
        case version
        case previousProfile = "before"
        case newProfile = "tried"
        case bootID = "boot"
    }

    private var version = 1
    private let previousProfile: String?
    private let newProfile: String?
    /// The kernel's boot ID at the time when the profile was selected.
    private let bootID: String

    /// Calls `perform`, which executes `operation`. If that changes the panel, a trial is saved first, so that a power
    /// cut cannot leave the change without one.
    package static func record(
        _ operation: Operation, board: BoardSetup, bootID: String = Machine.currentBootID, in stateDirectory: Path,
        perform: () throws -> Void
    ) throws {
        func isPanel(_ name: String) -> Bool { (try? board.profile(named: Path(name)))?.kind == .panel }
        let newProfile: String?
        switch operation {
        case .apply(let name) where isPanel(name): newProfile = name
        case .remove(let name) where isPanel(name): newProfile = nil
        default: return try perform()
        }
        // The profile of an unconfirmed trial is not known to work, so it is never the rollback target.
        let previousTrial = read(in: stateDirectory)
        let appliedProfile = try board.profiles().first { $0.kind == .panel && board.isApplied($0) }?.name
        let trial = PanelTrial(
            previousProfile: previousTrial.map(\.previousProfile) ?? appliedProfile, newProfile: newProfile,
            bootID: bootID)
        try save(trial, in: stateDirectory)
        do {
            try perform()
            if trial.previousProfile == newProfile { try end(in: stateDirectory) }
        } catch {
            try save(previousTrial, in: stateDirectory)
            throw error
        }
    }

    /// Returns the trial that a boot earlier than `bootID` started.
    package static func findPending(bootID: String, in stateDirectory: Path) -> PanelTrial? {
        read(in: stateDirectory).flatMap { $0.bootID == bootID ? nil : $0 }
    }

    package static func end(in stateDirectory: Path) throws { try save(nil, in: stateDirectory) }

    /// The operation that restores the previous panel.
    package var rollback: Operation? { previousProfile.map(Operation.apply) ?? newProfile.map(Operation.remove) }

    private static func file(in stateDirectory: Path) -> Path { stateDirectory / "panel-trial.json" }

    private static func save(_ trial: PanelTrial?, in stateDirectory: Path) throws {
        guard let trial else { return try Files.removeDurably(file(in: stateDirectory)) }
        try Files.replace(file(in: stateDirectory), with: Array(try JSONEncoder().encode(trial)))
    }

    private static func read(in stateDirectory: Path) -> PanelTrial? {
        try? JSONDecoder().decode(PanelTrial.self, from: Data(Files.read(file(in: stateDirectory), limit: 1 << 12)))
    }
}
