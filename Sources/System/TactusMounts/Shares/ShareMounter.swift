import Glibc
import TactusCore
import TactusHost

/// The mount and unmount commands for one share. They require root, and every call blocks.
struct ShareMounter {
    let share: Share
    let machine: Machine

    var isMounted: Bool { MountEntry.readAll(on: machine).contains { $0.path == share.path } }

    /// Mounts the share, and returns the error or `nil`. With `hasCredentials`, the server sees at most one login.
    /// - Parameter hasNetwork: Whether an mDNS lookup can succeed.
    func mount(hasCredentials: Bool, hasNetwork: Bool) -> ShareError? {
        var address = share.address
        if address.host.lowercased().hasSuffix(".local") { startAvahi() }
        let login: Share.LoginMode = hasCredentials ? .credentials : .anonymous
        var error = runMount(address: address, login: login)
        // Windows and macOS find a single-label name through NetBIOS or mDNS. The mount helpers use only getaddrinfo.
        if error?.kind == .unresolvedHost, hasNetwork, !address.host.contains(".") {
            startAvahi()
            address.host += ".local"
            error = runMount(address: address, login: login)
        }
        // Windows rejects an anonymous session where it accepts its Guest account.
        if error?.kind == .loginRejected, !hasCredentials { error = runMount(address: address, login: .guest) }
        return error
    }

    /// Detaches the share and kills the media workers that have a file open on it. An open file would keep the SMB
    /// session alive, and the kernel would go on sending the password.
    func unmount() {
        let workerIDs = findWorkersWithOpenFiles()
        _ = try? machine.run("umount", "--lazy", "--no-canonicalize", "--internal-only", share.path)
        for workerID in workerIDs { kill(workerID, SIGKILL) }
    }

    /// Returns whether the user `tactus` is denied listing the share, as an NFS server may do for its uid.
    func isListingDenied() -> Bool {
        let error = Result {
            try machine.run(
                "timeout", "--signal=KILL", "20", "setpriv", "--reuid=tactus", "--regid=tactus", "--init-groups",
                "find", share.path, "-mindepth", "1", "-maxdepth", "1", "-print", "-quit")
        }.error
        return (error as? CommandError)?.standardError?.contains("Permission denied") ?? false
    }

    /// Returns whether the kernel has yet to reconnect this SMB share.
    func isDisconnected() -> Bool {
        let shareName = share.address.directory.split(separator: "/").first ?? ""
        let patterns = [share.address.host, share.address.host + ".local"].map {
            "\\\\\($0)\\\(shareName)\tDISCONNECTED".lowercased()
        }
        let statistics = (try? Files.read(machine.resolve("/proc/fs/cifs/Stats"))) ?? []
        let text = String(decoding: statistics, as: UTF8.self).lowercased()
        return patterns.contains { text.contains($0) }
    }

    private func runMount(address: ShareAddress, login: Share.LoginMode) -> ShareError? {
        Result {
            try machine.run(
                "timeout", "--signal=KILL", "30", "mount", "-t", Path(share.fileSystemType), "-o",
                Path(share.makeMountOptions(login: login)), Path(address.description), share.path)
        }.error.map { ShareError(mountOutput: ($0 as? CommandError)?.standardError ?? "") }
    }

    /// Starts Avahi, which libnss-mdns needs and the package's preset leaves disabled.
    private func startAvahi() { _ = try? machine.run("systemctl", "start", "avahi-daemon.service") }

    private func findWorkersWithOpenFiles() -> [pid_t] {
        ((try? Files.list(machine.resolve("/proc"))) ?? []).compactMap { pid_t($0.description) }.filter { processID in
            let directory = machine.resolve("/proc/\(processID)")
            guard Files.text(directory / "comm") == "tactus-media" else { return false }
            return ((try? Files.list(directory / "fd")) ?? []).contains {
                Files.target(ofLink: directory / "fd" / $0)?.relative(to: share.path) != nil
            }
        }
    }
}
