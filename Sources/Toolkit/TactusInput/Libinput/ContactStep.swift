import CEvdev
import CInput
import TactusCore

/// The content of one libinput event of a finger, a pen or an absolute pointer.
struct ContactStep {
    var phase: TouchEvent.Phase
    /// The identifier of the contact within its device.
    let slot: Int32
    /// The position, which only some events carry.
    let position: Point?
    let time: Duration
}

extension ContactStep {
    private static let pointerSlot: Int32 = -1
    private static let penSlot: Int32 = -2

    /// Returns nil if `event` is of any other kind.
    init?(_ event: OpaquePointer) {
        switch libinput_event_get_type(event) {
        case LIBINPUT_EVENT_TOUCH_DOWN: self.init(touch: event, .down)
        case LIBINPUT_EVENT_TOUCH_MOTION: self.init(touch: event, .move)
        case LIBINPUT_EVENT_TOUCH_UP: self.init(touch: event, .up)
        case LIBINPUT_EVENT_TOUCH_CANCEL: self.init(touch: event, .cancel)
        case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE: self.init(pointer: event, .move)
        case LIBINPUT_EVENT_POINTER_BUTTON:
            let pointer = libinput_event_get_pointer_event(event)
            guard [BTN_LEFT, BTN_TOUCH].contains(Int32(clamping: libinput_event_pointer_get_button(pointer))) else {
                return nil
            }
            self.init(
                pointer: event,
                libinput_event_pointer_get_button_state(pointer) == LIBINPUT_BUTTON_STATE_PRESSED ? .down : .up)
        case LIBINPUT_EVENT_TABLET_TOOL_AXIS: self.init(pen: event, .move)
        case LIBINPUT_EVENT_TABLET_TOOL_TIP:
            let tip = libinput_event_tablet_tool_get_tip_state(libinput_event_get_tablet_tool_event(event))
            self.init(pen: event, tip == LIBINPUT_TABLET_TOOL_TIP_DOWN ? .down : .up)
        default: return nil
        }
    }

    private init(touch event: OpaquePointer, _ phase: TouchEvent.Phase) {
        let touch = libinput_event_get_touch_event(event)
        let position: Point? =
            phase == .down || phase == .move
            ? Point(
                x: libinput_event_touch_get_x_transformed(touch, 1), y: libinput_event_touch_get_y_transformed(touch, 1)
            )
            : nil
        self.init(
            phase: phase, slot: libinput_event_touch_get_seat_slot(touch), position: position,
            time: .microseconds(libinput_event_touch_get_time_usec(touch)))
    }

    private init(pointer event: OpaquePointer, _ phase: TouchEvent.Phase) {
        let pointer = libinput_event_get_pointer_event(event)
        let position: Point? =
            phase == .move
            ? Point(
                x: libinput_event_pointer_get_absolute_x_transformed(pointer, 1),
                y: libinput_event_pointer_get_absolute_y_transformed(pointer, 1))
            : nil
        self.init(
            phase: phase, slot: Self.pointerSlot, position: position,
            time: .microseconds(libinput_event_pointer_get_time_usec(pointer)))
    }

    private init(pen event: OpaquePointer, _ phase: TouchEvent.Phase) {
        let pen = libinput_event_get_tablet_tool_event(event)
        let position = Point(
            x: libinput_event_tablet_tool_get_x_transformed(pen, 1),
            y: libinput_event_tablet_tool_get_y_transformed(pen, 1))
        self.init(
            phase: phase, slot: Self.penSlot, position: position,
            time: .microseconds(libinput_event_tablet_tool_get_time_usec(pen)))
    }
}
