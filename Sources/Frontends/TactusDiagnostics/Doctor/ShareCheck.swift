import TactusMounts

/// The doctor's check for non-transient share errors. It omits names and addresses, so it is safe in a bug report.
enum ShareCheck {
    static func run() -> [Check] { run(errors: Shares().all.compactMap(Shares().readError)) }

    static func run(errors: [ShareError]) -> [Check] {
        Set(errors.filter { !$0.isTransient }.map(\.description)).sorted().map {
            .warn("shares", "a share is offline: \($0)", fix: "'tactus share list' names it.")
        }
    }
}
