import TactusAccess
import TactusConfig
import TactusCore
import TactusLocalization
import TactusMedia
import TactusUIComponents
import TactusVisitorUI

/// The values from the settings, the access policy and the schedule that determine which screens exist.
struct RootConfiguration: Equatable {
    /// The kind of front screen, which is the screen that is shown while no page is open.
    enum FrontLayout: Equatable {
        case nowPlaying
        case wall(BrowseQuery)
        case exhibit(directory: Path?)
        /// The notice outside the opening hours, with the values that its text depends on.
        case closed(WeeklySchedule?, HourCycle?)
    }

    /// The values that the front screen is built from.
    struct Front: Equatable {
        let layout: FrontLayout
        let branding: Branding
        let showsSettingsButton: Bool
        let language: Language
    }

    /// The parts of the access policy that pages read when they are created.
    struct VisitorRules: Equatable {
        let permissions: Set<Permission>
        let scope: AccessScope?
        let minimumVolume: Int
        let pin: String?
    }

    let front: Front
    /// The visitors' restrictions. Nil outside visitor mode.
    let visitorRules: VisitorRules?
    let idleStyle: IdleScreen
    let hourCycle: HourCycle?
    /// The inactivity timeout after which the front screen is shown again, or `nil` for no timeout.
    let visitorTimeout: Duration?
    let isTimeUnknown: Bool

    @MainActor init(context: ScreenContext, isClosed: Bool) {
        let settings = context.settings
        let policy = context.session.policy
        let scope = policy.scope(of: .visitor)
        var layout = FrontLayout.nowPlaying
        if isClosed {
            layout = .closed(settings.clockOpenHours, settings.uiClock)
        } else if policy.isVisitorMode, policy.allows(.browse, to: .visitor) {
            switch (settings.uiVisitorLayout, scope) {
            case (.pages, _): break
            case (.wall, _): layout = .wall(scope?.query ?? .albumsAndBooks)
            case (.exhibit, .directory(let directory)): layout = .exhibit(directory: directory)
            case (.exhibit, _): layout = .exhibit(directory: nil)
            }
        }
        front = Front(
            layout: layout, branding: Branding(settings), showsSettingsButton: settings.showsSettingsButton,
            language: .current)
        let rules = VisitorRules(
            permissions: policy.permissions(of: .visitor), scope: scope,
            minimumVolume: policy.minimumVolume(for: .visitor), pin: policy.pin)
        visitorRules = policy.isVisitorMode ? rules : nil
        idleStyle = settings.displayIdle
        hourCycle = settings.uiClock
        visitorTimeout = settings.resetTime
        isTimeUnknown = context.options.isTimeUnknown
    }

    var isVisitorMode: Bool { visitorRules != nil }

    /// Returns whether pages that were created under `old` must be closed.
    func invalidatesPages(of old: Self) -> Bool {
        visitorRules != old.visitorRules || front.layout != old.front.layout
            || front.showsSettingsButton != old.front.showsSettingsButton
    }

    /// Returns whether an idle screen that was created under `old` must be rebuilt.
    func invalidatesIdleScreen(of old: Self) -> Bool {
        front != old.front || idleStyle != old.idleStyle || hourCycle != old.hourCycle
    }
}
