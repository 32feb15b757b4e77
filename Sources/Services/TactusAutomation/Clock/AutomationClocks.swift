import TactusCore

/// The three time sources that automation uses.
package struct AutomationClocks {
    /// The UI's scheduler, which scripts may freeze and advance.
    let screen: any Scheduler
    /// The scheduler for retries and timeouts of drives, networks and audio, which runs while `screen` is frozen.
    let real: any Scheduler
    let day: DayClock

    package init(screen: any Scheduler, real: any Scheduler, day: DayClock) {
        self.screen = screen
        self.real = real
        self.day = day
    }
}
