/// An asynchronous source of the lists of time zones and countries.
@MainActor
package protocol TimeZoneProviding: AnyObject {
    func loadTimeZones() async -> TimeZones
}
