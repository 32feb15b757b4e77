// A wall dimmer. Touch the number to drag it; the presets hide themselves. Each new level is printed.
import TactusKiosk

final class Dimmer: Stack {
    private let bulb = IconView(
        Icon(
            .fill(.circle(x: 12, y: 9, radius: 7)), .stroke(.lines((9.5, 18.5), (14.5, 18.5))),
            .stroke(.lines((10.5, 21.5), (13.5, 21.5)))), side: 130)
    private let readout = Readout(font: Font(size: 56, weight: .semibold), alignment: .center)
    private let slider = Slider(in: 0...100)
    private let hud: HUD

    init(window: Window) {
        hud = HUD(in: window)
        super.init(.vertical, spacing: 24, alignment: .fill)
        let scrubber = LabelScrubber(label: readout, slider: slider)
        let backgroundTap = TapGestureRecognizer()

        padding(Insets(horizontal: 60, vertical: 16)).gesture(backgroundTap).scene {
            bulb
            scrubber
            Stack(.horizontal, spacing: 16) {
                for (name, level) in [("Off", 0.0), ("Evening", 35), ("Bright", 100)] { preset(name, level: level) }
            }
            .autoHides(after: .seconds(3), toggledBy: backgroundTap, heldBy: scrubber)
        }
        readout.suffix = "%"
        slider.onChange = { [unowned self] in set($0) }
        set(35)
    }

    private func preset(_ name: String, level: Double) -> View {
        let button = Button { Label(name, font: Font(size: 20, weight: .medium), alignment: .center) }
        button.action = { [unowned self] in
            set(level)
            hud.show(Label(name, font: Font(size: 28, weight: .bold), alignment: .center).size(width: 180, height: 110))
        }
        return button.background(.white.opacity(0.12), shape: .capsule).flexible()
    }

    private func set(_ level: Double) {
        slider.value = level
        readout.text = String(Int(level.rounded()))
        bulb.color = Color(hex: 0x4A4650).mixed(with: Color(hex: 0xFFD27A), by: level / 100)
        background(Color(hex: 0x121116).mixed(with: Color(hex: 0x4A3414), by: level / 100))
        print(readout.text)
    }
}

let display = try DisplayChoice(parsing: CommandLine.arguments.dropFirst().first ?? "auto")
let kiosk = try Kiosk(options: Kiosk.Options(display: display))
kiosk.window.root = Dimmer(window: kiosk.window)
try kiosk.run()
