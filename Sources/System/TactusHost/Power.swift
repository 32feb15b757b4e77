/// The systemd commands for shutdown and reboot. Every call blocks.
package enum Power {
    /// Powers off. The package's polkit rule allows the user `tactus` to do this.
    package static func powerOff(_ machine: Machine = .local) throws {
        try machine.run("systemctl", "--no-ask-password", "poweroff")
    }

    /// Reboots. Requires root, so the player sends `PrivilegedRequest.restart`.
    package static func restart(_ machine: Machine = .local) throws {
        try machine.run("systemctl", "--no-block", "reboot")
    }
}
