import TactusCore
import TactusDisplay
import TactusInput

/// The effective panel size and rotation, derived from the options, the display and the touch device.
package struct ScreenGeometry: Equatable {
    /// The geometry that is used until a display has been found: that of the most common panel.
    package static let placeholderOutput = DisplayOutput.memory(PixelSize(width: 800, height: 480))

    package let output: DisplayOutput
    package let size: PanelSize
    package let rotation: Rotation
    /// The panel's geometry after `rotation`.
    package let upright: Panel

    package init(output: DisplayOutput, options: Kiosk.Options, inputs: [InputDevice]) {
        self.output = output
        size = PanelSize(
            pixels: output.pixels, setting: options.millimetres, display: output.millimetres,
            touchDevice: inputs.first { $0.abilities.contains(.touch) }?.millimetres)
        rotation = options.rotation ?? output.orientation
        upright = Panel(pixels: output.pixels, millimetres: size.millimetres, scale: options.scale).upright(
            at: rotation)
    }

    func log() {
        let text = "panel: \(size); turned \(rotation.rawValue)°"
        if size.source == .assumed { Log.warning(text) } else { Log.info(text) }
    }
}
