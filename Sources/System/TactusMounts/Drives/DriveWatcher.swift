import CSystem
import TactusCore
import TactusHost
import TactusMedia

/// A monitor of the mount table and of share servers, which reports drives as they become available or unavailable.
@MainActor
package final class DriveWatcher {
    package enum Change: Equatable {
        case added(Drive)
        case removed(Drive)
    }

    static let probeInterval = Duration.seconds(30)

    /// The available drives. No change is emitted for those that are present at initialisation.
    package private(set) var drives: [Drive] = []
    package let changes = Signal<Change>()

    private let machine: Machine
    private let clock: any Scheduler
    private let probeQueue = BackgroundQueue(name: "shares")
    private let periodicProbe = TaskSlot()
    private var mountWatch: Subscription?
    private var mountedDrives: [Drive] = []
    private var offlineShares: Set<Drive> = []

    package convenience init(loop: EventLoop) throws {
        self.init(machine: .local, clock: loop)
        // The mount table is always readable, and signals a change with EPOLLPRI.
        let priority = EventLoop.Readiness(rawValue: EPOLLPRI.rawValue)
        mountWatch = try loop.watch(FileDescriptor(opening: MountEntry.tableFile), for: priority) { [weak self] _ in
            self?.readMounts()
        }
    }

    init(machine: Machine, clock: any Scheduler) {
        self.machine = machine
        self.clock = clock
        readMounts()
    }

    private var mountedShares: [Drive] { mountedDrives.filter { $0.kind == .share } }

    func readMounts() {
        mountedDrives = Set(MountEntry.readAll(on: machine).map(\.path)).sorted().compactMap(Drive.init)
        offlineShares.formIntersection(mountedDrives)
        updateDrives()
        guard !mountedShares.isEmpty else { return periodicProbe.cancel() }
        guard !periodicProbe.isRunning else { return }
        periodicProbe.start { [weak self, clock] in
            while true {
                try await clock.sleep(for: Self.probeInterval)
                try await self?.probeShares()
            }
        }
    }

    private func updateDrives() {
        let oldDrives = drives
        drives = mountedDrives.filter { !offlineShares.contains($0) }
        for drive in oldDrives where !drives.contains(drive) { changes.emit(.removed(drive)) }
        for drive in drives where !oldDrives.contains(drive) { changes.emit(.added(drive)) }
    }

    private func probeShares() async throws {
        offlineShares = try await probeQueue.run { [mountedShares, machine] in
            Set(mountedShares.filter { !$0.isReachable(on: machine) })
        }
        updateDrives()
    }
}

extension DriveWatcher: ShareMonitoring {
    package func isOnShare(_ path: Path) -> Bool { path.relative(to: Drive.sharesDirectory) != nil }

    package func waitUntilOnline(shareOf path: Path) async throws -> Bool {
        try await probeShares()
        var wasOffline = false
        while !drives.contains(where: { path.relative(to: $0.path) != nil }) {
            wasOffline = true
            _ = try await changes.next()
        }
        return wasOffline
    }
}
