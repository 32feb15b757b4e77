import TactusCore
import TactusHost

/// An SMB or NFS share. Its mount unit stores it, and its timer unit starts the `ShareMonitor` that mounts it.
package struct Share: Equatable, Sendable {
    /// The authentication of an SMB mount.
    enum LoginMode { case credentials, anonymous, guest }

    package let name: String
    package let address: ShareAddress

    /// - Parameter name: The name of the mount point. The default is derived from the last component of `address`.
    package init(_ address: ShareAddress, name: String? = nil) throws(TactusError) {
        func isAllowed(_ letter: Character) -> Bool { letter.isASCIILetterOrDigit || letter == "_" || letter == "-" }
        let words = Path(address.directory).name.description.split { !isAllowed($0) }
        let name = name ?? (words.isEmpty ? "music" : String(words.joined(separator: "-").prefix(40)))
        guard (1...40).contains(name.count), name.allSatisfy(isAllowed) else {
            throw .usage("'\(name)' cannot name a share. Use up to 40 letters, digits, - and _.")
        }
        self.name = name
        self.address = address
    }

    package var path: Path { Drive.sharesDirectory / Path(name) }

    var credentialsFile: Path { "/etc/tactus/shares/\(name).credentials" }
    /// The record of a login that the server rejected.
    var rejectionFile: Path { "/etc/tactus/shares/\(name).rejection.json" }
    /// The error of the last attempt to mount the share.
    var errorFile: Path { "/run/tactus-shares/\(name).json" }
    var monitorUnit: Path { "tactus-share@\(name).service" }
    var mountUnit: Path { "\(unitName).mount" }
    var timerUnit: Path { "\(unitName).timer" }

    /// The escaped mount point, which systemd requires as the name of a mount unit.
    private var unitName: String { "srv-shares-" + name.replacing("-", with: "\\x2d") }

    var fileSystemType: String { address.kind == .smb ? "cifs" : "nfs" }

    func makeMountOptions(login: LoginMode) -> String {
        let commonOptions = "ro,nosuid,nodev,noexec,soft"
        guard address.kind == .smb else { return "\(commonOptions),timeo=50,retry=0,nolock" }
        let loginOptions =
            switch login {
            case .credentials: "credentials=\(credentialsFile)"
            case .anonymous: "guest"
            case .guest: "username=guest,password="
            }
        // Without noserverino, a server whose file ids change between queries, such as a Fritz!Box, causes ESTALE.
        return "\(commonOptions),\(loginOptions),noserverino,iocharset=utf8,gid=tactus,file_mode=0440,dir_mode=0550"
    }

    func mountUnitText(hasCredentials: Bool) -> String {
        """
        # Written by `tactus share add`.
        [Unit]
        Description=Music on the share \(name)

        [Mount]
        What=\(address.description.replacing("%", with: "%%"))
        Where=\(path)
        Type=\(fileSystemType)
        Options=\(makeMountOptions(login: hasCredentials ? .credentials : .anonymous))
        TimeoutSec=30
        LazyUnmount=yes

        """
    }

    /// The timer unit that starts the monitor, so that booting never waits for the server.
    var timerUnitText: String {
        """
        # Written by `tactus share add`.
        [Unit]
        Description=Look for the share \(name)

        [Timer]
        Unit=\(monitorUnit)
        OnActiveSec=1
        AccuracySec=1

        [Install]
        WantedBy=timers.target

        """
    }

    /// Parses a mount unit, or returns `nil` if `text` does not describe a share.
    init?(mountUnitText text: String) {
        func value(_ key: String) -> String? {
            text.split(separator: "\n").first { $0.hasPrefix(key) }.map { String($0.dropFirst(key.count)) }
        }
        guard let what = value("What="), let drive = value("Where=").flatMap({ Drive(mountedAt: Path($0)) }),
            let share = try? Share(ShareAddress(parsing: what.replacing("%%", with: "%")), name: drive.name)
        else { return nil }
        self = share
    }
}
