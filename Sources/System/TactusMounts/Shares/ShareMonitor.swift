import FoundationEssentials
import Glibc
import TactusCore
import TactusHost

/// The daemon of `tactus-share@NAME.service`, which keeps one share mounted without causing an account lockout.
package final class ShareMonitor {
    static let updateInterval = Duration.seconds(30)
    /// The wait after a rejected login. Windows 11 locks an account after 10 failures that are under 10 minutes apart.
    static let loginRetryInterval = Duration.seconds(3600)
    static let guestRetryInterval = Duration.seconds(300)
    static let maxFailedProbeCount = 3
    /// The wait for the kernel to reconnect a share with a valid login. It retries a rejected login after 2 s.
    private static let reconnectDelay = Duration.milliseconds(500)

    private let share: Share
    private let machine: Machine
    private let shares: Shares
    private let mounter: ShareMounter
    private let kernelLog: CIFSKernelLog
    private let bootID: String
    private let getUptime: () -> Duration
    private let hasNetwork: () -> Bool
    private var failedProbeCount = 0
    /// The in-memory copy of the last rejection, which limits the retry rate even if it could not be saved.
    private var lastRejection: LoginRejection?

    package convenience init(name: String) throws {
        try self.init(
            Shares().findShare(named: name), machine: .local, bootID: Machine.currentBootID, getUptime: { .uptime },
            hasNetwork: { !NetworkAddress.current.addresses.isEmpty })
    }

    init(
        _ share: Share, machine: Machine, bootID: String, getUptime: @escaping () -> Duration,
        hasNetwork: @escaping () -> Bool
    ) throws {
        self.share = share
        self.machine = machine
        self.bootID = bootID
        self.getUptime = getUptime
        self.hasNetwork = hasNetwork
        shares = Shares(machine)
        mounter = ShareMounter(share: share, machine: machine)
        try machine.requireWritable(machine.resolve("/run"))
        kernelLog = try CIFSKernelLog(on: machine)
        try Files.createDirectory(machine.resolve(share.errorFile).parent)
    }

    /// Runs until the process is terminated. systemd is notified once the first result is published.
    package func run() throws -> Never {
        update()
        SystemdNotifier.send("READY=1")
        while true {
            let deadline = getUptime() + Self.updateInterval
            while case let timeout = deadline - getUptime(), timeout > .zero {
                if kernelLog.descriptor.waitUntilReadable(timeout: timeout) { checkKernelLog() }
            }
            update()
        }
    }

    /// Probes a mounted share, and mounts an unmounted one.
    func update() {
        if mounter.isMounted {
            if shares.isOnline(share) {
                failedProbeCount = 0
                if shares.readError(of: share) != nil { publishMounted() }
                return
            }
            failedProbeCount += 1
            if checkKernelLog() { return }
            guard failedProbeCount >= Self.maxFailedProbeCount else { return publish(ShareError(.unreachable)) }
            // A new mount resolves the name again, and replaces a stale NFS root handle.
            mounter.unmount()
        }
        failedProbeCount = 0
        mount()
    }

    /// Unmounts the share if the server rejected the kernel's login after a reconnect, and returns whether it did.
    @discardableResult
    func checkKernelLog() -> Bool {
        guard let shareError = kernelLog.readLoginFailure(host: share.address.host), mounter.isMounted else {
            return false
        }
        // The record names only the host, so it may belong to another share with another login.
        usleep(UInt32(Self.reconnectDelay.seconds * 1e6))
        guard mounter.isDisconnected() else { return false }
        mounter.unmount()
        recordRejection(shareError, for: [share])
        return true
    }

    private func mount() {
        // The lock serialises mounts on one host, so that one rejection stops every share with the same credentials.
        let lockFile = machine.resolve(share.errorFile).parent / "\(share.address.host.lowercased()).lock"
        let lock = try? FileDescriptor(opening: lockFile, flags: O_WRONLY | O_CREAT, mode: 0o600)
        if let lock { lockf(lock.raw, F_LOCK, 0) }
        defer { withExtendedLifetime(lock) {} }

        let hasCredentials = shares.hasLogin(share)
        let savedRejection = LoginRejection(of: share, on: machine)
        let retryInterval = hasCredentials ? Self.loginRetryInterval : Self.guestRetryInterval
        for case let rejection? in [savedRejection, lastRejection]
        where !rejection.allowsRetry(after: retryInterval, bootID: bootID, uptime: getUptime()) {
            return publish(rejection.problem)
        }
        _ = kernelLog.readLoginFailure(host: share.address.host)
        let shareError = mounter.mount(hasCredentials: hasCredentials, hasNetwork: hasNetwork())
        // EACCES without a session setup error means that the login is valid, and has no access to this share.
        let isSessionRejected = kernelLog.readLoginFailure(host: share.address.host) != nil
        guard let shareError else {
            if savedRejection != nil { saveChange { try Files.remove(machine.resolve(share.rejectionFile)) } }
            return publishMounted()
        }
        guard shareError.isAuthenticationFailure else { return publish(shareError) }
        recordRejection(shareError, for: hasCredentials && isSessionRejected ? findSharesWithSameLogin() : [share])
    }

    private func findSharesWithSameLogin() -> [Share] {
        func readCredentials(of share: Share) -> [UInt8]? { try? Files.read(machine.resolve(share.credentialsFile)) }
        return shares.all.filter {
            $0.address.host.lowercased() == share.address.host.lowercased()
                && readCredentials(of: $0) == readCredentials(of: share)
        }
    }

    private func recordRejection(_ shareError: ShareError, for rejectedShares: [Share]) {
        let rejection = LoginRejection(shareError, bootID: bootID, uptime: getUptime())
        lastRejection = rejection
        // A guest has no account to lock, so its frequent retries need not write to the disk.
        if shares.hasLogin(share) {
            saveChange { for share in rejectedShares { try rejection.save(for: share, on: machine) } }
        }
        publish(shareError)
    }

    private func saveChange(_ change: () throws -> Void) {
        do { try machine.makePersistentChange(in: [], change) } catch { Log.error("share \(share.name): \(error)") }
    }

    private func publishMounted() { publish(mounter.isListingDenied() ? ShareError(.unreadable) : nil) }

    /// Writes `shareError` to the file that `Shares.readError` reads, or removes that file if it is `nil`.
    private func publish(_ shareError: ShareError?) {
        guard shareError != shares.readError(of: share) else { return }
        Log.info("share \(share.name): \(shareError.map { "\($0). \($0.detail)" } ?? "online")")
        let file = machine.resolve(share.errorFile)
        do {
            guard let shareError else { return try Files.remove(file) }
            try Files.replace(file, with: Array(try JSONEncoder().encode(shareError)))
        } catch {
            Log.error("share \(share.name): \(error)")
        }
    }
}
