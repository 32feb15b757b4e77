import TactusConfig
import TactusCore
import TactusHost
import TactusLocalization
import TactusViewModels

/// The time zone picker: the current zone and those of the Wi-Fi country, and then a link to each region's cities.
@MainActor final class TimeZoneForm: Form {
    let state = FormState()
    private let dependencies: SettingsDependencies
    private let didSave: @MainActor () -> Void
    private var database: TimeZones?
    private var country: String?

    init(_ dependencies: SettingsDependencies, didSave: @escaping @MainActor () -> Void) {
        self.dependencies = dependencies
        self.didSave = didSave
    }

    private var currentZoneName: String? { dependencies.settings.settings.deviceTimeZone ?? database?.current }

    func activate() -> [Subscription] {
        let loading = load { [self] in
            country = await dependencies.system.wifi.listNetworks(rescan: false).country
            database = await dependencies.system.timeZones.loadTimeZones()
        }
        return [loading]
    }

    var content: FormContent {
        let zones = database?.zones ?? []
        let localZones = zones.filter { $0.name == currentZoneName || country != nil && $0.country == country }
        let links = Dictionary(grouping: zones.filter { $0.country != nil }, by: \.region).map { region, zones in
            FormRow.link("region." + region, Self.localize(region: region)) { [self] in
                BasicForm { [self] _ in
                    FormContent(Self.localize(region: region), rows: makeRows(for: zones.sorted { $0.city < $1.city }))
                }
            }
        }
        return FormContent(
            tr("Time zone"),
            sections: [
                FormSection(rows: makeRows(for: localZones)), FormSection(rows: links.sorted { $0.title < $1.title }),
            ])
    }

    private func makeRows(for zones: [TimeZones.Zone]) -> [FormRow] {
        let currentZoneName = currentZoneName
        return zones.map { zone in
            .option("zone." + zone.name, zone.city, isSelected: zone.name == currentZoneName) { [self] in
                try await dependencies.settings.set(Settings.keys.deviceTimeZone.row, to: zone.name)
                didSave()
            }
        }
    }

    private static func localize(region: String) -> String {
        let names: [Message] = [
            translatable("Africa"), translatable("America"), translatable("Antarctica"), translatable("Arctic"),
            translatable("Asia"), translatable("Atlantic"), translatable("Australia"), translatable("Europe"),
            translatable("Pacific"),
        ]
        return region == "Indian" ? tr("Indian Ocean") : names.first { $0.description == region }?.localized ?? region
    }
}
