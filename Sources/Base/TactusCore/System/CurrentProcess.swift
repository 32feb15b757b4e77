import Glibc

/// The running program's own arguments, environment and output.
package enum CurrentProcess {
    package static let version = "0.3.0"

    /// The command-line arguments without the program's name. They are bytes, because any may be a file name.
    package static var arguments: [Path] {
        (1..<max(1, Int(CommandLine.argc))).compactMap { CommandLine.unsafeArgv[$0].map { Path(cString: $0) } }
    }

    /// Returns the value of the variable `name`, or nil if it is unset or empty.
    package static func environment(_ name: String) -> Path? {
        getenv(name).map { Path(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
    }

    package static func absolute(_ path: Path) -> Path {
        if path.isAbsolute { return path }
        let joined = ((try? Files.resolve(".")) ?? "/") / path
        // `..` after a symbolic link cannot be resolved lexically, so such a path needs `realpath`.
        guard joined.components.contains("..") else { return joined.normalized }
        return (try? Files.resolve(joined.parent)).map { ($0 / joined.name).normalized } ?? joined.normalized
    }

    package static var executable: Path { (try? Files.resolve("/proc/self/exe")) ?? "/usr/bin/tactus" }

    /// Returns the path of the Tactus program `name`: beside this one in a build, or in `lib/tactus` when installed.
    package static func findExecutable(_ name: Path) -> Path {
        let directory = executable.parent
        let installed = directory.parent / "lib/tactus" / name
        return !Files.exists(directory / name) && Files.exists(installed) ? installed : directory / name
    }

    package static var temporaryDirectory: Path { environment("TMPDIR") ?? "/tmp" }

    /// Executes this program again in the same process, so that its parent sees no exit. Returns only by throwing.
    package static func restart() throws(SystemError) {
        // Executes the resolved path, so that the process name does not become `exe`.
        let program = (try? Files.resolve("/proc/self/exe")) ?? "/proc/self/exe"
        try systemCall("start again") { program.withCString { execv($0, CommandLine.unsafeArgv) } }
    }

    /// Writes a line to standard output at once, where `print` would buffer it.
    package static func printLine(_ line: String) {
        try? FileDescriptor.standardOutput.write(Array((line + "\n").utf8))
    }

    package static func printError(_ line: String) {
        try? FileDescriptor.standardError.write(Array((line + "\n").utf8))
    }

    /// Prints `error` to standard error, prefixed with `name`, and exits with the `exitStatus` of its code.
    package static func fail(_ error: any Error, as name: String = "tactus") -> Never {
        let failure = TactusError(error)
        printError("\(name): " + failure.description.split(separator: "\n").map(\.printable).joined(separator: "\n"))
        exit(failure.code.exitStatus)
    }
}
