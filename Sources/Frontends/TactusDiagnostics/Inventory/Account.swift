import Glibc
import TactusCore

/// A Unix user and its groups. The doctor checks the kiosk's account, which often is not the caller's.
struct Account: Codable, Sendable {
    enum Access: mode_t {
        case enter = 1
        case read = 4
        case list = 5
        case write = 2
        case readAndWrite = 6
    }

    let user: uid_t
    let groups: [gid_t]

    static var current: Account {
        var groups = [gid_t](repeating: 0, count: Int(max(0, getgroups(0, nil))))
        let count = getgroups(Int32(groups.count), &groups)
        return Account(user: geteuid(), groups: [getegid()] + groups.prefix(Int(max(0, count))))
    }

    /// The service's user, with the groups that its unit adds. Nil where the package is not installed.
    static var service: Account? {
        guard let entry = getpwnam("tactus")?.pointee else { return nil }
        return Account(
            user: entry.pw_uid,
            groups: [entry.pw_gid]
                + ["audio", "input", "video"].compactMap { (name: String) in getgrnam(name)?.pointee.gr_gid })
    }

    var name: String { String(library: getpwuid(user)?.pointee.pw_name) ?? "user \(user)" }

    /// Returns whether the account has `access` to `path`. For another user it reads only the mode bits, and assumes
    /// access if they cannot be read.
    func can(_ access: Access, _ path: Path) -> Bool {
        if user == geteuid() { return path.withCString { Glibc.access($0, Int32(access.rawValue)) } == 0 }
        guard user != 0, let status = Self.status(of: path) else { return true }
        let shift: mode_t = status.st_uid == user ? 6 : groups.contains(status.st_gid) ? 3 : 0
        return status.st_mode >> shift & access.rawValue == access.rawValue
            && (path.parent == path || can(.enter, path.parent))
    }

    static func group(owning path: Path) -> String? {
        status(of: path).flatMap { String(library: getgrgid($0.st_gid)?.pointee.gr_name) }
    }

    private static func status(of path: Path) -> stat? {
        var status = stat()
        return path.withCString { stat($0, &status) } == 0 ? status : nil
    }
}
