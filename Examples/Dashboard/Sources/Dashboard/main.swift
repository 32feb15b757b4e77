// A home dashboard with live readings. Usage: Dashboard DISPLAY PORT, where mock_hub.py has printed PORT.
import Glibc
import TactusKiosk

@MainActor func makeCard(title: String, @ViewBuilder content: () -> [View]) -> View {
    Stack(.vertical, spacing: 4, alignment: .fill) {
        Label(title, font: .caption, color: Theme.dimText)
        [Spacer()] + content() + [Spacer()]
    }.padding(Insets(all: 14)).background(Theme.raisedBackground, shape: .squircle(radius: 16))
}

@MainActor func makeReading(_ name: String, title: String, unit: String, hub: Hub) -> View {
    let readout = Readout(font: .largeTitle).id(name).bind { $0.text = hub.values[name].map { "\($0)" } ?? "–" }
    readout.suffix = " " + unit
    return makeCard(title: title) { readout }
}

@MainActor func makeDashboard(hub: Hub, window: Window) -> View {
    let lights = [("kitchen", "Kitchen"), ("hall", "Hall")].map { name, title in
        let toggle = Switch(title) { hub.setValue($0 ? 1 : 0, for: name) }.bind { $0.isOn = hub.values[name] == 1 }
        return ListRow(title, accessory: toggle).id(name)
    }
    let thermostat = Stepper("Heating", value: 20, in: 10...28, step: 0.5) { hub.setValue($0, for: "target") }
    thermostat.bind { $0.value = hub.values["target"] ?? 20 }.format = { "\($0) °C" }
    let blinds = ValueSlider("Blinds", value: 0, in: 0...100, step: 5) { hub.setValue($0, for: "blinds") }
    blinds.bind { $0.value = hub.values["blinds"] ?? 0 }.format = { "\(Int($0))%" }
    let leave = Action("leave", "Leave") { for name in ["kitchen", "hall", "blinds"] { hub.setValue(0, for: name) } }
    let leaveButton = TextButton("Leave home") {
        let actions = [leave, Action("stay", "Cancel") {}]
        Dialog(title: "Leave home?", message: "The lights go off and the blinds open.", actions: actions).show(
            in: window)
    }
    let themes = SegmentedControl("Theme", choices: ["Dark", "Light"]) { window.theme = $0 == 0 ? .dark : .light }

    let cards = GridStack(columns: .adaptive(minWidth: 220), spacing: 12, fillsHeight: true) {
        makeReading("inside", title: "Inside", unit: "°C", hub: hub)
        makeReading("outside", title: "Outside", unit: "°C", hub: hub)
        makeReading("power", title: "Power", unit: "kW", hub: hub)
        makeCard(title: "Lights") { lights }
        makeCard(title: "Heating") { thermostat }
        makeCard(title: "Blinds") { blinds }
    }
    return Stack(.vertical, spacing: 12, alignment: .fill) {
        Stack(.horizontal, spacing: 12) {
            Label(font: .title) { hub.isConnected ? "Home" : "Connecting…" }.id("title").flexible().minSize(width: 150)
            ActivityIndicator().bind { $0.isHidden = hub.isConnected }
            themes.collapsible()
            leaveButton.bind { $0.isEnabled = hub.isConnected }
        }
        ScrollView(holding: cards.flexible()).flexible().bind { $0.content.isInteractive = hub.isConnected }
    }.padding(Insets(all: 16)).background(Theme.background)
}

guard CommandLine.arguments.count == 3, let port = UInt16(CommandLine.arguments[2]) else {
    print("Usage: Dashboard DISPLAY PORT")
    exit(2)
}
let kiosk = try Kiosk(options: Kiosk.Options(display: try DisplayChoice(parsing: CommandLine.arguments[1])))
let hub = Hub()
kiosk.window.root = makeDashboard(hub: hub, window: kiosk.window)
Task { try await hub.stayConnected(port: port, on: kiosk.loop) }
try kiosk.run()
// Scripts and tests can read the screen. This prints the last title and the last outside temperature.
print(kiosk.window.describeViews().filter { ["title", "outside"].contains($0.id) }.compactMap(\.text))
