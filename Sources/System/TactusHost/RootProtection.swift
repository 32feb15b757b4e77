import TactusCore

/// The control of Debian's `overlayroot`, a read-only root under a tmpfs overlay. Changes apply at the next boot.
///
/// `Board/root/usr/lib/tactus/keep` persists the state, the music and selected system settings. The card
/// image needs neither: its root is always read-only.
package struct RootProtection {
    private static let configurationFile: Path = "/etc/overlayroot.local.conf"
    /// The mount point of the real root under the overlay.
    private static let lowerRoot: Path = "/media/root-ro"
    /// A file in tmpfs that marks a change made since this boot.
    private static let pendingMarker: Path = "/run/tactus-protection-pending"
    /// A file that `keep` creates after restoring the persisted settings. It persists no change before then.
    private static let restoredMarker: Path = "/run/tactus-keep/restored"
    private static let configuration = """
        # Written by `tactus setup read-only`. With recurse=0, other partitions stay as they are.
        overlayroot="tmpfs:recurse=0"

        """

    private let machine: Machine

    package init(_ machine: Machine = .local) { self.machine = machine }

    /// Whether the root is currently read-only.
    package var isActive: Bool { machine.isImage || hasOverlay }

    /// Whether the root is currently under the tmpfs overlay.
    var hasOverlay: Bool { MountEntry.readAll(on: machine).contains { $0.path == Self.lowerRoot } }

    /// Whether the root will be read-only at the next boot.
    package var isEnabled: Bool { machine.isImage || Files.text(file) == Self.configuration.trimmed }

    /// Whether protection was enabled before this boot, but is not active.
    package var hasFailed: Bool { isEnabled && !isActive && !Files.exists(machine.resolve(Self.pendingMarker)) }

    /// Whether a change to the system settings would be lost at reboot, because `keep` is not persisting them.
    var losesSettings: Bool { hasOverlay && !Files.exists(machine.resolve(Self.restoredMarker)) }

    private var file: Path {
        machine.resolve(hasOverlay ? Self.lowerRoot / Self.configurationFile : Self.configurationFile).normalized
    }

    package func setEnabled(_ enabled: Bool) throws {
        if Files.text(machine.resolve("/proc/cmdline"))?.contains("overlayroot=") == true {
            throw TactusError(
                "cmdline.txt sets overlayroot, as Raspberry Pi's own overlay option does, and that would lose state and music",
                advice: "Turn it off in 'sudo raspi-config', restart, and try again.")
        }
        guard enabled != isEnabled else { return }
        guard !machine.isImage else {
            throw TactusError(
                translatable("the system of the Tactus image is always protected"), code: .unsupported,
                advice: "Changes to /etc are kept anyway. To upgrade, see 'tactus update install --help'.")
        }
        try machine.requireWritable(machine.resolve("/etc"))
        if enabled { try checkPrerequisites() }

        let isActive = isActive
        if isActive { try machine.run("mount", "-o", "remount,rw", Self.lowerRoot) }
        defer { if isActive { _ = try? machine.run("mount", "-o", "remount,bind,ro", Self.lowerRoot) } }
        try enabled ? Files.replace(file, with: Array(Self.configuration.utf8)) : Files.remove(file)
        try Files.createDirectory(machine.resolve(Self.pendingMarker).parent)
        try Files.write([], to: machine.resolve(Self.pendingMarker))
        try machine.run("sync")
    }

    private func checkPrerequisites() throws {
        guard Files.exists(machine.resolve("/etc/overlayroot.conf")) else {
            throw TactusError("this needs the package overlayroot", advice: "Run: sudo apt install overlayroot busybox")
        }
        guard !Files.exists(file) else {
            throw TactusError(
                "\(file) holds settings that Tactus did not write", advice: "Move it away, and try again.")
        }
    }
}
