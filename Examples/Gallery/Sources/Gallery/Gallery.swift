import TactusCore
import TactusKiosk
import TactusUI
import TactusWidgets

/// The root view: a tab bar above one page of widgets.
final class Gallery: Stack {
    private static let tabs = [
        Choice("controls", "Controls"), Choice("pickers", "Pickers"), Choice("text", "Text"),
        Choice("panels", "Panels"), Choice("theme", "Theme"),
    ]

    private let pageContainer = View().flexible()

    init() {
        super.init(.vertical, alignment: .fill)
        let pages = [makeControlsPage(), makePickersPage(), makeTextPage(), makePanelsPage(), makeThemePage()]
        let tabBar = TabBar("Pages", tabs: Self.tabs) { [pageContainer] index in pageContainer.scene { pages[index] } }
        pageContainer.scene { pages[0] }
        background(Theme.background).padding(Insets(top: 4, left: 8, right: 8)).scene { [tabBar, pageContainer] }
    }

    private func makeControlsPage() -> View {
        let temperature = Stepper("Temperature", value: 20.5, in: 16...26, step: 0.5).id("temperature")
        temperature.format = { "\($0) °C" }
        let brightness = ValueSlider("Brightness", value: 60, in: 0...100, step: 1).id("brightness")
        brightness.format = { "\(Int($0))%" }
        let fan = SegmentedControl("Fan", choices: ["Off", "Low", "High"], selectedIndex: 1).id("fan")
        let heating = Switch("Heating", isOn: true) { isOn in temperature.isEnabled = isOn }
        return makeForm {
            ListRow("Heating", subtitle: "Follows the weekly schedule", accessory: heating).id("heating")
            ListRow("Temperature", accessory: temperature)
            ListRow("Brightness", accessory: brightness)
            ListRow("Fan", accessory: fan)
            ListRow("Holiday mode", accessory: Switch("Holiday mode")).id("holiday")
        }
    }

    private func makePickersPage() -> View {
        let rooms: [Choice] = ["Kitchen", "Living room", "Bedroom", "Study"]
        let picker = Picker("Room", choices: rooms, selectedIndex: 1).id("room")
        let wheel = TimeWheel("Start time", hour: 6, minute: 30, minuteInterval: 5, uses24HourClock: false).id("start")
        return makeForm { GridStack(columns: .adaptive(minWidth: 300), spacing: 16) { [wheel, picker] } }
    }

    private func makeTextPage() -> View {
        let name = TextField("Name").id("name")
        name.capitalization = .words
        let pin = TextField("PIN", keyboardType: .number).id("pin")
        pin.isSecure = true
        pin.maxLength = 4
        return makeForm {
            name
            TextField("Server", text: "http://hub.local/", keyboardType: .url).id("server")
            TextField("Password", text: "secret", keyboardType: .password).id("password")
            pin
            TextField("Offset in degrees", keyboardType: .decimal).id("offset")
        }
    }

    private func makePanelsPage() -> View {
        func makeRow(_ id: String, _ title: String, makePanel: @escaping () -> ModalPanel) -> View {
            let row = ListRow(title) { [unowned self] in makePanel().show(in: window) }.id(id)
            row.showsChevron = true
            return row
        }
        let spinner = ActivityIndicator("Connecting").id("spinner")
        return makeForm {
            makeRow("show.dialog", "Dialog") {
                Dialog(
                    title: "Delete this scene?", message: "Its lights keep their current brightness.",
                    actions: [Action("delete", "Delete", isDestructive: true), Action("cancel", "Cancel")])
            }
            makeRow("show.sheet", "Sheet") {
                Sheet(
                    title: "Evening", subtitle: "4 lights",
                    actions: [
                        Action("run", "Run now"), Action("rename", "Rename"),
                        Action("delete", "Delete", isDestructive: true),
                    ])
            }
            makeRow("show.popover", "Popover") { Popover(title: "Blinds", content: ValueSlider("Blinds", value: 0.3)) }
            ListRow("Activity indicator", accessory: spinner) { spinner.isAnimating.toggle() }.id("activity")
        }
    }

    private func makeThemePage() -> View {
        let themes: [Theme] = [.dark, .light, .highContrast]
        let colors = SegmentedControl("Colours", choices: ["Dark", "Light", "High contrast"]) { [unowned self] index in
            window?.theme.colors = themes[index].colors
        }
        let textSize = Stepper("Text size", value: 1, in: 1...2, step: 0.25) { [unowned self] scale in
            window?.theme.textScale = scale
        }
        let direction = Switch("Right to left") { [unowned self] isOn in
            window?.layoutDirection = isOn ? .rightToLeft : .leftToRight
        }
        let reset = TextButton("Reset", prominence: .secondary) { [unowned self] in
            window?.theme = .dark
            window?.layoutDirection = .leftToRight
            window?.root = Gallery()
        }
        return makeForm {
            ListRow("Colours", accessory: colors.id("colors"))
            ListRow("Text size", accessory: textSize.id("text_size"))
            ListRow("Right to left", accessory: direction).id("direction")
            reset.id("reset").aligned(.center)
        }
    }

    private func makeForm(@ViewBuilder _ rows: () -> [View]) -> View {
        ScrollView(
            holding: Stack(.vertical, spacing: 4, alignment: .fill, rows).padding(Insets(top: 8)).maxSize(width: 900))
    }
}
