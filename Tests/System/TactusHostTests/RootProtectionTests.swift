import HostTestSupport
import TactusCore
import Testing

@testable import TactusHost

struct RootProtectionTests {
    @Test func disablingWritesToTheLowerRoot() throws {
        let host = try FakeMachine(files: ["etc/overlayroot.conf": ""])
        let protection = RootProtection(host.machine)
        try protection.setEnabled(true)
        #expect(protection.isEnabled && !protection.isActive)

        let written = try #require(host.readText("etc/overlayroot.local.conf"))
        #expect(written.contains("tmpfs:recurse=0"))
        try host.write(written, to: "media/root-ro/etc/overlayroot.local.conf")
        try host.mount("/", "/media/root-ro")
        try protection.setEnabled(false)
        #expect(protection.isActive && !protection.isEnabled)
        #expect(host.commands.withLock { $0.last } == "mount -o remount,bind,ro /media/root-ro")
    }

    @Test func theImageIsAlwaysProtectedAndNeedsNoArchive() throws {
        let host = try FakeMachine(files: ["usr/lib/tactus-image/release": "", "etc/hostname": "pi"])
        let protection = RootProtection(host.machine)
        #expect(protection.isActive && protection.isEnabled && !protection.hasFailed)
        try protection.setEnabled(true)
        #expect(errorDescription { try protection.setEnabled(false) }.contains("always protected"))
        try host.machine.makePersistentChange(in: [host.machine.resolve("/etc")]) {}
        #expect(host.commands.withLock { $0.isEmpty })
    }

    @Test func unprotectedBootIsDetected() throws {
        let host = try FakeMachine(files: ["etc/overlayroot.conf": ""])
        let protection = RootProtection(host.machine)
        try protection.setEnabled(true)
        #expect(!protection.hasFailed)
        try Files.removeTree(host.machine.resolve("/run"))
        #expect(protection.hasFailed)
        try host.mount("/", "/media/root-ro")
        #expect(!protection.hasFailed)
    }

    @Test func enablingFailsWithoutPrerequisites() throws {
        let host = try FakeMachine(files: ["etc/hostname": "pi"])
        func enable() -> String { errorDescription { try RootProtection(host.machine).setEnabled(true) } }
        #expect(enable().contains("apt install overlayroot"))
        try host.write("", to: "etc/overlayroot.conf")
        try host.write("overlayroot=crypt:dev=/dev/sda", to: "etc/overlayroot.local.conf")
        #expect(enable().contains("did not write"))
        try host.write("rootwait overlayroot=tmpfs", to: "proc/cmdline")
        #expect(enable().contains("raspi-config"))
    }
}
