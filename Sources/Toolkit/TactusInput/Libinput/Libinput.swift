import CInput
import Glibc
import TactusCore
import TactusUdev

/// The libinput context, which delivers touches and keys from every device on the seat, including hotplugged ones.
package final class Libinput {
    /// Whether all keyboards are grabbed with `EVIOCGRAB`, for when the console's keyboard cannot be disabled.
    package var grabsKeyboards = false { didSet { if grabsKeyboards != oldValue { updateGrabs() } } }

    /// The names of the keyboards that are grabbed regardless of `grabsKeyboards`.
    package var grabbedNames: Set<String> = [] { didSet { if grabbedNames != oldValue { updateGrabs() } } }

    private let udev = Udev()
    private let files: DeviceFiles
    private let handle: OpaquePointer
    private let handler: (InputEvent) -> Void
    private var watch: Subscription?
    private var devices: [OpaquePointer: InputDevice] = [:]
    private var contacts = ContactTracker()

    /// Opens `seat0`. Before it returns, `handler` receives an event for each device that is already present.
    package init(loop: EventLoop, handler: @escaping (InputEvent) -> Void) throws(SystemError) {
        files = DeviceFiles()
        guard let handle = files.makeContext(udev: udev) else { throw SystemError(ENOMEM, "start libinput") }
        self.handle = handle
        self.handler = handler
        guard libinput_udev_assign_seat(handle, "seat0") == 0 else { throw SystemError(errno, "watch input devices") }
        watch = try loop.watch(libinput_get_fd(handle)) { [weak self] _ in self?.dispatch() }
        dispatch()
    }

    deinit {
        watch?.cancel()
        withExtendedLifetime(files) { _ = libinput_unref(handle) }
    }

    private func dispatch() {
        libinput_dispatch(handle)
        while let event = libinput_get_event(handle) {
            defer { libinput_event_destroy(event) }
            if let source = libinput_event_get_device(event) { handle(event, from: source) }
        }
        for (node, reason) in files.takeRejections() {
            let device = udev.device(named: Path(node).name.description, in: "input")
            guard device?.isKnob != true else { continue }
            handler(.rejected(RejectedDevice(name: device?.inputName ?? "a device", node: node, reason: reason)))
        }
    }

    private func handle(_ event: OpaquePointer, from source: OpaquePointer) {
        switch libinput_event_get_type(event) {
        case LIBINPUT_EVENT_DEVICE_ADDED:
            let node = "/dev/input/" + (String(library: libinput_device_get_sysname(source)) ?? "")
            let device = InputDevice(source, node: node, description: files.accept(node))
            devices[source] = device
            // Positions must arrive raw: `TouchMapping` alone calibrates, so that no matrix is applied twice.
            libinput_device_config_calibration_set_matrix(source, [1, 0, 0, 0, 1, 0])
            updateGrabs()
            handler(.added(device))
        case LIBINPUT_EVENT_DEVICE_REMOVED:
            guard let device = devices.removeValue(forKey: source) else { return }
            for contact in contacts.remove(device) { handler(.contact(contact)) }
            handler(.removed(device))
        case LIBINPUT_EVENT_KEYBOARD_KEY:
            let key = libinput_event_get_keyboard_event(event)
            let isDown = libinput_event_keyboard_get_key_state(key) == LIBINPUT_KEY_STATE_PRESSED
            let code = Int(libinput_event_keyboard_get_key(key))
            let time = libinput_event_keyboard_get_time_usec(key)
            handler(.key(code: code, isDown: isDown, device: devices[source]?.name ?? "", time: .microseconds(time)))
        default:
            guard let device = devices[source], var step = ContactStep(event) else { return }
            // libinput releases the buttons of an unplugged device, which must not count as a tap.
            if step.phase == .up, !files.isOpen(device.node) { step.phase = .cancel }
            if let contact = contacts.makeContact(step, on: device) { handler(.contact(contact)) }
        }
    }

    private func updateGrabs() {
        for device in devices.values where device.abilities.contains(.keys) && !device.canTouch {
            files.grab(device.node, grabsKeyboards || grabbedNames.contains(device.name))
        }
    }
}

extension InputDevice {
    fileprivate init(_ device: OpaquePointer, node: String, description: DeviceDescription?) {
        func has(_ capability: libinput_device_capability) -> Bool {
            libinput_device_has_capability(device, capability) != 0
        }
        var abilities: [Ability] = []
        if has(LIBINPUT_DEVICE_CAP_TOUCH) { abilities.append(.touch) }
        if has(LIBINPUT_DEVICE_CAP_TABLET_TOOL) { abilities.append(.pen) }
        if has(LIBINPUT_DEVICE_CAP_POINTER) {
            // Touchpads have absolute axes too, but libinput reports them as motion.
            let isAbsolute = description?.range != nil && !has(LIBINPUT_DEVICE_CAP_GESTURE)
            abilities.append(isAbsolute ? .absolutePointer : .relativePointer)
        }
        if has(LIBINPUT_DEVICE_CAP_KEYBOARD) { abilities.append(.keys) }
        self.init(
            name: String(library: libinput_device_get_name(device)) ?? "unnamed", node: node, abilities: abilities)

        range = description?.range ?? .zero
        var size = (width: 0.0, height: 0.0)
        if libinput_device_get_size(device, &size.width, &size.height) == 0 {
            millimetres = Size(width: size.width, height: size.height)
        }
        var matrix: [Float] = [1, 0, 0, 0, 1, 0]
        libinput_device_config_calibration_get_default_matrix(device, &matrix)
        udevMatrix = TouchMatrix(matrix.map { Double($0) }) ?? .identity
    }
}
