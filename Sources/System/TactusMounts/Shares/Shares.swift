import FoundationEssentials
import TactusCore
import TactusHost

/// The network shares configured on a machine, which are stored only as systemd units. Every call blocks, and changes
/// require root.
package struct Shares {
    /// The credentials for an SMB share.
    package struct Login {
        let user: String
        let password: [UInt8]

        package init(user: String, password: [UInt8]) throws(TactusError) {
            guard user == user.printable, !password.contains(where: { [0, 10, 13].contains($0) }) else {
                throw .usage("a user name or password cannot hold a line break.")
            }
            // mount.cifs copies the user name into its comma-separated options without escaping.
            guard !user.contains(",") else { throw .usage("a user name cannot hold a comma.") }
            self.user = user
            self.password = password
        }

        /// The contents of the credentials file for mount.cifs.
        var credentials: [UInt8] {
            let parts = user.split(separator: "\\", maxSplits: 1)
            let account = parts.count == 2 ? "domain=\(parts[0])\nusername=\(parts[1])" : "username=\(user)"
            return Array("\(account)\npassword=".utf8) + password + [10]
        }
    }

    private static let unitDirectory: Path = "/etc/systemd/system"

    private let machine: Machine

    package init(_ machine: Machine = .local) { self.machine = machine }

    package var all: [Share] {
        let directory = machine.resolve(Self.unitDirectory)
        return ((try? Files.list(directory)) ?? [])
            .filter { $0.description.hasPrefix("srv-shares-") && $0.fileExtension == "mount" }
            .compactMap { Files.text(directory / $0).flatMap(Share.init(mountUnitText:)) }
    }

    package func hasLogin(_ share: Share) -> Bool {
        Files.text(machine.resolve(Self.unitDirectory) / share.mountUnit)?.contains(",credentials=") == true
    }

    /// Returns whether `share` is mounted and its server responds. Blocks for up to 10 s.
    package func isOnline(_ share: Share) -> Bool {
        MountEntry.readAll(on: machine).contains { $0.path == share.path }
            && Drive(mountedAt: share.path)?.isReachable(on: machine) == true
    }

    /// Returns the error that `ShareMonitor` last published, or nil if `share` is usable or has not been tried yet.
    package func readError(of share: Share) -> ShareError? {
        (try? Files.read(machine.resolve(share.errorFile))).flatMap {
            try? JSONDecoder().decode(ShareError.self, from: Data($0))
        }
    }

    func findShare(named name: String) throws -> Share {
        guard let share = all.first(where: { $0.name == name }) else {
            throw TactusError("no share is named '\(name)'", code: .notFound, advice: "See 'tactus share list'.")
        }
        return share
    }

    /// Returns the share at `address` if its server rejects its login. `add` replaces the login of such a share.
    package func findRejectedShare(at address: ShareAddress) -> Share? {
        all.first { $0.address == address && readError(of: $0)?.isAuthenticationFailure == true }
    }

    /// Throws if `add` would reject `share`, so that a caller can check before prompting for a password.
    package func check(_ share: Share) throws {
        try machine.requirePersistentChange(in: machine.resolve(Self.unitDirectory))
        let debianPackage = share.address.kind == .smb ? "cifs-utils" : "nfs-common"
        guard Files.exists(machine.resolve("/sbin/mount.\(share.fileSystemType)")) else {
            throw TactusError(
                translatable("this share needs the package \(debianPackage)"),
                advice: "Run: sudo apt install \(debianPackage)")
        }
        if let other = all.first(where: { $0.name == share.name }), findRejectedShare(at: share.address) != share {
            throw TactusError(
                "a share named \(share.name) exists already, for \(other.address)",
                advice: "Choose another with --name, or run: sudo tactus share remove \(share.name)")
        }
    }

    /// Installs and mounts `share`. A new share that its server refuses is not kept.
    /// - Returns: The transient error that keeps the share offline, or `nil` if it is mounted.
    package func add(_ share: Share, login: Login?) throws -> ShareError? {
        try check(share)
        return try machine.makePersistentChange(in: []) { try install(share, login: login) }
    }

    /// Returns a share for `address` with a generated unique name, or the existing share if its login was rejected.
    package func makeShare(at address: ShareAddress) throws -> Share {
        if let rejectedShare = findRejectedShare(at: address) { return rejectedShare }
        let others = all
        guard !others.contains(where: { $0.address == address }) else {
            throw TactusError(translatable("\(address) is added already"), code: .alreadyExists)
        }
        let first = try Share(address).name
        let names = [first] + (2...others.count + 2).map { "\(first.prefix(35))-\($0)" }
        return try Share(address, name: names.first { !others.map(\.name).contains($0) })
    }

    package func remove(named name: String) throws {
        let share = try findShare(named: name)
        try machine.makePersistentChange(in: [machine.resolve(Self.unitDirectory)]) { try discard(share) }
    }

    /// Rewrites the units of earlier releases, and returns the shares that changed. The caller reloads systemd.
    package func upgradeUnits() throws -> [Share] {
        try all.filter { try writeUnits(of: $0, hasCredentials: hasLogin($0)) }
    }

    private func install(_ share: Share, login: Login?) throws -> ShareError? {
        let isNew = !all.contains(share)
        do {
            if !isNew { try machine.run("systemctl", "stop", share.monitorUnit) }
            try removeFiles([share.rejectionFile, share.errorFile] + (login == nil ? [share.credentialsFile] : []))
            try write(share, login: login)
            // The timer is enabled before the slow first mount, so that the share is retried after a power cut.
            try machine.run("systemctl", "--quiet", "enable", share.timerUnit)
            try machine.run("sync")
            // `start` returns after the monitor's first mount attempt.
            try machine.run("systemctl", "start", share.monitorUnit)
            let shareError = readError(of: share)
            if let shareError, !shareError.isTransient {
                let advice = shareError.detail.isEmpty ? shareError.terminalAdvice : shareError.detail
                throw TactusError(shareError.message, advice: advice, screenAdvice: shareError.screenAdvice)
            }
            return shareError
        } catch {
            if isNew {
                try? discard(share)
            } else {
                _ = try? machine.run("systemctl", "--no-block", "start", share.monitorUnit)
            }
            throw error
        }
    }

    private func write(_ share: Share, login: Login?) throws {
        if let login {
            let file = machine.resolve(share.credentialsFile)
            try Files.createDirectory(file.parent, mode: 0o700)
            try Files.replace(file, with: login.credentials, mode: 0o600)
        }
        // Mode 0700 hides the bare mount point, so a scan cannot mistake an offline share for an empty one.
        try Files.createDirectory(machine.resolve(share.path), mode: 0o700)
        _ = try writeUnits(of: share, hasCredentials: login != nil)
    }

    /// Writes the timer and mount units of `share` if they are missing or outdated, and returns whether it wrote any.
    private func writeUnits(of share: Share, hasCredentials: Bool) throws -> Bool {
        let units = [
            (name: share.timerUnit, text: share.timerUnitText),
            (name: share.mountUnit, text: share.mountUnitText(hasCredentials: hasCredentials)),
        ]
        let directory = machine.resolve(Self.unitDirectory)
        let outdatedUnits = units.filter { Files.text(directory / $0.name) != $0.text.trimmed }
        for unit in outdatedUnits { try Files.replace(directory / unit.name, with: Array(unit.text.utf8)) }
        return !outdatedUnits.isEmpty
    }

    private func removeFiles(_ files: [Path]) throws {
        for file in files.map(machine.resolve) where Files.exists(file) { try Files.remove(file) }
    }

    private func discard(_ share: Share) throws {
        _ = try? machine.run("systemctl", "--quiet", "disable", "--now", share.timerUnit)
        _ = try? machine.run("systemctl", "stop", share.monitorUnit)
        ShareMounter(share: share, machine: machine).unmount()
        _ = try? machine.run("systemctl", "reset-failed", share.monitorUnit, share.mountUnit)
        try removeFiles([
            share.credentialsFile, share.rejectionFile, share.errorFile, Self.unitDirectory / share.timerUnit,
            Self.unitDirectory / share.mountUnit,
        ])
        try? Files.remove(machine.resolve(share.path))
        try machine.run("systemctl", "daemon-reload")
    }
}
