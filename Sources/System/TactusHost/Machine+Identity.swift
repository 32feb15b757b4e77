import Glibc
import TactusCore

/// Changes to the host name and the time zone. Each requires root and takes effect immediately.
extension Machine {
    /// The loopback address that Debian maps to the host name in `/etc/hosts`.
    private static let hostNameAddress = "127.0.1.1"
    /// The file that stops cloud-init from restoring Raspberry Pi Imager's host name at each boot.
    private static let cloudInitFile: Path = "/etc/cloud/cloud.cfg.d/99-tactus-name.cfg"

    package func setName(_ name: DeviceName) throws {
        try makePersistentChange(in: [resolve("/etc")]) {
            try replaceLine(in: "/etc/hosts", with: "\(Self.hostNameAddress)\t\(name.hostName)") {
                $0.split(whereSeparator: \.isWhitespace).first == Self.hostNameAddress[...]
            }
            try replaceLine(in: DeviceName.infoFile, with: name.infoLine) { $0.hasPrefix(DeviceName.infoKey) }
            try replaceLine(in: DeviceName.hostFile, with: name.hostName) { _ in true }
            if Files.isDirectory(resolve(Self.cloudInitFile).parent) {
                try Files.replace(resolve(Self.cloudInitFile), with: Array("preserve_hostname: true\n".utf8))
            }
            try run("hostname", Path(name.hostName))
        }
        // Avahi reads the host name only when it starts.
        _ = try? run("systemctl", "--no-block", "try-restart", "avahi-daemon.service")
    }

    package func setTimeZone(_ zone: String) throws {
        guard TimeZones(self).zones.contains(where: { $0.name.utf8.elementsEqual(zone.utf8) }) else {
            throw TactusError.usage("there is no time zone '\(zone.printable)'")
        }
        try makePersistentChange(in: [resolve("/etc")]) {
            let link = resolve(TimeZones.localTimeLink)
            let temporaryLink = link.appending(suffix: ".new")
            try? Files.remove(temporaryLink)
            try systemCall("write \(link)") {
                temporaryLink.withCString { symlink("\(TimeZones.directory)/\(zone)", $0) }
            }
            try Files.move(temporaryLink, to: link)
            // Debian 12 also stores the zone's name in this file.
            if Files.exists(resolve("/etc/timezone")) { try replaceLine(in: "/etc/timezone", with: zone) { _ in true } }
            try run("sync", link.parent)
        }
    }

    private func replaceLine(in path: Path, with line: String, where isOld: (String) -> Bool) throws {
        var text = TextLines(Files.exists(resolve(path)) ? try Files.read(resolve(path)) : [])
        let index = text.lines.firstIndex(where: isOld) ?? text.lines.endIndex
        text.lines.removeAll(where: isOld)
        text.lines.insert(line, at: index)
        try Files.replace(resolve(path), with: text.bytes)
    }
}
