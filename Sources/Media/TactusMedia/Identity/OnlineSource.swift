/// A class of providers that reach beyond the device. A restricted caller needs a permission for each.
package enum OnlineSource: CaseIterable, Sendable {
    case stationDirectory, podcasts, servers
}

extension ProviderID {
    package static let stationDirectory: ProviderID = "directory"
    package static let podcast: ProviderID = "podcast"

    /// Nil for the local library and the user's stations. Every provider that is not named here counts as a server, so
    /// that a new one is hidden from restricted callers by default.
    package var onlineSource: OnlineSource? {
        switch self {
        case .local, .radio: nil
        case .stationDirectory: .stationDirectory
        case .podcast: .podcasts
        default: .servers
        }
    }
}

extension Set<OnlineSource> {
    /// Whether `provider` belongs to one of these sources.
    package func contains(provider: ProviderID?) -> Bool { provider?.onlineSource.map(contains) ?? false }
}
