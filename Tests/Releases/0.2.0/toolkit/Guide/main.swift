// A museum's picture guide: a list of exhibits, and a page for each. Left alone, it returns to the list.
import TactusKiosk

let display = try DisplayChoice(parsing: CommandLine.arguments.dropFirst().first ?? "auto")
let kiosk = try Kiosk(options: Kiosk.Options(display: display))
kiosk.window.root = Guide(Exhibit.samples(), scheduler: kiosk.window.scheduler)
// Scripts and tests can read the screen. This prints the first title in the list.
print(kiosk.window.describeViews().compactMap(\.text).first ?? "")
try kiosk.run()
