import TactusCore
import TactusHost
import TactusPrivilegedHelper
import TactusProvisioning
import TactusUIComponents

/// The model of the Hardware page. It changes board profiles and root protection through the root helper, and runs the
/// trial of a new panel.
@MainActor
final class HardwareController: HardwareControlling {
    /// The time allowed to confirm a new panel profile, which includes the start-up of a slow panel.
    private static let panelTrialTimeout = Duration.seconds(90)

    private let stateDirectory: Path
    private let hud: PlayerHUD
    private let loop: EventLoop
    private let tasks = TaskScope()

    init(stateDirectory: Path, hud: PlayerHUD, loop: EventLoop) {
        self.stateDirectory = stateDirectory
        self.hud = hud
        self.loop = loop
    }

    func loadHardwareConfiguration() async -> HardwareConfiguration {
        await runBlocking { () -> HardwareConfiguration in
            let board = BoardSetup(.local)
            var configuration = HardwareConfiguration()
            configuration.profiles = ((try? board.profiles()) ?? []).map {
                HardwareConfiguration.Profile(
                    name: $0.name, kind: $0.kind, title: $0.title, isApplied: board.isApplied($0))
            }
            configuration.isProtectionFixed = Machine.local.isImage
            configuration.protectsRoot = RootProtection().isEnabled
            return configuration
        }
    }

    func applyProfile(named name: String) async throws { try await perform(.apply(name)) }

    func removeProfile(named name: String) async throws { try await perform(.remove(name)) }

    func setRootProtection(_ isEnabled: Bool) async throws {
        try await PrivilegedHelperClient.send(.protectRoot(isEnabled))
    }

    func restart() async throws { try await PrivilegedHelperClient.send(.restart) }

    /// Asks the user to confirm a panel that an earlier boot selected. Without confirmation, it restores the previous
    /// profile and reboots.
    func resumePanelTrial(requestConfirmation: (_ timeout: Duration, _ answer: @escaping (Bool) -> Void) -> Void) {
        guard PrivilegedHelperClient.isAvailable,
            let trial = PanelTrial.findPending(bootID: Machine.currentBootID, in: stateDirectory)
        else { return }
        let answer = Promise<Bool>()
        let timer = loop.schedule(after: Self.panelTrialTimeout) {
            Log.warning("nobody kept the new panel's profile, so it is undone")
            answer.resolve(false)
        }
        requestConfirmation(Self.panelTrialTimeout) { answer.resolve($0) }
        tasks.start(reportingTo: hud) { [stateDirectory] in
            let isConfirmed = try await answer.value
            timer.cancel()
            try await runBlocking {
                if !isConfirmed, let rollback = trial.rollback { try PrivilegedHelperClient.perform(rollback.request) }
                try PanelTrial.end(in: stateDirectory)
                if !isConfirmed { try PrivilegedHelperClient.perform(.restart) }
            }
        }
    }

    private func perform(_ operation: PanelTrial.Operation) async throws {
        try await runBlocking { [stateDirectory] in
            try PanelTrial.record(operation, board: BoardSetup(.local), in: stateDirectory) {
                try PrivilegedHelperClient.perform(operation.request)
            }
        }
    }
}

extension PanelTrial.Operation {
    fileprivate var request: PrivilegedRequest {
        switch self {
        case .apply(let name): .applyProfile(name: name)
        case .remove(let name): .removeProfile(name: name)
        }
    }
}
