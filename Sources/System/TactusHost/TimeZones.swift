import TactusCore
import TactusText

/// The time zones and countries listed by tzdata. Both lists are empty if tzdata is not installed.
package struct TimeZones: Equatable, Sendable {
    package struct Zone: Equatable, Sendable {
        /// The IANA name, such as `America/Argentina/Buenos_Aires`.
        package let name: String
        /// The ISO 3166 country code, or `nil` for UTC.
        package let country: String?

        /// The first component of `name`, such as "America".
        package var region: String { String(name.prefix { $0 != "/" }) }
        /// The last component of `name`, such as "Buenos Aires".
        package var city: String { Path(name).name.description.replacing("_", with: " ") }
    }

    package struct Country: Equatable, Sendable {
        /// The ISO 3166 alpha-2 code.
        package let code: String
        /// The English name.
        package let name: String
    }

    static let directory: Path = "/usr/share/zoneinfo"
    static let localTimeLink: Path = "/etc/localtime"

    /// The time zones, sorted by name.
    package let zones: [Zone]
    /// The countries, sorted by name.
    package let countries: [Country]
    /// The name of the machine's zone.
    package let current: String

    package init(_ machine: Machine = .local) {
        func readRows(_ table: Path) -> [[String]] {
            (Files.text(machine.resolve(Self.directory / table)) ?? "").lines.filter { !$0.hasPrefix("#") }
                .map { $0.split(separator: "\t").map(String.init) }
        }
        let listedZones = readRows("zone.tab").filter { $0.count >= 3 }.map { Zone(name: $0[2], country: $0[0]) }
        zones =
            listedZones.isEmpty ? [] : (listedZones + [Zone(name: "UTC", country: nil)]).sorted { $0.name < $1.name }
        countries = readRows("iso3166.tab").filter { $0.count >= 2 }.map { Country(code: $0[0], name: $0[1]) }
            .sorted { $0.name.folded < $1.name.folded }
        current = Self.current(on: machine)
    }

    package static func current(on machine: Machine = .local) -> String {
        let target = Files.target(ofLink: machine.resolve(localTimeLink))?.components ?? []
        let name = target.drop { $0 != directory.name }.dropFirst().map(\.description).joined(separator: "/")
        return name.isEmpty || name == "Etc/UTC" ? "UTC" : name
    }

    package func zones(in country: String) -> [Zone] { zones.filter { $0.country == country } }
}
