import TactusCore
import TactusDisplay

extension Kiosk {
    /// The kiosk's options, all of which may be changed while it runs.
    public struct Options: Equatable, Sendable {
        /// The display to draw on.
        public var display: DisplayChoice
        /// The physical size of the unrotated panel, or nil to detect it.
        public var millimetres: Size?
        /// The clockwise rotation of the image and of touches, or nil for the orientation that the panel reports.
        public var rotation: Rotation?
        /// The scale factor of a point, or nil to derive it from the panel's physical size.
        public var scale: Double?
        /// Whether page transitions are animated. With nil they are, except on a slow panel such as an SPI one.
        public var motion: Bool?
        /// The backlight level, up to 1. The backlight stays on even at 0.
        public var brightness = 1.0
        /// The idle time after which the backlight dims, or nil for never.
        public var dimAfter: Duration?
        /// The idle time after which the display sleeps, or nil for never.
        public var sleepAfter: Duration?
        /// Whether a sleeping display is blanked. If false it is only dimmed, for example to show a clock.
        public var blanksWhenAsleep = true
        /// Whether a sleeping display that is not blanked keeps its full brightness.
        package var restsBrightly = false
        /// Whether the arrow and select keys move the focus, and so are not passed to `onKey`.
        public var keysMoveFocus = false
        /// Whether a knob also moves the focus while ``keysMoveFocus`` is set.
        public var knobMovesFocus = false
        /// The file of the touch calibration.
        package var calibrationFile: Path?

        /// Creates options in which all other properties have their default values.
        public init(display: DisplayChoice = .automatic, millimetres: Size? = nil, rotation: Rotation? = nil) {
            self.display = display
            self.millimetres = millimetres
            self.rotation = rotation
        }
    }
}
