import TactusBackup
import TactusConfig
import TactusCore
import TactusMounts
import TactusPrivilegedHelper
import TactusUIComponents

/// The model of the shares page. It adds and removes shares, including restored ones, through the root helper.
final class SharesFeature: Feature, ShareControlling {
    let changes = Signal<Void>()
    private let watcher: DriveWatcher
    private let stateDirectory: Path
    private let hud: PlayerHUD

    init(watcher: DriveWatcher, stateDirectory: Path, hud: PlayerHUD) {
        self.watcher = watcher
        self.stateDirectory = stateDirectory
        self.hud = hud
        watcher.changes.observe(changes) { $0.emit() }
    }

    var drives: [Drive] { watcher.drives }

    /// Adds the restored shares that need no password.
    override func start(with settings: Settings) async {
        guard PrivilegedHelperClient.isAvailable else { return }
        let entries = SavedShares(in: stateDirectory).entries
        guard !entries.isEmpty else { return }
        tasks.start(reportingTo: hud) { [stateDirectory] in
            try await runBlocking {
                let addresses = Shares().all.map(\.address.description)
                for entry in entries {
                    if !addresses.contains(entry.address) {
                        // A share that is not added stays on the page of shares, where the user can add or remove it.
                        let request = PrivilegedRequest.addShare(address: entry.address, user: nil, password: nil)
                        guard !entry.needsLogin, (try? PrivilegedHelperClient.perform(request)) != nil else { continue }
                    }
                    try SavedShares.remove(entry.address, in: stateDirectory)
                }
            }
        }
    }

    func listShares() async -> ShareList {
        await runBlocking { [stateDirectory] in
            var list = ShareList()
            list.shares = Shares().all
            for share in list.shares { list.errors[share.name] = Shares().readError(of: share) }
            let addresses = list.shares.map(\.address.description)
            list.addressesAwaitingLogin = SavedShares(in: stateDirectory).entries.map(\.address).filter {
                !addresses.contains($0)
            }
            return list
        }
    }

    func addShare(address: String, user: String?, password: String?) async throws -> ShareError? {
        let reply = try await PrivilegedHelperClient.send(.addShare(address: address, user: user, password: password))
        try? await removeRestoredShare(address: ShareAddress(parsing: address).description)
        return reply.shareError
    }

    func removeShare(named name: String) async throws {
        try await PrivilegedHelperClient.send(.removeShare(name: name))
    }

    func removeRestoredShare(address: String) async throws {
        try await runBlocking { [stateDirectory] in try SavedShares.remove(address, in: stateDirectory) }
    }
}
