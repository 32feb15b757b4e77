import Glibc
import TactusCore

/// The rules for the path of the control socket.
package enum ControlSocket {
    package static let servicePath: Path = "/run/tactus/control"

    /// Returns the paths that a client tries, in order. `explicitPath` is the value of `--socket`.
    package static func candidates(explicitPath: Path?) -> [Path] {
        if let explicit = explicitPath ?? CurrentProcess.environment("TACTUS_SOCKET") { return [explicit] }
        return userPath == servicePath ? [servicePath] : (isTrusted(userPath.parent) ? [userPath] : []) + [servicePath]
    }

    /// Returns the path at which a kiosk listens, and creates its directory if necessary.
    package static func prepare(explicitPath: Path?) throws -> Path {
        if let explicit = explicitPath ?? CurrentProcess.environment("TACTUS_SOCKET") {
            try Files.createDirectory(explicit.parent)
            return explicit
        }
        let path = CurrentProcess.environment("RUNTIME_DIRECTORY").map { $0 / "control" } ?? userPath
        try Files.createDirectory(path.parent, mode: 0o750)
        guard isTrusted(path.parent) else {
            throw TactusError("\(path.parent) belongs to another user. Choose another path with --socket.")
        }
        return path
    }

    private static var userPath: Path {
        if let directory = CurrentProcess.environment("XDG_RUNTIME_DIR") { return directory / "tactus/control" }
        return geteuid() == 0 ? servicePath : "/tmp/tactus-\(geteuid())/control"
    }

    /// Returns false if `directory` is in /tmp and belongs to another user, who could then intercept requests.
    private static func isTrusted(_ directory: Path) -> Bool {
        var status = stat()
        return directory.parent != "/tmp" || directory.withCString { lstat($0, &status) } != 0
            || status.st_uid == geteuid()
    }
}
