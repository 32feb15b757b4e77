import TactusConfig
import TactusCore
import TactusDisplay
import TactusInput
import TactusKiosk

extension Kiosk.Options {
    /// Maps the display and touch settings to the toolkit's options, since the toolkit does not read settings.
    package init(settings: Settings, stateDirectory: Path) {
        let device = settings.displayDevice
        let model = KnownPanel.all.first { $0.id == settings.displayPanel }
        self.init(
            display: (try? DisplayChoice(parsing: device)) ?? .device(device),
            millimetres: settings.displaySize ?? model?.panel.millimetres, rotation: settings.displayRotate)
        scale = settings.uiScale
        motion = settings.uiMotion
        keysMoveFocus = settings.uiFocus != .off
        knobMovesFocus = settings.uiFocus == .knob
        brightness = Double(settings.displayBrightness) / 100
        dimAfter = settings.displayDimAfter
        sleepAfter = settings.displayBlankAfter
        blanksWhenAsleep = settings.displayIdle == .blank
        restsBrightly = settings.displayIdle == .attract
        calibrationFile = Calibration.file(in: stateDirectory)
    }
}
