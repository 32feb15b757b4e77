import TactusCore

/// The operating system being configured: a root directory and a `CommandRunner`. Tests replace both.
package struct Machine: Sendable {
    /// Runs a program, and returns its standard output.
    package typealias CommandRunner = @Sendable (_ name: Path, _ arguments: [Path]) throws -> String

    /// The running system.
    package static let local = Machine(root: "/") { name, arguments in
        let output = try ChildProcess.run(name, arguments, environment: ["LC_ALL": "C"])
        guard output.succeeded else {
            throw CommandError(
                name, arguments, standardError: output.termination == nil ? nil : output.standardError.trimmed)
        }
        return output.text
    }

    /// The kernel's identifier of the current boot.
    package static var currentBootID: String { Files.text("/proc/sys/kernel/random/boot_id") ?? "" }

    /// The file that names the version of a system that was made from the card image. No other system has it.
    package static let imageReleaseFile: Path = "/usr/lib/tactus-image/release"

    private let root: Path
    private let runCommand: CommandRunner

    package init(root: Path, runCommand: @escaping CommandRunner) {
        self.root = root
        self.runCommand = runCommand
    }

    /// Whether this is the card image, which has two read-only system slots.
    package var isImage: Bool { Files.exists(resolve(Self.imageReleaseFile)) }

    /// Returns the system whose root file system is mounted at `root`.
    package func mounted(at root: Path) -> Machine { Machine(root: root, runCommand: runCommand) }

    /// Returns the location of the absolute `path` under this machine's root.
    package func resolve(_ path: Path) -> Path { root / (path.relative(to: "/") ?? path) }

    @discardableResult
    package func run(_ name: Path, _ arguments: Path...) throws -> String { try runCommand(name, arguments) }

    /// Throws if `directory` is not writable, or if a change to it would be lost at the next boot.
    package func requirePersistentChange(in directory: Path) throws {
        guard !RootProtection(self).losesSettings else {
            throw TactusError(
                "the root is protected, so this change would be lost",
                advice: "Run 'sudo tactus setup read-only off', restart, and try again.")
        }
        try requireWritable(directory)
    }

    /// Runs `change` if `directories` accept persistent changes. Under a read-only root, it then copies the files that
    /// `Board/root/usr/lib/tactus/keep` lists to persistent storage.
    package func makePersistentChange<Value>(in directories: [Path], _ change: () throws -> Value) throws -> Value {
        for directory in directories { try requirePersistentChange(in: directory) }
        let result = Result(catching: change)
        if RootProtection(self).hasOverlay { try run("/usr/lib/tactus/keep", "save") }
        return try result.get()
    }

    package func requireWritable(_ directory: Path) throws {
        guard Files.isWritable(directory) else {
            throw TactusError(
                "cannot write in \(directory)", code: .permissionDenied, advice: "Run this command with sudo.")
        }
    }
}

/// A command that exited with an error or timed out.
package struct CommandError: UserFacingError {
    private let name: Path
    private let arguments: [Path]
    /// The command's error output in the C locale, or `nil` if it timed out.
    package let standardError: String?

    package init(_ name: Path, _ arguments: [Path] = [], standardError: String?) {
        self.name = name
        self.arguments = arguments
        self.standardError = standardError
    }

    package var message: Message { "\(name.name) failed: \(standardError ?? "it did not finish")" }

    package var terminalAdvice: String? {
        "The command was: " + ([name] + arguments).map(\.description).joined(separator: " ")
    }
}
