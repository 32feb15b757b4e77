import CEvdev
import CInput
import CSystem
import Glibc
import TactusCore
import TactusUdev

/// The opener of devices for libinput. It also captures libinput's log, to report which devices were rejected and why.
final class DeviceFiles {
    private var files: [String: FileDescriptor] = [:]
    /// The log lines about each device that libinput has opened and not yet accepted.
    private var undecided: [String: [String]] = [:]
    /// `interface` and `client` are heap-allocated, because libinput stores pointers to them.
    private let interface = UnsafeMutablePointer<libinput_interface>.allocate(capacity: 1)
    private let client = UnsafeMutablePointer<tactus_input_client>.allocate(capacity: 1)

    deinit {
        interface.deallocate()
        client.deallocate()
    }

    func makeContext(udev: Udev) -> OpaquePointer? {
        interface.initialize(
            to: libinput_interface(
                open_restricted: { path, flags, client in
                    DeviceFiles.owning(client)?.open(String(library: path) ?? "", flags: flags) ?? -ENODEV
                },
                close_restricted: { descriptor, client in DeviceFiles.owning(client)?.close(descriptor) }))
        client.initialize(
            to: tactus_input_client(
                owner: Unmanaged.passUnretained(self).toOpaque(),
                hear: { client, line in DeviceFiles.owning(client)?.note(String(library: line)?.trimmed ?? "") }))
        guard let context = libinput_udev_create_context(interface, client, udev.handle) else { return nil }
        libinput_log_set_priority(context, LIBINPUT_LOG_PRIORITY_INFO)
        tactus_input_listen(context)
        return context
    }

    func isOpen(_ node: String) -> Bool { files[node] != nil }

    /// Marks `node` as accepted by libinput, and returns its evdev capabilities.
    func accept(_ node: String) -> DeviceDescription? {
        undecided[node] = nil
        return files[node].flatMap { try? EvdevDevice($0, node: node).description }
    }

    func grab(_ node: String, _ isGrabbed: Bool) {
        if let file = files[node] { tactus_ioctl_value(file.raw, TACTUS_EVIOCGRAB, isGrabbed ? 1 : 0) }
    }

    /// Returns and clears the devices that were opened but not accepted. Call it after all events have been handled.
    func takeRejections() -> [(node: String, reason: String)] {
        defer { undecided = [:] }
        return undecided.sorted { $0.key < $1.key }.map { node, said in
            (node, said.isEmpty ? "libinput has no use for this kind of device" : said.joined(separator: "; "))
        }
    }

    private static func owning(_ client: UnsafeMutableRawPointer?) -> DeviceFiles? {
        client?.load(as: tactus_input_client.self).owner.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }

    private func open(_ node: String, flags: Int32) -> Int32 {
        do {
            let file = try FileDescriptor(opening: Path(node), flags: flags)
            files[node] = file
            undecided[node] = []
            return file.raw
        } catch {
            undecided[node] = [error.isDenied ? "\(error); join the input group" : error.description]
            return -error.errorNumber
        }
    }

    private func close(_ descriptor: Int32) { files = files.filter { $0.value.raw != descriptor } }

    /// Records a libinput log `line` of the form `event3  - Device Name: message` as a possible rejection reason.
    private func note(_ line: String) {
        Log.debug("libinput: \(line)")
        let node = "/dev/input/" + line.prefix { !$0.isWhitespace }
        let words = line.split(separator: " ").dropFirst(2)
        guard isOpen(node), let nameEnd = words.firstIndex(where: { $0.hasSuffix(":") }) else { return }
        // Strips the misleading prefix "libinput bug:", which libinput also uses for a device's defects.
        let said = words[(nameEnd + 1)...]
        undecided[node]?.append(said.dropFirst(said.starts(with: ["libinput", "bug:"]) ? 2 : 0).joined(separator: " "))
    }
}
